"""Scoring given controllers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from swarmsmith.designs.journal import Entry, Journal
from swarmsmith.designs.provenance import note_other_objectives
from swarmsmith.designs.rechecking import Sample
from swarmsmith.errors import Outdated
from swarmsmith.machines import Controllers, Machine, read_machines
from swarmsmith.missions import Mission, MissionLike
from swarmsmith.simulators import Command, Observer, Run, Simulator, open_simulator
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.observer import as_observer
from swarmsmith.storage.csv_writing import TABLE_FORMATS, write_table
from swarmsmith.storage.files import PathLike, lock, output_path
from swarmsmith.storage.identity import describe, digest, name_of
from swarmsmith.storage.json_files import FORMAT
from swarmsmith.storage.toml_files import listed

if TYPE_CHECKING:
    import pandas as pd


def evaluate(
    mission: MissionLike,
    controllers: Controllers,
    *,
    runs: int = 10,
    seed: int = 1,
    noise: str | Sequence[str] = "simulation",
    simulator: str | Command | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> "pd.DataFrame":
    """Score each controller on `runs` consecutive seeds, from `seed` on.

    The table has a row per run: controller (its 0-based position), seed, score, and what produced them.
    `noise` may name several models. A Khepera's runs also give the parts of their cost, the share of time alive,
    reports and repairs. With `out`, a .csv or .tsv file, the same call resumes one that was interrupted.
    """
    import pandas as pd

    machines, noises = read_machines(controllers), listed(noise) or ["simulation"]
    seeds, observer = consecutive_seeds(seed, runs, len(machines) * len(noises)), as_observer(observer)

    with ExitStack() as stack:
        opened = [stack.enter_context(open_simulator(simulator, mission, name, jobs)) for name in noises]
        engines = list({engine.noise: engine for engine in opened}.values())
        engines[0].check(machines)
        engines[0].mission.require_objective()
        path = None if out is None else output_path(out, overwrite, TABLE_FORMATS)
        note_other_objectives(controllers, engines[0])
        tables = []
        for number, engine in enumerate(engines):
            evaluation = _Evaluation(engine, machines, seeds)
            # An external program may have been edited meanwhile, so its earlier scores are not trusted.
            if path and isinstance(engine.mission, Mission):
                stack.enter_context(evaluation.kept_beside(path, number))
            evaluation.run(observer)
            tables.append(evaluation.table())
        table = pd.concat(tables, ignore_index=True)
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
    def kept_beside(self, out: Path, number: int) -> Iterator[None]:
        """Catch up with the journal of the same evaluation, and add to it until `out` is written."""
        engine, self._journal_path = self._engine, out.with_name(f".{out.name}.journal{number or ''}")
        setup = [FORMAT, engine.name, engine.model_version, engine.noise, describe(engine.mission)]
        self._fingerprint = int(digest([setup, self._machines, self._seeds], digits=16), 16)
        with self._journal_path.open("a+b") as file:
            lock(file, "evaluation", out)
            self._journal = Journal(file)
            try:
                self._catch_up(self._journal)
            except Outdated:
                self._done = file.truncate(0)
            yield
            self._journal_path.unlink(missing_ok=True)

    def _catch_up(self, journal: Journal) -> None:
        sample, pending = Sample(), self._runs()
        for entry in journal.replay():
            if (entry.runs, entry.argos) != (self._fingerprint, self._engine.argos):
                raise Outdated("it is of another evaluation")
            self._take(rows := np.reshape(entry.scores, (-1, len(self._engine.measures))))
            sample.add(list(islice(pending, len(rows))), rows[:, 0].tolist())
        sample.recheck(self._engine)

    def _runs(self) -> Iterator[Run]:
        return (Run(machine, seed) for machine in self._machines for seed in self._seeds)

    def run(self, observer: Observer) -> None:
        observer.started(self._engine, len(self._measures), self._done, self._journal_path)
        pending = islice(self._runs(), self._done, None)
        while batch := list(islice(pending, self._engine.batch_size)):
            rows = self._engine.measure(batch)
            if self._journal:
                self._journal.append(Entry(self._fingerprint, rows.ravel().tolist(), 0, self._engine.argos))
            self._take(rows)
            observer.advanced(self._done, None)

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        engine, count = self._engine, len(self._machines)
        scorer, ids = getattr(engine.mission, "scorer", None), [f"c{digest(str(each))}" for each in self._machines]
        return pd.DataFrame(
            {
                "controller": np.repeat(np.arange(count), len(self._seeds)),
                "seed": np.tile(np.arange(self._seeds.start, self._seeds.stop), count),
                **dict(zip(engine.measures, self._measures.T, strict=True)),
                "mission": engine.mission.name,
                "noise": engine.noise,
                "simulator": engine.name,
                "goal": engine.mission.goal,
                "model_version": engine.model_version,
                **({"argos": engine.argos} if engine.argos else {}),
                **({"python_objective": name_of(scorer)} if scorer else {}),
                # A position means something only within one table. The letter keeps a digest from passing for a number.
                "controller_id": np.repeat(np.array(ids, dtype=object), len(self._seeds)),
            }
        )

    def _take(self, rows: NDArray[np.float64]) -> None:
        self._measures[self._done : self._done + len(rows)] = rows
        self._done += len(rows)
