"""The unit of the temperature. Taken from the scores, it makes the search the same whatever their scale."""

import math
from collections import deque
from statistics import median

PAPER_TEMPERATURE = 125.0
AUTOMATIC = "auto"

_REMEMBERED = 100
SHARE_OF_DIFFERENCE = 0.1  # that the paper's first temperature stands for


class ObservedUnit:
    """Follows the median of the recent differences between challenger and incumbent.

    The median, because a rare large penalty must not heat the whole search.
    """

    def __init__(self) -> None:
        self._differences: deque[float] = deque(maxlen=_REMEMBERED)

    def observe(self, challenger: float, incumbent: float) -> float:
        """Returns the unit. Many moves change nothing, and their ties say nothing about the scale."""
        if not math.isclose(challenger, incumbent, rel_tol=1e-12):
            self._differences.append(abs(challenger - incumbent))
        return SHARE_OF_DIFFERENCE * median(self._differences or [0]) / PAPER_TEMPERATURE
