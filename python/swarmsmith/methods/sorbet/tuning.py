"""Tuning a controller's numbers by an evolution strategy, which finds slopes too slight for a duel to show."""

from collections.abc import Generator, Sequence
from random import Random
from statistics import fmean, pstdev
from typing import Any

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.methods.protocol import Request
from swarmsmith.methods.sorbet.ledger import Ledger

PAIRS = 16  # in each step, at least
_MOST_STEPS = 40
# From the first step to the last.
_SPREAD = (0.1, 0.06)  # of the samples, as a share of each number's range
_RATE = (1.5, 0.4)
_OVERSHOOT = 0.1  # how far a number may go beyond its range, for optima often lie at an end


def tune(
    controller: Controller, space: SearchSpace[Any], ledger: Ledger, budget: int, rng: Random
) -> Generator[Request, Sequence[float], Controller]:
    """Samples come in opposite pairs on one seed. The result is the mean of the last third of the steps."""
    centre, path = space.numbers(controller), []
    steps = min(budget // (2 * PAIRS), _MOST_STEPS) if centre else 0
    for step in range(steps):
        spread, rate = (first + (last - first) * step / steps for first, last in (_SPREAD, _RATE))
        directions = [[rng.gauss(0, 1) for _ in centre] for _ in range(budget // steps // (2 * PAIRS) * PAIRS)]
        points = (
            [x + sign * spread * z for x, z in zip(centre, own, strict=True)] for own in directions for sign in (1, -1)
        )
        scores = yield from ledger.in_pairs([space.with_numbers(controller, point) for point in points])
        gains = [ahead - behind for ahead, behind in zip(scores[::2], scores[1::2], strict=True)]
        scale = pstdev(gains, 0) or 1
        for index, column in enumerate(zip(*directions, strict=True)):
            slope = fmean(gain / scale * z for gain, z in zip(gains, column, strict=True))
            centre[index] = min(max(centre[index] + rate * spread * slope, -_OVERSHOOT), 1 + _OVERSHOOT)
        path.append(list(centre))
    settled = [fmean(column) for column in zip(*path[2 * steps // 3 :], strict=True)]
    tuned: Controller = space.tidied(space.with_numbers(controller, settled)) if path else controller
    return tuned
