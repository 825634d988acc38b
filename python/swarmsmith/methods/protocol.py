"""What a design method is: a deterministic generator that yields requests and receives scores."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Protocol

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.simulators import Run

# Searches and final assessments draw from ranges of their own, above any seed that people type.
_SEARCH_SEEDS = range(2**30, 2**31)
_ASSESSMENT_SEEDS = range(2**29, 2**30)


@dataclass(frozen=True)
class Problem:
    space: SearchSpace[Any]
    budget: int  # runs; the search is stopped at the first request that would exceed it
    seed: int  # the design's
    lacking: frozenset[str] = frozenset()  # the robot's landmarks that the mission does not have, such as a light

    def random(self, *purpose: object) -> Random:
        """A generator that depends only on the design's seed and on `purpose`."""
        return Random(repr((self.seed, *purpose)))

    def episode_seed(self, index: int) -> int:
        """The search's seeds, all different, for index 0, 1, 2 and so on."""
        return _SEARCH_SEEDS[(self._first_episode + index) % len(_SEARCH_SEEDS)]

    def seed_block(self, number: int, size: int) -> range:
        """So many consecutive seeds of the search's, starting at a multiple of `size`. Each `number` has its own."""
        first = (_SEARCH_SEEDS.start // size + 1 + number % (len(_SEARCH_SEEDS) // size - 2)) * size
        return range(first, first + size)

    def assessment_seeds(self, count: int) -> range:
        """Seeds that no search uses."""
        first = self.random("assessment").choice(_ASSESSMENT_SEEDS[:-count])
        return range(first, first + count)

    @cached_property
    def _first_episode(self) -> int:
        return self.random("episodes").randrange(len(_SEARCH_SEEDS))


@dataclass(frozen=True)
class Request:
    """Yield this to be sent a score for each run. Higher is better, whatever the mission's goal."""

    runs: Sequence[Run]
    # Runs that will probably be requested next, the likeliest first. Idle lanes and cores may do them
    # early. They cost no budget, and the method never hears of them.
    ahead: Callable[[], Iterable[Run]] = tuple
    model: str = ""  # to score them in another of the mission's models, such as "microscopic"


@dataclass(frozen=True)
class Best:
    """Yield this to name the design's result, should it stop now. Each becomes a row of its history."""

    controller: Controller
    score: float  # the method's own estimate
    notes: Mapping[str, float] = field(default_factory=dict)  # further columns
    rivals: Sequence[Controller] = ()  # runners-up, the best first, for --finish-on


class Prelude(NamedTuple):
    """The runs that a method first makes in a cheaper model."""

    model: str
    runs: int


Search = Generator[Request | Best, Sequence[float], None]


class Method(Protocol):
    """A dataclass's fields are recorded as its settings. All randomness must come from the problem.

    It may have a `default_budget`. If it begins in a cheaper model, `prelude(budget)` gives that Prelude, and
    `prelude_rows(history)` how many rows of a history belong to it. Its `method_version`, by default 1, goes up
    whenever it comes to search differently with the same settings.
    """

    def search(self, problem: Problem) -> Search: ...


def prelude_of(method: Method, budget: int) -> Prelude | None:
    return method.prelude(budget) if hasattr(method, "prelude") else None


def version_of(method: Method) -> int:
    return int(getattr(method, "method_version", 1))
