"""The immutable machine, and the texts that it is written as."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from swarmsmith.architectures.controller import Controller
from swarmsmith.architectures.machine import diagram
from swarmsmith.architectures.machine.parts import MAX_STATES, State, Transition, label
from swarmsmith.architectures.usage import Usage
from swarmsmith.errors import InputError, whole_number
from swarmsmith.libraries import Library, LibraryLike, Module, load_library
from swarmsmith.libraries.library import STRING_LIBRARIES, STRING_LIBRARY
from swarmsmith.libraries.parameters import format_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Machine(Controller):
    """State 0 starts. `str(machine)` is AutoMoDe's string for its own libraries, and else the readable form."""

    states: tuple[State, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "states", tuple(self.states))
        count, libraries = whole_number("the number of states", len(self.states), 1, MAX_STATES), []
        for source, state in enumerate(self.states):
            libraries.append(state.library)
            for transition in state.transitions:
                if transition.target == source or transition.target >= count:
                    raise InputError(f"state {source} has a transition to {transition.target}, which is no other state")
                libraries.append(transition.library)
        if libraries.count(libraries[0]) < len(libraries):
            raise InputError("a machine's states and transitions must all have the same library")

    @classmethod
    def starting_with(cls, behaviour: str, library: LibraryLike = STRING_LIBRARY, /, **parameters: float) -> "Machine":
        """A machine of one state, to which `with_state` and `with_transition` add."""
        return cls((State(behaviour, parameters, (), library),))

    def with_state(self, behaviour: str, /, **parameters: float) -> "Machine":
        """With one more state, which gets the next number."""
        return Machine((*self.states, State(behaviour, parameters, (), self.library)))

    def with_transition(self, source: int, target: int, condition: str, /, **parameters: float) -> "Machine":
        state = self._state(source)
        added = Transition(target, condition, parameters, self.library)
        return self.replacing(source, replace(state, transitions=(*state.transitions, added)))

    def with_parameters(self, state: int, transition: int | None = None, /, **parameters: float) -> "Machine":
        """With other values for some parameters of a state's behaviour, or of that state's n-th transition."""
        old = self._state(state)
        if transition is None:
            return self.replacing(state, State(old.behaviour, old.values | parameters, old.transitions, old.library))
        exits = list(old.transitions)
        own = exits[whole_number(f"the transition of state {state}", transition, 0, len(exits) - 1)]
        exits[transition] = Transition(own.target, own.condition, own.values | parameters, own.library)
        return self.replacing(state, replace(old, transitions=tuple(exits)))

    def replacing(self, index: int, state: State) -> "Machine":
        return Machine((*self.states[:index], state, *self.states[index + 1 :]))

    def in_library(self, library: LibraryLike) -> "Machine":
        other = load_library(library)

        def moved(state: State) -> State:
            exits = (Transition(t.target, t.condition, t.values, other) for t in state.transitions)
            return State(state.behaviour, state.values, exits, other)

        return self if other == self.library else Machine(tuple(map(moved, self.states)))

    @property
    def library(self) -> Library:
        return self.states[0].library

    def edges(self) -> Iterator[tuple[int, int, Transition]]:
        """Each transition, after its state's index and its own index in that state."""
        for source, state in enumerate(self.states):
            for index, transition in enumerate(state.transitions):
                yield source, index, transition

    def reachable(self) -> list[int]:
        """The states that some chain of transitions leads to from the start, nearest first."""
        return reached([t.target for t in state.transitions if not t.module.never_fires] for state in self.states)

    def modules(self) -> Sequence[Module]:
        states = (self.states[index] for index in self.reachable())
        return [module for s in states for module in (s.module, *(t.module for t in s.transitions))]

    def labels(self) -> list[str]:
        return [f"{index}: {label(state)}" for index, state in enumerate(self.states)]

    def exits(self) -> list[int]:
        return [len(state.transitions) for state in self.states]

    def describe(self, lacking: Collection[str] = (), usage: Usage | None = None) -> str:
        reachable, lines = self.reachable(), []
        for i, state in enumerate(self.states):
            note = " (start)" if i == 0 else "" if i in reachable else " (never reached)"
            share = f"  [{usage.share_text(i)} of the time]" if usage else ""
            lines.append(f"State {i}{note}: {state.module.in_words(state.parameters, lacking)}{share}")
            for j, t in enumerate(state.transitions):
                count = usage.firings[i][j] if usage else None
                taken = "" if count is None else f"  [taken {count:,} times]" if count else "  [never taken]"
                lines.append(f"  to state {t.target} {t.module.in_words(t.parameters, lacking)}{taken}")
        if usage and usage.broken:
            lines.append(f"Broken  [{usage.broken:.0%} of the time]")
        return "\n".join(lines)

    def draw(self, usage: Usage | None = None) -> "Figure":
        return diagram.draw_machine(self, usage)

    def dot_text(self, usage: Usage | None = None) -> str:
        return diagram.dot_text(self, usage)

    def to_json(self) -> dict[str, Any]:
        def transition(t: Transition) -> dict[str, Any]:
            return {"condition": t.condition, "parameters": t.values, "target": t.target}

        states = [
            {"behaviour": s.behaviour, "parameters": s.values, "transitions": list(map(transition, s.transitions))}
            for s in self.states
        ]
        return {"architecture": "machine", "library": self.library.name, "states": states}

    def automode_string(self) -> str:
        def flags(letter: str, part: State | Transition, suffix: str) -> list[str]:
            if part.module.id is None:
                raise InputError(f"AutoMoDe's string cannot hold {part.module.name}, which has no id in its library")
            values = (f"--{name}{suffix} {format_number(value)}" for name, value in part.values.items())
            return [f"--{letter}{suffix} {part.module.id}", *values]

        words = [f"--nstates {len(self.states)}"]
        for i, state in enumerate(self.states):
            words += flags("s", state, f"{i}")
            if state.transitions:
                words.append(f"--n{i} {len(state.transitions)}")
            for j, transition in enumerate(state.transitions):
                among_others = transition.target - (transition.target > i)
                words += [f"--n{i}x{j} {among_others}", *flags("c", transition, f"{i}x{j}")]
        return " ".join(words)

    def readable(self) -> str:
        return "\n".join([self.library.name, *self._state_lines()])

    def _state_lines(self) -> Iterator[str]:
        for i, state in enumerate(self.states):
            exits = (f"{t.module.call_text(t.parameters)} -> {t.target}" for t in state.transitions)
            yield ", ".join([f"{i}: {state.module.call_text(state.parameters)}", *exits])

    def _state(self, index: int) -> State:
        return self.states[whole_number("the state", index, 0, len(self.states) - 1)]

    @cached_property
    def _text(self) -> str:
        if self.library.name == STRING_LIBRARY or self._tells_its_library():
            return self.automode_string()
        return f"{self.library.name} {'; '.join(self._state_lines())}"

    def _tells_its_library(self) -> bool:
        """Whether it is a shipped library's, and its string has a flag or an id that Chocolate's lack."""
        if self.library.digest or self.library.name not in STRING_LIBRARIES:
            return False
        usual = load_library(STRING_LIBRARY)
        known = {name: module.parameters for name, module in (usual.behaviours | usual.conditions).items()}
        parts: list[State | Transition] = [*self.states, *(transition for _, _, transition in self.edges())]
        return any(known.get(part.module.name) != part.module.parameters for part in parts)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"parse_machine({self._text!r})"

    def __hash__(self) -> int:
        return hash(self._text)


def reached(targets: Iterable[list[int]]) -> list[int]:
    """Where each state's `targets` lead from state 0, nearest first."""
    found, exits = [0], list(targets)
    for source in found:
        found.extend(target for target in dict.fromkeys(exits[source]) if target not in found)
    return found
