"""The immutable machine, and the texts that it is written as."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from swarmsmith.errors import InputError, choose, whole_number
from swarmsmith.machines.library import EPUCK, Library, Module, library_of

MAX_STATES = 64
MAX_TRANSITIONS = 64  # per state


@dataclass(frozen=True)
class Transition:
    target: int  # index into Machine.states
    condition: str
    parameters: tuple[float, ...]
    library: Library = EPUCK

    def __post_init__(self) -> None:
        object.__setattr__(self, "library", library_of(self.library))
        object.__setattr__(self, "target", whole_number("a transition's target", self.target, 0, MAX_STATES - 1))
        object.__setattr__(self, "condition", choose("condition", self.condition, self.library.conditions))
        object.__setattr__(self, "parameters", self.module.checked(self.parameters))

    @property
    def module(self) -> Module:
        return self.library.conditions[self.condition]


@dataclass(frozen=True)
class State:
    behaviour: str
    parameters: tuple[float, ...] = ()
    transitions: tuple[Transition, ...] = ()
    library: Library = EPUCK

    def __post_init__(self) -> None:
        object.__setattr__(self, "library", library_of(self.library))
        object.__setattr__(self, "behaviour", choose("behaviour", self.behaviour, self.library.behaviours))
        object.__setattr__(self, "parameters", self.module.checked(self.parameters))
        object.__setattr__(self, "transitions", tuple(self.transitions))
        whole_number("a state's number of transitions", len(self.transitions), 0, MAX_TRANSITIONS)

    @property
    def module(self) -> Module:
        return self.library.behaviours[self.behaviour]


@dataclass(frozen=True, repr=False)
class Machine:
    """A controller. State 0 starts. `str(machine)` is its file form: for the e-puck, AutoMoDe's string."""

    states: tuple[State, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "states", tuple(self.states))
        whole_number("the number of states", len(self.states), 1, MAX_STATES)
        for source, _, transition in self.edges():
            if transition.target == source or transition.target >= len(self.states):
                raise InputError(f"state {source} has a transition to {transition.target}, which is no other state")
        if len({state.library for state in self.states} | {edge.library for _, _, edge in self.edges()}) > 1:
            raise InputError("a machine's states and transitions must all have the same library")

    @property
    def library(self) -> Library:
        return self.states[0].library

    def require(self, library: Library, user: str) -> None:
        if self.library is not library:
            raise InputError(
                f"this controller is for the {self.library.name}, but {user} is for the {library.name}: {self}"
            )

    def edges(self) -> Iterator[tuple[int, int, Transition]]:
        """Each transition, after its state's index and its own index in that state."""
        for source, state in enumerate(self.states):
            for index, transition in enumerate(state.transitions):
                yield source, index, transition

    def reachable(self) -> list[int]:
        """The states that some chain of transitions leads to from the start, nearest first."""
        return reached([t.target for t in state.transitions if "never" not in t.module.traits] for state in self.states)

    def traits(self) -> frozenset[str]:
        """Those of the behaviours that it can reach."""
        return frozenset().union(*(self.states[index].module.traits for index in self.reachable()))

    def describe(self, lacking: Collection[str] = ()) -> str:
        """The machine in words. `lacking` is what its mission does not have, among "light", "black" and "white"."""
        reachable = self.reachable()
        lines = []
        for i, state in enumerate(self.states):
            note = " (start)" if i == 0 else "" if i in reachable else " (never reached)"
            lines.append(f"State {i}{note}: {in_words(state, lacking)}")
            lines += [f"  to state {t.target} {in_words(t, lacking)}" for t in state.transitions]
        return "\n".join(lines)

    @cached_property
    def flags(self) -> str:
        """The form that the C++ controllers read."""

        def flags(part: State | Transition, suffix: str) -> list[str]:
            return [f"--{flag}{suffix} {value}" for flag, value in part.module.named(part.parameters).items()]

        words = [f"--nstates {len(self.states)}"]
        for i, state in enumerate(self.states):
            words += [f"--s{i} {state.module.id}", *flags(state, f"{i}")]
            if state.transitions:
                words.append(f"--n{i} {len(state.transitions)}")
            for j, transition in enumerate(state.transitions):
                among_others = transition.target - (transition.target > i)
                words += [f"--n{i}x{j} {among_others}", f"--c{i}x{j} {transition.module.id}"]
                words += flags(transition, f"{i}x{j}")
        return " ".join(words)

    @cached_property
    def _text(self) -> str:
        def called(part: State | Transition) -> str:
            pairs = [f"{flag}={value}" for flag, value in part.module.named(part.parameters).items()]
            pairs = [pair for pair in pairs if pair != "p=1"]
            return part.module.name + (f"({', '.join(pairs)})" if pairs else "")

        if self.library is EPUCK:
            return self.flags
        states = (
            ", ".join([f"{i}: {called(state)}", *(f"{called(t)} -> {t.target}" for t in state.transitions)])
            for i, state in enumerate(self.states)
        )
        return f"{self.library.name} {'; '.join(states)}"

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"parse_machine({self._text!r})"

    def _identity_(self) -> str:
        return self._text

    def _repr_svg_(self) -> str:
        """A notebook's hook, and so the one place where a machine knows of the reports."""
        from swarmsmith.display import figures
        from swarmsmith.reports import diagram

        return figures.svg_element(diagram.draw_machine(self))

    def __hash__(self) -> int:
        return hash(self._text)


def reached(targets: Iterable[list[int]]) -> list[int]:
    """Where each state's `targets` lead from state 0, nearest first."""
    found, exits = [0], list(targets)
    for source in found:
        found.extend(target for target in dict.fromkeys(exits[source]) if target not in found)
    return found


def in_words(part: State | Transition, lacking: Collection[str]) -> str:
    traits = part.module.traits
    if "sees" in traits and "light" in lacking:
        return f"drive ahead, avoiding obstacles ({part.module.name}, but this mission is dark)"
    words = part.module.words.format_map(part.module.in_effect(part.parameters))
    return words + "".join(f" (this mission has no {colour} floor)" for colour in traits.intersection(lacking))
