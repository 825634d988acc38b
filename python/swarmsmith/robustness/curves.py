"""One group's scores along one sweep, and the values at which they give way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarmsmith.missions.variants import Variant, value_text
from swarmsmith.robustness.subjects import Group
from swarmsmith.robustness.sweeps import SWARM_SIZE, Sweep, counts_robots, key_in_words

Scores = NDArray[np.float64]  # by controller and seed


class Point(NamedTuple):
    value: Any
    scores: Scores
    loss: float  # as a share of the usual score
    is_lost: bool  # whether that is beyond the tolerance, and not by chance


@dataclass
class Curve:
    group: Group
    sweep: Sweep
    usual: Scores
    tolerance: float
    swept: list[Point] = field(default_factory=list)

    @property
    def is_per_robot(self) -> bool:
        return self.sweep.key == SWARM_SIZE and counts_robots(self.group.mission)

    @property
    def points(self) -> list[Point]:
        """In order, with the usual value among them."""
        usual = Point(self.sweep.usual, self.usual, 0, False)
        points = [usual, *(point for point in self.swept if point.value != usual.value)]
        return sorted(points, key=lambda point: point.value) if self.sweep.is_numeric else points

    def comparable(self, value: Any, scores: Scores) -> Scores:
        """As the usual swarm would have them, if each robot scored as here."""
        return scores * (self.sweep.usual / value) if self.is_per_robot else scores

    def add(self, variant: Variant, scores: Scores) -> None:
        value, sign = self.sweep.value(variant), 1 if self.group.mission.goal == "maximise" else -1
        losses, usual = (sign * (self.usual - self.comparable(value, scores))).ravel(), abs(self.usual.mean())
        is_clear = losses.mean() > 2 * losses.std(ddof=1) / math.sqrt(losses.size)
        loss = float(losses.mean() / usual) if usual else math.nan
        self.swept.append(Point(value, scores, loss, bool(is_clear and loss > self.tolerance)))

    def edges(self) -> Iterator[tuple[Point, Point]]:
        """On either side of the usual value: the last point that holds, and the first that does not."""
        if self.sweep.is_numeric:
            points = self.points
            start = [point.value for point in points].index(self.sweep.usual)
            for side in (points[start::-1], points[start:]):
                yield from [pair for pair in pairwise(side) if pair[1].is_lost][:1]

    def midpoints(self) -> list[float]:
        """The values that would narrow the edges."""
        middles = [(held.value + lost.value) / 2 for held, lost in self.edges()]
        wanted = [round(each) if self.sweep.is_whole else float(f"{each:.3g}") for each in middles]
        return [each for each in wanted if each not in [point.value for point in self.points]]

    def needs(self) -> list[str]:
        """In words, such as `depends on ground noise being under 0.06`."""
        name = key_in_words(self.sweep.key)
        if not self.sweep.is_numeric:
            lost = (point for point in self.points if point.is_lost)
            return [
                f"loses {point.loss:.0%} with {name} = {value_text(point.value)}".replace("%", " %", 1)
                for point in lost
            ]
        bounds = [
            f"{'under' if lost.value > held.value else 'over'} {self._limit(held, lost)}" for held, lost in self.edges()
        ]
        return [f"depends on {name} being {' and '.join(bounds)}"] * bool(bounds)

    def _limit(self, held: Point, lost: Point) -> str:
        share = max(0, self.tolerance - held.loss) / (lost.loss - held.loss) if lost.loss > held.loss else 1
        limit = held.value + share * (lost.value - held.value)
        if self.sweep.is_whole:
            return str(math.floor(limit) + 1 if lost.value > held.value else math.ceil(limit) - 1)
        # The fewest digits that still tell it from the usual value.
        rounded = (float(f"{limit:.{digits}g}") for digits in range(2, 7))
        return f"{next((each for each in rounded if each != self.sweep.usual), limit):g}"
