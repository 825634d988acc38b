"""A study's folder. Only the process that holds its lock writes there, whoever does the work."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from swarmsmith.analysis.reading import CONVERGENCE_FILE, RESULTS_FILE, STUDY_FILE
from swarmsmith.designs.folder import design_folder
from swarmsmith.designs.journal import SECONDS_BETWEEN_SYNCS, Journal
from swarmsmith.errors import InputError
from swarmsmith.files import lock
from swarmsmith.records import read_record, write_record
from swarmsmith.studies.jobs import Job, Progress

REPORT_FILE = "report.html"
FIGURES, MISSIONS = "figures", "missions"
_LOCK_FILE = "study.lock"
_REMEDY = "choose another --out, or add --overwrite to replace its tables, figures and report"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._synced: dict[str, float] = {}

    def scores(self, job: Job) -> list[float]:
        """Those in the job's journal."""
        if not (self.folder / job.name).exists():
            return []
        with (self.folder / job.name).open("rb") as file:
            return [score for entry in Journal(file).entries() for score in entry.scores][: job.problem.budget]

    def journal(self, job: Job) -> bytes:
        """Get the job's place ready, and return the intact part of its journal."""
        path = self.folder / job.name
        if job.settings:
            with design_folder(path.parent, job.settings, overwrite=False):
                pass
        with path.open("a+b") as file:
            for _ in Journal(file).replay():
                pass
        return path.read_bytes()

    def record(self, job: Job, progress: Progress) -> None:
        path = self.folder / job.name
        with path.open("ab") as file:
            file.write(progress.journal)
            if time.monotonic() - self._synced.setdefault(job.name, time.monotonic()) > SECONDS_BETWEEN_SYNCS:
                file.flush()
                os.fsync(file.fileno())
                del self._synced[job.name]
        if progress.design:
            progress.design.save(path.parent)


@contextmanager
def study_folder(folder: Path, name: str, overwrite: bool) -> Iterator[None]:
    if not overwrite:
        _check(folder, name)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _LOCK_FILE).open("ab") as file:
        lock(file, "study", folder)
        if not (folder / STUDY_FILE).exists():
            write_record(folder / STUDY_FILE, {"name": name})
        yield


def _check(folder: Path, name: str) -> None:
    if (folder / STUDY_FILE).exists():
        if (other := read_record(folder / STUDY_FILE, "name")["name"]) != name:
            raise InputError(f"{folder} holds the study '{other}'; {_REMEDY}. Its designs are kept, and reused")
        return
    for path in (folder / each for each in (RESULTS_FILE, CONVERGENCE_FILE, REPORT_FILE, FIGURES)):
        if path.exists():
            raise InputError(f"{path} exists, and belongs to no study; {_REMEDY}")
