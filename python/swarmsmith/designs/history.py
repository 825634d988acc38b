"""A search's best so far, step by step. It is kept by column, for a long search has millions of steps."""

import math
from array import array
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from swarmsmith.errors import InputError
from swarmsmith.storage.csv_writing import read_written

if TYPE_CHECKING:
    import pandas as pd

_WHOLE = (int, np.integer, np.bool_)


class History:
    def __init__(self) -> None:
        self._rows = 0
        self._numbers: dict[str, array[float]] = {}
        self._fractional: set[str] = set()
        self._controllers: dict[int, str] = {}  # by the row in which each was new

    def add(self, numbers: Mapping[str, float], controller: str | None) -> None:
        for name in [name for name in numbers if name not in self._numbers]:
            self._numbers[name] = array("d", [math.nan] * self._rows)
        for name, column in self._numbers.items():
            column.append(numbers.get(name, math.nan))
        self._fractional.update(name for name, value in numbers.items() if not isinstance(value, _WHOLE))
        if controller:
            self._controllers[self._rows] = controller
        self._rows += 1

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        table = pd.DataFrame({name: np.array(column) for name, column in self._numbers.items()})
        whole = {name: int for name in self._numbers if name not in self._fractional and table[name].notna().all()}
        return table.astype(whole).assign(controller=pd.Series(self._controllers))


def read_history(path: Path) -> "pd.DataFrame":
    with suppress(ValueError):
        table = read_written(path)
        if path.read_bytes().endswith(b"\n") and len(table) and {"runs", "score", "controller"} <= set(table):
            return table
    raise InputError(f"{path} is damaged; delete it, and the command that made it writes it again from the journal")
