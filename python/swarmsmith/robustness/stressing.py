"""`stress`: running the sweeps, and looking closer where a score gives way."""

import numpy as np

from swarmsmith.analysis.selection import Selection
from swarmsmith.architectures import Controllers
from swarmsmith.designs import Design
from swarmsmith.designs.provenance import note_other_library, note_other_objectives
from swarmsmith.designs.scoring import Scoring
from swarmsmith.display.figures import FIGURE_FORMATS, save_figure
from swarmsmith.errors import real_number, whole_number
from swarmsmith.libraries import LibraryLike
from swarmsmith.missions import MissionLike
from swarmsmith.missions.variants import Variant, Vary
from swarmsmith.reports.plotting import PRINT_RESOLUTION
from swarmsmith.robustness.curves import Curve, Scores
from swarmsmith.robustness.outcome import Stress
from swarmsmith.robustness.subjects import Group, groups_of, study_in
from swarmsmith.robustness.sweeps import Sweep, if_possible, sweeps_of
from swarmsmith.simulators import Observer, open_spatial
from swarmsmith.simulators.base import MAX_RUNS, consecutive_seeds, in_groups
from swarmsmith.simulators.observer import as_observer
from swarmsmith.storage.csv_writing import TABLE_FORMATS, write_table
from swarmsmith.storage.files import PathLike, output_path
from swarmsmith.studies.outcome import Study

_RUNS_PER_GROUP, _FEWEST_RUNS = 64, 4  # at each value
_HALVINGS = 2  # of the interval in which a score gives way


def stress(
    mission: MissionLike | Design | Study,
    controllers: Controllers | Study | None = None,
    *,
    library: LibraryLike | None = None,
    vary: Vary | None = None,
    only: Selection = None,
    runs: int | None = None,
    seed: int = 1,
    noise: str = "simulation",
    tolerance: float = 0.1,
    simulator: str = "builtin",
    jobs: int | None = None,
    out: PathLike | None = None,
    figure: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> Stress:
    """Change one thing at a time: each source of noise, the swarm's size, and the keys in `vary`.

    Give a mission and controllers, or a design or a study alone. The result says where the score falls by more than
    `tolerance`, a share of it. `out` is a file for the table, and `figure` one for the figure.
    """
    groups, tolerance = (
        groups_of(mission, controllers, library, only),
        real_number("--tolerance", tolerance, 0.001, 0.99),
    )
    if runs is None:
        runs = max(_FEWEST_RUNS, -(-_RUNS_PER_GROUP // min(len(group.controllers) for group in groups)))
    table_path = None if out is None else output_path(out, overwrite, TABLE_FORMATS)
    figure_path = None if figure is None else output_path(figure, overwrite, FIGURE_FORMATS)

    plans: list[tuple[Group, Variant, list[Sweep]]] = []
    total = 0
    for group in groups:
        group.mission.require_objective()
        with open_spatial(simulator, group.mission, noise, jobs) as engine:
            engine.check(group.controllers.values())
            if controllers is not None and not plans and not study_in(controllers):
                note_other_objectives(controllers, engine)  # type: ignore[arg-type]
                note_other_library(controllers, library)  # type: ignore[arg-type]
        base = Variant(group.mission, engine.noise)
        known = (sweeps for _, other, sweeps in plans if other == base)
        plans.append((group, base, sweeps := next(known, None) or sweeps_of(base, vary, engine.has_noise)))
        engine.check_changes(sweep.key for sweep in sweeps)
        total += len(group.controllers) * (1 + sum(len(sweep.variants) for sweep in sweeps))
    seeds = consecutive_seeds(seed, whole_number("--runs", runs, 2, MAX_RUNS), total)
    runner = _Runner(engine.name, jobs, seeds, total * len(seeds), as_observer(observer))
    runner.observer.started(engine, runner.total, 0, None)

    curves = []
    for group, base, sweeps in plans:
        usual = runner.scores(group, base)
        for sweep in sweeps:
            curves.append(curve := Curve(group, sweep, usual, tolerance))
            for variant in sweep.variants:
                curve.add(variant, runner.scores(group, variant))
            for _ in range(_HALVINGS):
                for variant in filter(None, [if_possible(base, sweep.key, value) for value in curve.midpoints()]):
                    curve.add(variant, runner.scores(group, variant))
    result = Stress(curves, seeds, engine.noise, engine.name)
    if table_path:
        write_table(table_path, result.table)
    if figure_path:
        save_figure(result.figure(), figure_path, PRINT_RESOLUTION)
    return result


class _Runner:
    def __init__(self, simulator: str, jobs: int | None, seeds: range, total: int, observer: Observer) -> None:
        self._simulator, self._jobs, self._seeds, self._done = simulator, jobs, seeds, 0
        self.total, self.observer = total, observer

    def scores(self, group: Group, variant: Variant) -> Scores:
        scores: list[float] = []
        with open_spatial(self._simulator, variant.mission, variant.noise, self._jobs) as engine:
            for batch in in_groups(Scoring(list(group.controllers.values()), self._seeds), engine.batch_size):
                scores += engine.score(batch)
                self._done += len(batch)
                self.observer.advanced(min(self._done, self.total), None)
        return np.reshape(scores, (-1, len(self._seeds)))
