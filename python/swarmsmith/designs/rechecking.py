"""Whether stored scores still hold. No reading of code can tell, so some of the runs are made again."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swarmsmith.errors import Outdated
from swarmsmith.simulators import Run, Simulator

_FEWEST_RUNS, _MOST_RUNS = 16, 128
_ROUNDING = 1e-9  # relative: what another processor or NumPy may do to an objective's sums


class Scored(NamedTuple):
    run: Run
    score: float
    model: str = ""


class Sample:
    """Runs from all over a journal of any length, with its highest, its lowest and its last."""

    def __init__(self) -> None:
        self._spread: list[Scored] = []  # every so many
        self._stride, self._seen = 1, 0
        self._marked: list[Scored] = []

    def add(self, runs: Sequence[Run], scores: Sequence[float], model: str = "") -> None:
        def scored(index: int) -> Scored:
            return Scored(runs[index], scores[index], model)

        self._spread += map(scored, range(-self._seen % self._stride, len(runs), self._stride))
        self._seen += len(runs)
        while len(self._spread) > 2 * _MOST_RUNS:
            self._spread, self._stride = self._spread[::2], 2 * self._stride
        rivals = [*self._marked, *(scored(scores.index(extreme(scores))) for extreme in (max, min))]
        rivals.sort(key=lambda each: each.score)
        self._marked = [rivals[0], rivals[-1], scored(-1)]

    def recheck(self, simulator: Simulator) -> None:
        """Raises Outdated if the simulator now gives other scores. It takes about a second at most."""
        count = min(len(self._spread), max(_FEWEST_RUNS, min(simulator.batch_size, _MOST_RUNS)))
        spread = [self._spread[index * len(self._spread) // count] for index in range(count)]
        chosen = dict.fromkeys([*self._marked, *spread])
        for model in sorted({each.model for each in chosen}):
            _compare([each for each in chosen if each.model == model], simulator.model(model))


def _compare(stored: list[Scored], simulator: Simulator) -> None:
    runs, before = [each.run for each in stored], np.array([each.score for each in stored])
    now = np.array(simulator.score(runs))
    if all(math.isclose(old, new, rel_tol=_ROUNDING) for old, new in zip(before, now, strict=True)):
        return
    # An objective or a program with randomness of its own never repeats a score, and has not changed for that.
    scatter = np.abs(now - simulator.score(runs)).mean()
    if np.abs(now - before).mean() > 3 * scatter:
        worst = int(np.abs(now - before).argmax())
        raise Outdated(
            f"a run on seed {runs[worst].seed} that scored {before[worst]:.10g} now scores {now[worst]:.10g}, "
            "so the objective or the simulator has changed"
        )
