"""Setting aside the stored work of a study that its code or its ARGoS would no longer give."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from swarmsmith.designs import load_design
from swarmsmith.designs.settings import METHOD_VERSION, folder_name
from swarmsmith.errors import Note, SwarmsmithError
from swarmsmith.methods.protocol import version_of
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.choice import require_installed
from swarmsmith.studies.dispatch import Dispatcher
from swarmsmith.studies.jobs import Job, Progress
from swarmsmith.studies.ledger import Ledger
from swarmsmith.studies.store import DESIGNS, OUTDATED
from swarmsmith.studies.trials import Trial
from swarmsmith.studies.workers import Workers


def set_aside_outdated(trials: Iterable[Trial], ledger: Ledger, workers: Workers, are_local: bool) -> set[Trial]:
    """Returns the unfinished designs whose recheck failed, and which therefore cannot go on.

    The workers do the rechecking, for they may have an ARGoS that this machine lacks.
    """
    owners = {job: trial for trial in trials for job in _to_recheck(trial, ledger, are_local)}
    changes: dict[Job, str] = {}
    failed: set[Trial] = set()

    def hear(job: Job, progress: Progress) -> list[Job]:
        if progress.failure and owners[job] in ledger.designed:
            raise SwarmsmithError(f"cannot tell whether {job.name} is up to date: {progress.failure}")
        if progress.failure:
            ledger.fail(job, progress.failure)
            failed.add(owners[job])
        if progress.outdated:
            changes[job] = progress.outdated
        return []

    Dispatcher(workers, ledger.store.stored_journal, hear).run(owners)
    designs = {owners[job] for job in changes if job.settings}
    assessments = [job for job in changes if owners[job] not in designs]
    for job in [*(job for job in changes if job.settings), *assessments]:
        ledger.store.set_aside(job)
    for trial in designs:
        ledger.designed.pop(trial, None)
    if changes:
        first = min(changes, key=lambda job: job.name)
        warnings.warn(
            f"out of date, and to be made again: {len(designs):,} of the designs and {len(assessments):,} assessments "
            f"of others. The old ones go to {ledger.store.folder / OUTDATED}. In {first.name}, {changes[first]}",
            Note,
            stacklevel=3,
        )
    return failed


def note_earlier_versions(trials: Iterable[Trial], folder: Path) -> None:
    """Such designs have folders of their own, so the study would otherwise start again without a word."""
    counts: Counter[str] = Counter()
    for trial in trials:
        unversioned = {key: value for key, value in trial.settings.items() if key != METHOD_VERSION}
        earlier = [
            unversioned | {METHOD_VERSION: n} if n > 1 else unversioned for n in range(1, version_of(trial.cell.method))
        ]
        counts[trial.cell.levels["method"]] += any((folder / DESIGNS / folder_name(each)).exists() for each in earlier)
    for method, count in (+counts).items():
        warnings.warn(
            f"{folder} holds {count:,} designs of an earlier version of {method}. They stay there, but new ones take "
            "their place in the tables; to keep the old tables, stop now and choose another --out",
            Note,
            stacklevel=3,
        )


def _to_recheck(trial: Trial, ledger: Ledger, are_local: bool) -> Iterator[Job]:
    design, folder = trial.design_job(), ledger.store.folder
    if trial in ledger.designed:
        jobs = [replace(design, result=load_design(folder / trial.folder)), *ledger.scorings(trial)]
    else:
        jobs = [design]
    for job in jobs:
        if not job.result and not (folder / job.name).exists():
            continue
        if job.is_doubtful and are_local and (job.result or job.setup.mission.scorer):
            require_installed(job.setup.simulator)
        # Without an ARGoS here, there is no other one whose scores could mix with the stored ones.
        can_run = job.setup.simulator != "argos" or not are_local or find_installation().usable
        if can_run and (job.is_doubtful or job.setup.simulator == "argos"):
            yield replace(job, only_recheck=True)
