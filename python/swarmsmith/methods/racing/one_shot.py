"""Methods that sample their candidates uniformly, and learn nothing from the scores."""

from dataclasses import dataclass
from itertools import count
from statistics import fmean
from typing import Any, ClassVar

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.errors import InputError, whole_number
from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.methods.racing.race import RIVALS, Entrant, Race
from swarmsmith.simulators import Run

MAX_CANDIDATES = 200_000
_RANDOM_MACHINES_AT_ONCE = 32
_MOST_TRANSITIONS = 4_000_000  # that all the candidates of a race may have


def check_size(candidates: int, space: SearchSpace[Any]) -> None:
    if candidates * space.most_parts > _MOST_TRANSITIONS:
        raise InputError(
            f"{candidates:,} candidates of this size could have over {_MOST_TRANSITIONS:,} transitions; "
            "lower --budget, --max-states or --max-transitions"
        )


@dataclass(frozen=True)
class Vanilla:
    """One F-race."""

    method_version: ClassVar[int] = 2
    candidates: int | None = None  # a tenth of the budget

    def __post_init__(self) -> None:
        if self.candidates is not None:
            whole_number("--candidates", self.candidates, 1, MAX_CANDIDATES)

    def search(self, problem: Problem) -> Search:
        rng = problem.random("candidates")
        size = self.candidates or min(max(1, problem.budget // 10), MAX_CANDIDATES)
        if size > problem.budget:
            raise InputError(f"--budget {problem.budget} is less than the first step's {size} runs")
        check_size(size, problem.space)
        controllers = dict.fromkeys(problem.space.random_controller(rng) for _ in range(size))
        yield from Race(problem, max(problem.budget, len(controllers))).run(
            [Entrant(controller) for controller in controllers]
        )


@dataclass(frozen=True)
class RandomSearch:
    """The floor: the machine with the best mean on one set of seeds."""

    sample_size: int = 10

    def __post_init__(self) -> None:
        whole_number("--sample-size", self.sample_size, 1, 10_000)

    def search(self, problem: Problem) -> Search:
        rng, size = problem.random("candidates"), self.sample_size
        seeds = [problem.episode_seed(index) for index in range(size)]
        leaders: dict[Controller, float] = {}
        for tried in count(0, _RANDOM_MACHINES_AT_ONCE):
            affordable = min(max(problem.budget // size - tried, 1), _RANDOM_MACHINES_AT_ONCE)
            controllers = [problem.space.random_controller(rng) for _ in range(affordable)]
            scores = yield Request([Run(controller, seed) for controller in controllers for seed in seeds])
            means = {controller: fmean(scores[i * size : (i + 1) * size]) for i, controller in enumerate(controllers)}
            leaders = dict(sorted((leaders | means).items(), key=lambda leader: -leader[1])[:RIVALS])
            best, *rivals = leaders
            yield Best(best, leaders[best], rivals=rivals)
