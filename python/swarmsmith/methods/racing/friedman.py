"""A race's tests: Friedman's with Conover's comparison of every candidate with the best, and Wilcoxon's for a pair."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_ALPHA = 0.05


@dataclass(frozen=True)
class Friedman:
    rank_sums: NDArray[np.float64]  # by candidate; the lowest is the best
    statistic: float
    inferior: NDArray[np.bool_]


def inferior(scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which candidates a race drops. `scores` has a row per seed and a column per candidate, higher being better."""
    return _inferior_of_two(scores[:, 0] - scores[:, 1]) if scores.shape[1] == 2 else friedman(scores).inferior


def _inferior_of_two(lead: NDArray[np.float64]) -> NDArray[np.bool_]:
    """`lead` is the first one's. One that is never better is dropped without a test, and of two equals the second."""
    from scipy import stats

    if (lead >= 0).all() or (lead <= 0).all():
        first_wins = (lead >= 0).all()
        return np.array([not first_wins, first_wins])
    # R's choice between the exact distribution and the normal one. SciPy's own choice differs between its versions.
    sizes = np.abs(lead[lead != 0])
    is_exact = len(np.unique(sizes)) == len(lead) < 50
    differs = stats.wilcoxon(lead, correction=True, method="exact" if is_exact else "approx").pvalue < _ALPHA
    first_wins = np.sign(lead[lead != 0]) @ stats.rankdata(sizes) > 0
    return np.array([differs and not first_wins, differs and first_wins])


def ranks_by_seed(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The highest score of each row has rank 1, and ties share their ranks."""
    from scipy import stats

    return np.asarray(stats.rankdata(-scores, axis=1), float)


def friedman(scores: NDArray[np.float64]) -> Friedman:
    from scipy import special

    seeds, candidates = scores.shape
    ranks = ranks_by_seed(scores)
    sums = ranks.sum(axis=0)
    spread = (ranks**2).sum() - seeds * candidates * (candidates + 1) ** 2 / 4
    if spread <= 0 or seeds < 2:  # nothing but ties
        return Friedman(sums, 0.0, np.zeros(candidates, bool))
    statistic = (candidates - 1) * ((sums - seeds * (candidates + 1) / 2) ** 2).sum() / spread
    freedom = (seeds - 1) * (candidates - 1)
    error = math.sqrt(max(2 * (seeds * (ranks**2).sum() - (sums**2).sum()) / freedom, 0))
    differs = special.chdtrc(candidates - 1, statistic) < _ALPHA
    return Friedman(sums, statistic, differs & (sums - sums.min() > special.stdtrit(freedom, 1 - _ALPHA / 2) * error))
