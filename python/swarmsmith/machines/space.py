"""The set of machines that a design may choose from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from swarmsmith.errors import InputError, choose, whole_number
from swarmsmith.machines.library import EPUCK, Library, Module, library_of
from swarmsmith.machines.machine import MAX_STATES, MAX_TRANSITIONS, Machine, State, Transition

LIMITS = ("max_states", "max_transitions", "behaviours", "conditions")


@dataclass(frozen=True, init=False)
class Space:
    """Limits on the number of states, the transitions per state, and the modules, which are given by name."""

    max_states: int
    max_transitions: int
    behaviours: Sequence[str]
    conditions: Sequence[str]
    library: Library = field(compare=False)

    def __init__(
        self,
        max_states: int | None = None,
        max_transitions: int | None = None,
        behaviours: Sequence[str] | None = None,
        conditions: Sequence[str] | None = None,
        library: Library | str = EPUCK,
    ) -> None:
        """What is left out is the default of the robot's library."""
        robot, settle = library_of(library), partial(object.__setattr__, self)
        states, exits = (
            own if given is None else given
            for given, own in zip((max_states, max_transitions), robot.limits, strict=True)
        )
        settle("max_states", whole_number("--max-states", states, 1, MAX_STATES))
        settle("max_transitions", whole_number("--max-transitions", exits, 1, MAX_TRANSITIONS))
        settle("behaviours", _subset("behaviour", behaviours, robot.behaviours))
        settle("conditions", _subset("condition", conditions, robot.conditions))
        settle("library", robot)

    def check(self, machine: Machine) -> None:
        """Raise InputError if `machine` breaks a limit."""
        machine.require(self.library, "the mission")
        if len(machine.states) > self.max_states:
            raise InputError(f"the controller has {len(machine.states)} states; raise --max-states")
        for i, state in enumerate(machine.states):
            if len(state.transitions) > self.max_transitions:
                raise InputError(f"state {i} has {len(state.transitions)} transitions; raise --max-transitions")
            if state.behaviour not in self.behaviours:
                raise InputError(f"state {i} uses {state.behaviour}, which --behaviours leaves out")
            for transition in state.transitions:
                if transition.condition not in self.conditions:
                    raise InputError(f"state {i} uses {transition.condition}, which --conditions leaves out")

    def draw(self, module: Module, rng: Random) -> tuple[float, ...]:
        return tuple(parameter.draw(rng) for parameter in module.parameters)

    def random_state(self, rng: Random, transitions: Iterable[Transition] = (), but: str = "") -> State:
        name = rng.choice([name for name in self.behaviours if name != but])
        return State(name, self.draw(self.library.behaviours[name], rng), tuple(transitions), self.library)

    def random_transition(self, rng: Random, target: int, but: str = "") -> Transition:
        name = rng.choice([name for name in self.conditions if name != but])
        return Transition(target, name, self.draw(self.library.conditions[name], rng), self.library)

    def random_machine(self, rng: Random) -> Machine:
        """Every choice uniform. With several states, each has a way out, but perhaps none in."""
        count = rng.randint(1, self.max_states)
        states = []
        for i in range(count):
            others = [j for j in range(count) if j != i]
            exits = rng.randint(1, self.max_transitions) if others else 0
            transitions = [self.random_transition(rng, rng.choice(others)) for _ in range(exits)]
            states.append(self.random_state(rng, transitions))
        return Machine(tuple(states))


def _subset(kind: str, names: Sequence[str] | None, modules: dict[str, Module]) -> tuple[str, ...]:
    if names is None:
        return tuple(modules)
    listed = (
        names if isinstance(names, Iterable) and not isinstance(names, str) else str(names).replace(",", " ").split()
    )
    chosen = {choose(kind, name, modules) for name in listed}
    if not chosen:
        raise InputError(f"--{kind}s needs at least one of: {', '.join(modules)}")
    return tuple(name for name in modules if name in chosen)
