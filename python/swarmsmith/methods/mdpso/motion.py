"""How a mixed-discrete swarm moves (Chowdhury, Tong, Messac and Zhang, 2013): it spreads out when it grows alike."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]

_INERTIA, _OWN_PULL, _SWARM_PULL = 0.5, 1.4, 1.4
_REPULSION, _LEAST_REPULSION, _STRAYING = 0.5, 1e-10, 0.5
_CORE = 0.25  # the share of the swarm's extent, around its best, whose particles are counted


class Particles:
    def __init__(self, levels: NDArray[np.int_], count: int, rng: np.random.Generator) -> None:
        """A variable with 0 `levels` is real, from 0 to 1. Any other is a whole number below its levels."""
        self._levels, self._rng = levels, rng
        self._is_discrete = levels > 0
        self._highest = np.where(self._is_discrete, levels - 1, 1)
        drawn = rng.random((count, len(levels)))
        self.positions: Vectors = np.where(self._is_discrete, np.floor(drawn * levels), drawn)
        self._velocities = np.zeros_like(drawn)

    def move(self, own_bests: Vectors, best: Vectors) -> None:
        x = self.positions
        repulsion, straying = self._diversity(best)
        r1, r2, r3, strays, upwards = self._rng.random((5, *x.shape))
        pulls = _OWN_PULL * r1 * (own_bests - x) + (_SWARM_PULL * r2 - repulsion * r3) * (best - x)
        moved = np.clip(x + _INERTIA * self._velocities + pulls, 0, self._highest)
        whole = np.where(strays < straying, np.floor(moved) + (upwards < 0.5), np.round(moved))
        self.positions = np.where(self._is_discrete, np.minimum(whole, self._highest), moved)
        self._velocities = self.positions - x

    def _diversity(self, best: Vectors) -> tuple[float, Vectors]:
        """Rounded, so that the last digit of a machine's powers changes no design."""
        x = self.positions
        (count, variables), low, high = x.shape, x.min(axis=0), x.max(axis=0)
        core, spread = _CORE * (high - low), (high - low) / np.maximum(self._highest, 1)
        top = np.maximum(low + core, np.minimum(best + core / 2, high))
        inside = ((x >= top - core) & (x <= top)).all(axis=1).sum()
        sparseness = (_CORE * (count + 1) / (inside + 1)) ** (1 / variables)
        diversity = sparseness * np.prod(spread ** (1 / variables))
        straying = _STRAYING * np.maximum(self._levels, 1) ** -((sparseness * spread) ** 2)
        return round(float(_REPULSION * _LEAST_REPULSION ** (diversity**2)), 6), straying.round(6)
