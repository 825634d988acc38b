"""Where the search starts, and how it proposes a challenger."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from swarmsmith.machines import Machine, Space, State
from swarmsmith.machines.operators import OPERATORS, Operator

Start = Callable[[Space, Random], Machine]
Neighbourhood = Callable[[Machine, Space, Random], Machine]


def start_stopped(space: Space, rng: Random) -> Machine:
    """One state: stop, or a random behaviour if that is left out."""
    return Machine((State("stop", library=space.library) if "stop" in space.behaviours else space.random_state(rng),))


def start_at_random(space: Space, rng: Random) -> Machine:
    """Drawn again until every state has a way in, as the operators expect."""
    while True:
        machine = space.random_machine(rng)
        if len(machine.states) in (1, len({transition.target for _, _, transition in machine.edges()})):
            return machine


STARTS: dict[str, Start] = {"stop": start_stopped, "random": start_at_random}


@dataclass(frozen=True)
class OneOperator:
    """Apply one of the operators that apply, chosen uniformly."""

    operators: Sequence[Operator] = OPERATORS

    def __call__(self, machine: Machine, space: Space, rng: Random) -> Machine:
        for operator in rng.sample(self.operators, len(self.operators)):
            if changed := operator(machine, space, rng):
                return changed
        return machine
