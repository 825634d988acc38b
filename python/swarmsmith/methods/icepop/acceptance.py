"""Whether a challenger replaces the incumbent, and the incumbent the best so far.

Samples are paired: the scores of two controllers on the same seeds, higher being better.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean, median
from typing import Protocol

Sample = Sequence[float]


class Acceptance(Protocol):
    def centre(self, sample: Sample) -> float: ...
    def accepts(self, challenger: Sample, incumbent: Sample, temperature: float, rng: Random) -> bool: ...
    def replaces(self, incumbent: Sample, best: Sample) -> bool: ...


@dataclass(frozen=True)
class Metropolis:
    """Accept what is no worse, and anything else with probability exp(-loss / temperature)."""

    statistic: Callable[[Sample], float] = fmean

    def centre(self, sample: Sample) -> float:
        return self.statistic(sample)

    def accepts(self, challenger: Sample, incumbent: Sample, temperature: float, rng: Random) -> bool:
        loss = self.centre(incumbent) - self.centre(challenger)
        return loss <= 0 or (temperature > 0 and rng.random() < math.exp(-loss / temperature))

    def replaces(self, incumbent: Sample, best: Sample) -> bool:
        return self.centre(incumbent) >= self.centre(best)


@dataclass(frozen=True)
class Wilcoxon(Metropolis):
    """Accept unless significantly worse, and then by Metropolis. Only a significant gain replaces the best."""

    statistic: Callable[[Sample], float] = median
    alpha: float = 0.05

    def accepts(self, challenger: Sample, incumbent: Sample, temperature: float, rng: Random) -> bool:
        return not self.replaces(incumbent, challenger) or super().accepts(challenger, incumbent, temperature, rng)

    def replaces(self, incumbent: Sample, best: Sample) -> bool:
        from scipy.stats import wilcoxon

        if list(incumbent) == list(best):
            return False
        # The two-sided test is significant in this direction when the one-sided one is at half the level.
        test = wilcoxon(incumbent, best, zero_method="pratt", alternative="greater", method="approx")
        return bool(test.pvalue < self.alpha / 2)


ACCEPTANCES: dict[str, Acceptance] = {
    "mean": Metropolis(),
    "median": Metropolis(median),
    "wilcoxon": Wilcoxon(),
}
