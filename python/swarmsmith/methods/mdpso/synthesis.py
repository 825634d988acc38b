"""The optimiser at work on controllers: on all their variables at once, or in two steps."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError, whole_number
from swarmsmith.methods.mdpso.motion import Particles
from swarmsmith.methods.mdpso.optimiser import Optimiser, Point, iteration_cost
from swarmsmith.methods.protocol import Best, Prelude, Problem, Request, Search
from swarmsmith.methods.racing.race import RIVALS
from swarmsmith.simulators import Run

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_PARTICLES, _MOST_PARTICLES = 3, 10_000
_MOST_COORDINATES = 2_000_000
_FIRST_MODEL = "microscopic"
_SPATIAL_PART = 26  # of the budget: 2,000 of 52,000

_Step = Generator[Request | Best, Sequence[float], list[float]]


@dataclass(frozen=True)
class MdpsoOcba:
    """Structure and parameters together."""

    particles: int | None = None  # 36 for 2,000 runs, 150 for 50,000, and a power law through those

    def __post_init__(self) -> None:
        _check("--particles", self.particles)

    def search(self, problem: Problem) -> Search:
        encoding = problem.space.encoding()
        split = len(encoding.levels)
        stage = _Stage(problem, count(), problem.budget, self.particles)
        yield from stage.run(encoding.levels + [0] * encoding.reals, lambda v: encoding.decode(v[:split], v[split:]))


@dataclass(frozen=True)
class TwoLevel:
    """Endo, Baumann, Asama and Martinoli's synthesis: structure in the microscopic model, then numbers in space."""

    spatial_budget: int | None = None  # the second step's part of the budget
    structure_particles: int | None = None
    particles: int | None = None  # of the second step
    default_budget: ClassVar[int] = 52_000

    def __post_init__(self) -> None:
        _check("--structure-particles", self.structure_particles)
        _check("--particles", self.particles)
        if self.spatial_budget is not None:
            whole_number("--spatial-budget", self.spatial_budget, 1, 10**8)

    def prelude(self, budget: int) -> Prelude:
        spatial = self.spatial_budget or max(budget // _SPATIAL_PART, 2 * iteration_cost(_FEWEST_PARTICLES))
        return Prelude(_FIRST_MODEL, budget - spatial)

    def prelude_rows(self, history: "pd.DataFrame") -> int:
        return int(history[_FIRST_MODEL].sum())

    def search(self, problem: Problem) -> Search:
        encoding, seeds, first = problem.space.encoding(), count(), self.prelude(problem.budget).runs
        structuring = _Stage(problem, seeds, first, self.structure_particles, model=_FIRST_MODEL)
        tuning = _Stage(problem, seeds, problem.budget - first, self.particles)
        structure = yield from structuring.run(encoding.levels, encoding.decode)
        yield from tuning.run([0] * encoding.reals, partial(encoding.decode, structure))


class _Stage:
    def __init__(
        self, problem: Problem, seeds: Iterator[int], budget: int, particles: int | None, model: str = ""
    ) -> None:
        self._problem, self._seeds, self._budget, self._model = problem, seeds, budget, model
        self._size = particles or min(
            max(round(36 * (max(budget, 1) / 2000) ** 0.443), _FEWEST_PARTICLES), _MOST_PARTICLES
        )
        if budget < (cost := iteration_cost(self._size)):
            step = (
                "raise --budget, or lower --spatial-budget"
                if model
                else "raise --budget, or two-level's --spatial-budget"
            )
            raise InputError(f"{self._size} particles need {cost} runs, but have {max(budget, 0)}; {step}")

    def run(self, levels: list[int], decode: Callable[[list[float]], Controller]) -> _Step:
        """Return the best vector."""

        @lru_cache(4 * self._size)
        def controller_at(point: Point) -> Controller:
            return decode(point.vector.tolist())

        def sample(points: Sequence[Point]) -> Generator[Request, Sequence[float], Sequence[float]]:
            runs = [Run(controller_at(point), self._problem.episode_seed(next(self._seeds))) for point in points]
            return (yield Request(runs, model=self._model))

        if self._size * len(levels) > _MOST_COORDINATES:
            raise InputError(
                f"{self._size:,} particles of {len(levels):,} variables are over {_MOST_COORDINATES:,} in all"
            )
        rng = np.random.default_rng(self._problem.random("particles", bool(self._model)).getrandbits(128))
        optimiser = Optimiser(Particles(np.array(levels), self._size, rng), sample)
        while optimiser.can_iterate(self._budget):
            yield from optimiser.iterate()
            best, *rivals = map(controller_at, optimiser.leaders[:RIVALS])
            yield Best(best, optimiser.leaders[0].mean, {_FIRST_MODEL: int(bool(self._model))}, rivals)
        return list(optimiser.leaders[0].vector.tolist())


def _check(name: str, particles: int | None) -> None:
    if particles is not None:
        whole_number(name, particles, _FEWEST_PARTICLES, _MOST_PARTICLES)
