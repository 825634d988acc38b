"""The linear algebra that Sorbet's parts share."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


def squared_distances(some: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    lengths = [np.einsum("ij,ij->i", rows, rows) for rows in (some, others)]
    distances: NDArray[np.float64] = lengths[0][:, None] + lengths[1] - 2 * (some @ others.T)
    return distances


def one_thread() -> AbstractContextManager[object]:
    """The matrices are small, and the idle threads of BLAS would take the cores from the simulator."""
    limit: AbstractContextManager[object] = _blas().limit(limits=1)
    return limit


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401 (it brings a BLAS of its own)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
