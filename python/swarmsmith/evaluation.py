"""Scoring given controllers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from swarmsmith.designs.describing import describe, digest
from swarmsmith.designs.journal import Entry, Journal
from swarmsmith.files import PathLike, lock, output_path
from swarmsmith.machines import Controllers, Machine, read_machines
from swarmsmith.missions import Mission, MissionLike
from swarmsmith.records import FORMAT
from swarmsmith.simulators import Command, Observer, Run, Simulator, open_simulator
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.spreadsheets import write_table

if TYPE_CHECKING:
    import pandas as pd


def evaluate(
    mission: MissionLike,
    controllers: Controllers,
    *,
    runs: int = 10,
    seed: int = 1,
    noise: str = "simulation",
    simulator: str | Command | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> "pd.DataFrame":
    """Score each controller on `runs` consecutive seeds, from `seed` on.

    The table has a row per run: controller (its 0-based position), seed, score, and what produced them.
    A Khepera's runs also give the parts of their cost, the share of time alive, reports and repairs.
    With `out`, the same call resumes one that was interrupted.
    """
    machines = read_machines(controllers)
    seeds = consecutive_seeds(seed, runs, len(machines))

    with open_simulator(simulator, mission, noise, jobs) as engine:
        engine.check(machines)
        path = None if out is None else output_path(out, overwrite)
        evaluation = _Evaluation(engine, machines, seeds)
        # An external program may have been edited meanwhile, so its earlier scores are not trusted.
        with evaluation.kept_beside(path) if path and isinstance(engine.mission, Mission) else nullcontext():
            evaluation.run(observer or Observer())
            table = evaluation.table()
            if path:
                write_table(output_path(path, overwrite), table)  # something else may have written it meanwhile
    return table


class _Evaluation:
    def __init__(self, engine: Simulator, machines: Sequence[Machine], seeds: range) -> None:
        self._engine, self._machines, self._seeds = engine, machines, seeds
        self._measures = np.empty((len(machines) * len(seeds), len(engine.measures)))
        self._done = 0
        self._journal: Journal | None = None
        self._journal_path: Path | None = None
        self._fingerprint = 0

    @contextmanager
    def kept_beside(self, out: Path) -> Iterator[None]:
        """Catch up with the journal of the same evaluation, and add to it until `out` is written."""
        engine, self._journal_path = self._engine, out.with_name(f".{out.name}.journal")
        setup = [FORMAT, engine.name, engine.model_version, engine.noise, describe(engine.mission)]
        self._fingerprint = int(digest([setup, self._machines, self._seeds], digits=16), 16)
        with self._journal_path.open("a+b") as file:
            lock(file, "evaluation", out)
            self._journal = Journal(file)
            if any(entry.runs != self._fingerprint for entry in islice(self._journal.entries(), 1)):
                file.truncate(0)
            for entry in self._journal.replay():
                self._take(np.reshape(entry.scores, (-1, len(engine.measures))))
            yield
            self._journal_path.unlink(missing_ok=True)

    def run(self, observer: Observer) -> None:
        observer.started(self._engine, len(self._measures), self._done, self._journal_path)
        pending = islice((Run(machine, seed) for machine in self._machines for seed in self._seeds), self._done, None)
        while batch := list(islice(pending, self._engine.batch_size)):
            rows = self._engine.measure(batch)
            if self._journal:
                self._journal.append(Entry(self._fingerprint, rows.ravel().tolist(), 0))
            self._take(rows)
            observer.advanced(self._done, None)

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        engine, count = self._engine, len(self._machines)
        return pd.DataFrame(
            {
                "controller": np.repeat(np.arange(count), len(self._seeds)),
                "seed": np.tile(np.arange(self._seeds.start, self._seeds.stop), count),
                **dict(zip(engine.measures, self._measures.T, strict=True)),
                "mission": engine.mission.name,
                "noise": engine.noise,
                "simulator": engine.name,
                **({"goal": "minimise"} if engine.sign < 0 else {}),
                "model_version": engine.model_version,
            }
        )

    def _take(self, rows: NDArray[np.float64]) -> None:
        self._measures[self._done : self._done + len(rows)] = rows
        self._done += len(rows)
