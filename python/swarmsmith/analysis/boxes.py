"""The numbers that a notched box shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

_NOTCH = 1.58  # McGill, Tukey and Larsen's factor as R has it; matplotlib's own is 1.57
_WHISKER = 1.5


@dataclass(frozen=True)
class Box:
    median: float
    hinges: tuple[float, float]  # the 25th and 75th percentiles, interpolated linearly
    whiskers: tuple[float, float]
    notch: tuple[float, float]  # it may reach beyond the hinges
    outliers: list[float]


def box_of(sample: ArrayLike) -> Box:
    values = np.sort(np.asarray(sample, float))
    low, median, high = np.percentile(values, [25, 50, 75]).tolist()
    spread = high - low
    # An observation on a fence is inside it, whichever way the arithmetic rounded.
    reach = _WHISKER * spread + 1e-12 * max(abs(low), abs(high))
    inside = (values >= low - reach) & (values <= high + reach)
    whiskers = min(float(values[inside][0]), low), max(float(values[inside][-1]), high)
    half_notch = _NOTCH * spread / len(values) ** 0.5
    return Box(median, (low, high), whiskers, (median - half_notch, median + half_notch), values[~inside].tolist())
