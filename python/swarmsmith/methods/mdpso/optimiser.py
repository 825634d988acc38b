"""A particle swarm that maximises a noisy function of vectors, and spends its samples by Chen's rule."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from swarmsmith.methods.mdpso.allocation import allocate
from swarmsmith.methods.mdpso.motion import Particles, Vectors
from swarmsmith.methods.tally import Tally

_FIRST_SAMPLES, _ROUNDS = 2, 3
_LEADERS, _PROOF = 3, 10  # so many of the personal bests are topped up to so many samples
_REMEMBERED = 200_000


@dataclass(eq=False)
class Point(Tally):
    vector: Vectors


Sampler = Callable[[Sequence[Point]], Generator[Any, Any, Sequence[float]]]


def iteration_cost(particles: int) -> int:
    """The samples that must be left for another iteration to begin."""
    return max(4 * particles, 3 * particles + _LEADERS * _PROOF)


class Optimiser:
    def __init__(self, particles: Particles, sample: Sampler) -> None:
        self._particles, self._sampler = particles, sample
        self._points: dict[bytes, Point] = {}
        self._own_bests: list[Point] = []
        self.leaders: list[Point] = []  # the swarm's best, and then its rivals
        self.spent = 0

    def can_iterate(self, budget: int) -> bool:
        return self.spent + iteration_cost(len(self._particles.positions)) <= budget

    def iterate(self) -> Generator[Any, Any, None]:
        if len(self._points) > _REMEMBERED:
            self._points = {point.vector.tobytes(): point for point in [*self._own_bests, *self.leaders]}
        here = [self._points.setdefault(vector.tobytes(), Point(vector)) for vector in self._particles.positions]
        yield from self._sample([point for point in here for _ in range(_FIRST_SAMPLES)])
        candidates = list(dict.fromkeys([*here, *self._own_bests, *self.leaders[:1]]))
        for _ in range(_ROUNDS):
            means, variances, counts = zip(*((c.mean, c.variance, c.runs) for c in candidates), strict=True)
            yield from self._sample([candidates[i] for i in allocate(means, variances, counts, len(here) // _ROUNDS)])
        self._own_bests = [max(pair, key=_mean) for pair in zip(self._own_bests or here, here, strict=True)]

        ranked = sorted(dict.fromkeys(self._own_bests), key=_mean, reverse=True)
        yield from self._sample([point for point in ranked[:_LEADERS] for _ in range(_PROOF - point.runs)])
        proven = (point for point in dict.fromkeys([*self.leaders[:1], *ranked]) if point.runs >= _PROOF)
        self.leaders = sorted(proven, key=_mean, reverse=True)
        self._particles.move(np.array([point.vector for point in self._own_bests]), self.leaders[0].vector)

    def _sample(self, points: Sequence[Point]) -> Generator[Any, Any, None]:
        values = yield from self._sampler(points)
        self.spent += len(points)
        for point, value in zip(points, values, strict=True):
            point.add(value)


def _mean(point: Point) -> float:
    return point.mean
