"""Scoring given controllers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from swarmsmith.designs.variation import with_lists
from swarmsmith.errors import InputError, Outdated
from swarmsmith.libraries import LibraryLike
from swarmsmith.methods import Problem
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.missions.noise import drawn_column
from swarmsmith.missions.variants import Variant, Vary, crossed, value_text
from swarmsmith.simulators import Command, Observer, Simulator, open_simulator
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.observer import as_observer
from swarmsmith.simulators.spatial import SpatialSimulator
from swarmsmith.storage.csv_writing import TABLE_FORMATS, write_table
from swarmsmith.storage.files import PathLike, lock, output_path
from swarmsmith.storage.identity import describe, digest, name_of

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
    vary: Vary | None = None,
    simulator: str | Command | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> "pd.DataFrame":
    """Score each controller on `runs` consecutive seeds, from `seed` on.

    The table has a row per run: controller (its 0-based position), seed, score, and what produced them.
    `noise` may name several models, and `vary` several values of the mission's keys: {"swarm.robots": [10, 30]}.
    Each such key gets a column, as does each noise level that is drawn from a range. A Khepera's runs also give the
    parts of their cost, the share of time alive, reports and repairs. With `out`, a .csv or .tsv file, the same call
    resumes one that was interrupted.
    """
    import pandas as pd

    loaded, cases = read_controllers(controllers, library), _cases(mission, noise, vary, simulator)
    seeds, observer = consecutive_seeds(seed, runs, len(loaded) * len(cases)), as_observer(observer)

    with ExitStack() as stack:
        engines = [stack.enter_context(open_simulator(simulator, own, name, jobs)) for own, name, _ in cases]
        for engine, (*_, changes) in zip(engines, cases, strict=True):
            engine.check_changes(changes)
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
            tables.append(_table(scoring, task, engine, cases[number][2]))
            engine.close()  # ARGoS keeps a process for each job
        table = pd.concat(tables, ignore_index=True)
        if path:
            write_table(output_path(path, overwrite), table)  # something else may have written it meanwhile
    return table


def _cases(
    mission: MissionLike, noise: str | Sequence[str], vary: Vary | None, simulator: str | Command | None
) -> list[tuple[MissionLike, str, Mapping[str, object]]]:
    """Each mission and noise model, with the values that were set in it."""
    first, first_noise, values = with_lists(mission, noise, vary)
    if not values:
        return [(first, first_noise, {})]
    if isinstance(simulator, Command):
        raise InputError("an external command has one scenario, which cannot be varied; edit its file")
    variants = crossed(Variant(load_mission(first), first_noise), values)
    return [(variant.mission, variant.noise, variant.changes) for variant in variants]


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


def _table(scoring: Scoring, task: Task, engine: Simulator, changes: Mapping[str, object]) -> "pd.DataFrame":
    import pandas as pd

    def per_run(texts: Iterable[str]) -> NDArray[np.object_]:
        return np.repeat(np.array(list(texts), dtype=object), len(seeds))

    controllers, seeds = scoring.controllers, scoring.seeds
    scorer, libraries = getattr(engine.mission, "scorer", None), [each.library for each in controllers]
    others = np.reshape(task.measures, (len(scoring), len(engine.measures) - 1))
    settings = {key: value_text(value) if isinstance(value, list) else value for key, value in changes.items()}
    levels = engine.drawn_noise(seeds) if isinstance(engine, SpatialSimulator) else {}
    return pd.DataFrame(
        {
            "controller": np.repeat(np.arange(len(controllers)), len(seeds)),
            "seed": np.tile(np.arange(seeds.start, seeds.stop), len(controllers)),
            **dict(zip(engine.measures, [scoring.scores, *others.T], strict=True)),
            "mission": engine.mission.name,
            "noise": engine.noise,
            **settings,
            **{drawn_column(source): np.tile(level, len(controllers)) for source, level in levels.items()},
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
