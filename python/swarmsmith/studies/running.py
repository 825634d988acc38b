"""`study`: from a file to assessed designs, tables and a report."""

from contextlib import closing, nullcontext

from swarmsmith.analysis.selection import Selection
from swarmsmith.errors import InputError
from swarmsmith.missions import Scorer
from swarmsmith.simulators import Observer
from swarmsmith.simulators.base import job_count
from swarmsmith.simulators.choice import require_installed
from swarmsmith.simulators.observer import as_observer
from swarmsmith.storage.files import PathLike, output_folder
from swarmsmith.studies.cluster import ClusterWorkers
from swarmsmith.studies.dispatch import Dispatcher
from swarmsmith.studies.estimate import time_estimate
from swarmsmith.studies.ledger import Ledger
from swarmsmith.studies.local import LocalWorkers
from swarmsmith.studies.outcome import Study, gather
from swarmsmith.studies.plan import StudyLike, load_plan
from swarmsmith.studies.rechecking import note_earlier_versions, set_aside_outdated
from swarmsmith.studies.saving import save_study
from swarmsmith.studies.store import Store, first_format_cells, study_folder
from swarmsmith.studies.trials import Trial
from swarmsmith.studies.workers import Workers


def study(
    file: StudyLike,
    out: PathLike,
    *,
    objective: Scorer | None = None,
    only: Selection = None,
    jobs: int | None = None,
    scheduler: object = None,
    dry_run: bool = False,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> Study:
    """Run what `out` still lacks of a study, and write its tables, figures and report there.

    `file` is a study file, or a mapping with its keys, whose levels may then be missions and methods as objects.
    `objective`, a function of a trajectory, scores all its missions, each by its own goal.
    `only` limits the work to some cells; the report covers all that are done. `scheduler` is a dask.distributed
    client or address. With `dry_run`, nothing is designed or written. Failed designs are in the result's `failures`.
    """
    folder, observer = output_folder(out), as_observer(observer)
    plan = load_plan(file, first_format_cells(folder), objective)
    cells = set(plan.selected(only))
    trials = [Trial(plan, cell, repetition) for cell in plan.cells for repetition in range(plan.file.designs)]
    chosen = [trial for trial in trials if trial.cell in cells]

    with (
        closing(_workers(scheduler, jobs)) as workers,
        nullcontext() if dry_run else study_folder(folder, plan.file.name, overwrite),
    ):
        ledger = Ledger(Store(folder, read_only=dry_run), observer)
        for trial in trials:
            ledger.find(trial)
        note_earlier_versions((trial for trial in trials if trial not in ledger.designed), folder)
        failed = set_aside_outdated(trials, ledger, workers, are_local=scheduler is None)
        work = ledger.open_jobs(trial for trial in chosen if trial not in failed)
        if scheduler is None:
            for simulator in {setup.simulator for setup in +ledger.left}:
                require_installed(simulator)
        outline = f"{len(cells):,} cell{'s' * (len(cells) > 1)}, {len(chosen):,} designs, {ledger.total:,} runs"
        outline += f", of which {ledger.total - ledger.done:,} are still to do. " if ledger.done else ". "
        outline += time_estimate(ledger.left - ledger.quicker, ledger.own_seconds, workers) if work else ""
        observer.planned(outline.strip(), ledger.total, ledger.done, None if dry_run else folder)
        if not dry_run:
            Dispatcher(workers, ledger.store.journal, ledger.record).run(work)
        outcome = gather(plan, trials, ledger, outline.strip())
        if not dry_run:
            save_study(outcome, plan)
        return outcome


def _workers(scheduler: object, jobs: int | None) -> Workers:
    if scheduler is None:
        return LocalWorkers(job_count(jobs))
    if jobs is not None:
        raise InputError("give either --jobs or --scheduler; a study uses all of a cluster's threads")
    return ClusterWorkers(scheduler)
