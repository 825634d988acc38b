"""Friedman's test, and Conover's comparison of every candidate with the best."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Friedman:
    rank_sums: NDArray[np.float64]  # by candidate; the lowest is the best
    statistic: float
    inferior: NDArray[np.bool_]


def friedman(scores: NDArray[np.float64], alpha: float = 0.05) -> Friedman:
    """`scores` has a row per seed and a column per candidate, higher being better."""
    from scipy import special, stats

    seeds, candidates = scores.shape
    ranks = np.asarray(stats.rankdata(-scores, axis=1), float)
    sums = ranks.sum(axis=0)
    spread = (ranks**2).sum() - seeds * candidates * (candidates + 1) ** 2 / 4
    if spread <= 0 or seeds < 2:  # nothing but ties
        return Friedman(sums, 0.0, np.zeros(candidates, bool))
    statistic = (candidates - 1) * ((sums - seeds * (candidates + 1) / 2) ** 2).sum() / spread
    if candidates == 2:  # the signed-rank test is the stronger one for a pair
        differs = stats.wilcoxon(scores[:, 0], scores[:, 1]).pvalue < alpha
        return Friedman(sums, statistic, differs & (sums > sums.min()))
    freedom = (seeds - 1) * (candidates - 1)
    error = math.sqrt(max(2 * (seeds * (ranks**2).sum() - (sums**2).sum()) / freedom, 0))
    differs = special.chdtrc(candidates - 1, statistic) < alpha
    return Friedman(sums, statistic, differs & (sums - sums.min() > special.stdtrit(freedom, 1 - alpha / 2) * error))
