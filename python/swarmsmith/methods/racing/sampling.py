"""The distributions over a space's parameters, which narrow around Chocolate's elites."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from swarmsmith.architectures import SearchSpace
from swarmsmith.methods.racing.race import Entrant


@dataclass(eq=False)
class Candidate(Entrant):
    """A controller with the distributions that its children are drawn from.

    For a parameter that it lacks, such as those of a state that it has lost, it hands on its parent's distribution.
    """

    values: dict[Hashable, Any] = field(default_factory=dict)  # of its own parameters
    centres: dict[Hashable, float] = field(default_factory=dict)  # of each numeric parameter's distribution
    odds: dict[Hashable, list[float]] = field(default_factory=dict)  # of each categorical parameter's values
    deviation: float = 0.5  # of a numeric parameter, as a share of its range

    def narrow(self, space: SearchSpace[Any], trust: float, shrink: float) -> None:
        """Move `trust` of the probability to its own categories, but never so far that others die out."""
        ceiling = 0.2 ** (1 / space.parameter_count)
        for key in self.odds.keys() & self.values.keys():
            own, odds = self.values[key], self.odds[key]
            self.odds[key] = _normalised(
                [min(p * (1 - trust) + trust * (i == own), ceiling) for i, p in enumerate(odds)]
            )
        self.deviation *= shrink

    def widen(self, shrink: float) -> None:
        """The soft restart, for a parent whose children are too alike."""
        self.odds = {key: _normalised([0.9 * p + 0.1 * max(odds) for p in odds]) for key, odds in self.odds.items()}
        self.deviation = min(self.deviation / shrink**2, 0.5 * shrink)


class _Sampler:
    """Chooses near the parent in the parameters that it or an ancestor had, and uniformly in the rest."""

    def __init__(self, rng: Random, parent: Candidate | None) -> None:
        self._rng, self.deviation = rng, parent.deviation if parent else 0.5
        self.values: dict[Hashable, Any] = {}
        self.centres, self.odds = (dict(parent.centres), dict(parent.odds)) if parent else ({}, {})

    def category(self, key: Hashable, count: int) -> int:
        (index,) = self._rng.choices(range(count), self.odds.setdefault(key, [1 / count] * count))
        self.values[key] = index
        return index

    def integer(self, key: Hashable, low: int, high: int) -> int:
        # A real that is rounded, with half a unit more at each end so that all are alike.
        self.values[key] = self.centres[key] = value = min(max(round(self._draw(key, low, high, 0.5)), low), high)
        return value

    def real(self, key: Hashable, low: float, high: float, decimals: int) -> float:
        self.values[key] = self.centres[key] = value = min(max(round(self._draw(key, low, high), decimals), low), high)
        return value

    def _draw(self, key: Hashable, low: float, high: float, margin: float = 0) -> float:
        start, end = low - margin, high + margin
        if key not in self.centres or self.centres[key] > high:  # a target may be a state that is gone
            return self._rng.uniform(start, end)
        while not start <= (drawn := self._rng.gauss(self.centres[key], self.deviation * (high - low))) <= end:
            pass
        return drawn


def sample(space: SearchSpace[Any], rng: Random, parent: Candidate | None = None) -> Candidate:
    controller = space.build(own := _Sampler(rng, parent))
    return Candidate(controller, values=own.values, centres=own.centres, odds=own.odds, deviation=own.deviation)


def _normalised(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
