"""A Gaussian process that predicts a controller's score from its profile, and chooses which to run."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from swarmsmith.methods.sorbet.matrices import squared_distances
from swarmsmith.methods.sorbet.population import Individual, profiles_of

_REMEMBERED = 400  # controllers; a fit takes time with the cube of this
_REACH = 3.0  # the kernel's length, in typical distances between profiles
_NOISE = 0.006  # the variance of one run's score, as a share of the process's
_MISFIT = 0.3  # what no number of runs explains, as a share of that
_OPTIMISM = 2.5  # in standard deviations of a prediction

Array = NDArray[np.float64]


def worth_remembering(tried: list[Individual]) -> list[Individual]:
    """The latest half, the best quarter, and a quarter from among all the others."""
    if len(tried) <= _REMEMBERED:
        return tried
    half, quarter = _REMEMBERED // 2, _REMEMBERED // 4
    older = sorted(tried[:-half], key=lambda each: -each.mean)
    others = older[quarter:]
    return older[:quarter] + [others[k * len(others) // quarter] for k in range(quarter)] + tried[-half:]


class Surrogate:
    """Fitted to the controllers that have been run. Candidates are then added, and the most promising chosen."""

    def __init__(self, tried: Sequence[Individual]) -> None:
        from scipy.linalg import cholesky

        self._known = profiles_of(tried)
        means, runs = np.array([(each.mean, each.runs) for each in tried]).T
        # Squared, so that differences among the good count for more than those among the bad.
        heights = ((means - means.min()) / (np.ptp(means) or 1)) ** 2
        distances = squared_distances(self._known, self._known)
        self._length = _REACH * math.sqrt(distances.mean()) or 1
        covariance = self._kernel(distances) + np.diag(_NOISE * (_MISFIT + 1 / runs))
        self._factor = cholesky(covariance, lower=True, check_finite=False)
        self._targets = self._whitened(heights - heights.mean())
        self._amplitude = math.sqrt(np.mean(self._targets**2)) or 1
        self.candidates: list[Individual] = []
        self._profiles, self._explained = self._known[:0], np.empty((0, len(tried)))

    def add(self, candidates: Sequence[Individual]) -> None:
        if candidates:
            profiles = profiles_of(candidates)
            explained = self._whitened(self._kernel(squared_distances(profiles, self._known)).T).T
            self.candidates += candidates
            self._profiles, self._explained = np.r_[self._profiles, profiles], np.r_[self._explained, explained]

    def choose(self, count: int) -> list[Individual]:
        """By their upper confidence bounds. Each choice lowers the uncertainty about its like, so that they differ."""
        if not self.candidates:
            return []
        means = self._explained @ self._targets / self._amplitude
        covariance = (
            self._kernel(squared_distances(self._profiles, self._profiles)) - self._explained @ self._explained.T
        )
        variances, chosen = covariance.diagonal().copy(), list[int]()
        learnt = np.zeros((min(count, len(means)), len(means)))
        for row in learnt:
            # Rounded, so that a processor's last digits never decide.
            bounds = (means + _OPTIMISM * np.sqrt(np.maximum(variances, 0))).round(6)
            bounds[chosen] = -np.inf
            chosen.append(best := int(bounds.argmax()))
            row[:] = (covariance[best] - learnt[:, best] @ learnt) / math.sqrt(max(variances[best], 0) + _NOISE)
            variances -= row**2
        return [self.candidates[index] for index in chosen]

    def _kernel(self, squared: Array) -> Array:
        """Matérn's, of order 3/2."""
        scaled = np.sqrt(np.maximum(squared, 0) * (3 / self._length**2))
        similarity: Array = (1 + scaled) * np.exp(-scaled)
        return similarity

    def _whitened(self, columns: Array) -> Array:
        from scipy.linalg import solve_triangular

        return np.asarray(solve_triangular(self._factor, columns, lower=True, check_finite=False))
