"""Scoring given controllers."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controllers, read_controllers
from swarmsmith.architectures.machine import Space
from swarmsmith.designs.driver import Task
from swarmsmith.designs.journal import Journal
from swarmsmith.designs.provenance import note_other_library, note_other_objectives
from swarmsmith.designs.scoring import Scoring
from swarmsmith.errors import Outdated
from swarmsmith.libraries import LibraryLike
from swarmsmith.methods import Problem
from swarmsmith.missions import Mission, MissionLike
from swarmsmith.simulators import Command, Observer, Simulator, open_simulator
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.observer import as_observer
from swarmsmith.storage.csv_writing import TABLE_FORMATS, write_table
from swarmsmith.storage.files import PathLike, lock, output_path
from swarmsmith.storage.identity import describe, digest, name_of
from swarmsmith.storage.toml_files import listed

if TYPE_CHECKING:
    import pandas as pd


def evaluate(
    mission: MissionLike,
    controllers: Controllers,
    *,
    library: LibraryLike | None = None,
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

    loaded, noises = read_controllers(controllers, library), listed(noise) or ["simulation"]
    seeds, observer = consecutive_seeds(seed, runs, len(loaded) * len(noises)), as_observer(observer)

    with ExitStack() as stack:
        opened = [stack.enter_context(open_simulator(simulator, mission, name, jobs)) for name in noises]
        engines = list({engine.noise: engine for engine in opened}.values())
        engines[0].check(loaded)
        engines[0].mission.require_objective()
        path = None if out is None else output_path(out, overwrite, TABLE_FORMATS)
        note_other_objectives(controllers, engines[0])
        note_other_library(controllers, library)
        tables = []
        for number, engine in enumerate(engines):
            scoring, journal_path = Scoring(loaded, seeds), None
            task = _new_task(scoring)
            # An external program may have been edited meanwhile, so its earlier scores are not trusted.
            if path and isinstance(engine.mission, Mission):
                journal_path = path.with_name(f".{path.name}.journal{number or ''}")
                task = stack.enter_context(_resumed(scoring, engine, journal_path, path))
            observer.started(engine, len(scoring), task.runs, journal_path)
            while not task.stopped_by:
                rows = engine.measure(task.wanted(engine.batch_size))
                task.tell(rows[:, 0].tolist(), engine.argos, rows[:, 1:].ravel().tolist())
                observer.advanced(task.runs, None)
            tables.append(_table(scoring, task, engine))
        table = pd.concat(tables, ignore_index=True)
        if path:
            write_table(output_path(path, overwrite), table)  # something else may have written it meanwhile
    return table


def _new_task(scoring: Scoring) -> Task:
    return Task(scoring, Problem(Space(library=scoring.controllers[0].library), len(scoring), 0))


@contextmanager
def _resumed(scoring: Scoring, engine: Simulator, journal_path: Path, out: Path) -> Iterator[Task]:
    """Caught up with the journal of the same evaluation, which lasts until `out` is written."""
    libraries = list(dict.fromkeys(controller.library for controller in scoring.controllers))
    settings = [engine.name, engine.model_version, engine.argos, engine.noise, engine.mission, libraries]
    subject = int(digest(describe([*settings, len(scoring.seeds)])), 16)
    with journal_path.open("a+b") as file:
        lock(file, "evaluation", out)
        try:
            (task := _new_task(scoring)).keep(Journal(file), subject)
            task.replayed.recheck(engine)
        except Outdated:
            file.truncate(0)
            (task := _new_task(scoring)).keep(Journal(file), subject)
        yield task
        journal_path.unlink(missing_ok=True)


def _table(scoring: Scoring, task: Task, engine: Simulator) -> "pd.DataFrame":
    import pandas as pd

    def per_run(texts: Iterable[str]) -> NDArray[np.object_]:
        return np.repeat(np.array(list(texts), dtype=object), len(seeds))

    controllers, seeds = scoring.controllers, scoring.seeds
    scorer, libraries = getattr(engine.mission, "scorer", None), [each.library for each in controllers]
    others = np.reshape(task.measures, (len(scoring), len(engine.measures) - 1))
    return pd.DataFrame(
        {
            "controller": np.repeat(np.arange(len(controllers)), len(seeds)),
            "seed": np.tile(np.arange(seeds.start, seeds.stop), len(controllers)),
            **dict(zip(engine.measures, [scoring.scores, *others.T], strict=True)),
            "mission": engine.mission.name,
            "noise": engine.noise,
            "simulator": engine.name,
            "goal": engine.mission.goal,
            "model_version": engine.model_version,
            **({"argos": engine.argos} if engine.argos else {}),
            **({"python_objective": name_of(scorer)} if scorer else {}),
            **({} if all(each.is_default for each in libraries) else {"library": per_run(e.name for e in libraries)}),
            # A position means something only within one table. The letter keeps a digest from passing for a number.
            "controller_id": per_run(f"c{digest(f'{each}{each.library.digest}')}" for each in controllers),
        }
    )
