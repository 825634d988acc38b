"""Chen's optimal computing budget allocation: further runs go where they best show which mean is highest."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_LEAST_VARIANCE, _LEAST_GAP = 1e-6, 1e-3


def shares(means: ArrayLike, variances: ArrayLike) -> NDArray[np.float64]:
    means, variances = np.asarray(means, float), np.maximum(variances, _LEAST_VARIANCE)
    if len(means) == 1:
        return np.ones(1)
    best = means.argmax()
    weights: NDArray[np.float64] = variances / np.maximum(means[best] - means, _LEAST_GAP) ** 2
    weights[best] = 0
    weights[best] = np.sqrt(variances[best] * (weights**2 / variances).sum())
    return weights / float(weights.sum())


def allocate(means: ArrayLike, variances: ArrayLike, counts: ArrayLike, runs: int) -> list[int]:
    """The candidate for each of the further runs: the one that is then furthest short of its share."""
    shortfalls = shares(means, variances) * (np.sum(counts) + runs) - np.asarray(counts)
    chosen = []
    for _ in range(runs):
        chosen.append(int(shortfalls.argmax()))
        shortfalls[chosen[-1]] -= 1
    return chosen
