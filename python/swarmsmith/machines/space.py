"""The set of machines that a design may choose from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from swarmsmith.errors import InputError, choose, whole_number
from swarmsmith.machines.library import EPUCK, Module
from swarmsmith.machines.machine import MAX_STATES, MAX_TRANSITIONS, Machine, State, Transition


@dataclass(frozen=True)
class Space:
    """Limits on the number of states, the transitions per state, and the modules, which are given by name."""

    max_states: int = 4
    max_transitions: int = 4
    behaviours: Sequence[str] = tuple(EPUCK.behaviours)
    conditions: Sequence[str] = tuple(EPUCK.conditions)

    def __post_init__(self) -> None:
        whole_number("--max-states", self.max_states, 1, MAX_STATES)
        whole_number("--max-transitions", self.max_transitions, 1, MAX_TRANSITIONS)
        object.__setattr__(self, "behaviours", _subset("behaviour", self.behaviours, EPUCK.behaviours))
        object.__setattr__(self, "conditions", _subset("condition", self.conditions, EPUCK.conditions))

    def check(self, machine: Machine) -> None:
        """Raise InputError if `machine` breaks a limit."""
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
        return State(name, self.draw(EPUCK.behaviours[name], rng), tuple(transitions))

    def random_transition(self, rng: Random, target: int, but: str = "") -> Transition:
        name = rng.choice([name for name in self.conditions if name != but])
        return Transition(target, name, self.draw(EPUCK.conditions[name], rng))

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


def _subset(kind: str, names: Sequence[str], modules: dict[str, Module]) -> tuple[str, ...]:
    listed = (
        names if isinstance(names, Iterable) and not isinstance(names, str) else str(names).replace(",", " ").split()
    )
    chosen = {choose(kind, name, modules) for name in listed}
    if not chosen:
        raise InputError(f"--{kind}s needs at least one of: {', '.join(modules)}")
    return tuple(name for name in modules if name in chosen)
