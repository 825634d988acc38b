"""Where the search starts, and how it proposes a challenger."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.architectures.space import Operator
from swarmsmith.storage.released_keys import OWN_OPERATORS

Start = Callable[[SearchSpace[Any], Random], Controller]
Neighbourhood = Callable[[Controller, SearchSpace[Any], Random], Controller]


def start_stopped(space: SearchSpace[Controller], rng: Random) -> Controller:
    return space.simplest(rng)


def start_at_random(space: SearchSpace[Controller], rng: Random) -> Controller:
    return space.random_start(rng)


STARTS: dict[str, Start] = {"stop": start_stopped, "random": start_at_random}


@dataclass(frozen=True)
class OneOperator:
    """Apply one of the operators that apply, chosen uniformly. By default they are the space's own."""

    operators: Sequence[Operator] = ()

    def __call__(self, controller: Controller, space: SearchSpace[Controller], rng: Random) -> Controller:
        return space.neighbour(controller, rng, self.operators)

    def _identity_(self) -> dict[str, object]:
        return {"type": "OneOperator", "operators": self.operators or OWN_OPERATORS}
