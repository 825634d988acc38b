"""A study's folder. Only the process that holds its lock writes there, whoever does the work."""

import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from swarmsmith.analysis.reading import CONVERGENCE_FILE, RESULTS_FILE, STUDY_FILE
from swarmsmith.designs.folder import design_folder
from swarmsmith.designs.journal import SECONDS_BETWEEN_SYNCS, Entry, Journal
from swarmsmith.designs.settings import Settings
from swarmsmith.designs.upgrading import first_format_settings
from swarmsmith.errors import InputError
from swarmsmith.storage.files import lock
from swarmsmith.storage.identity import digest
from swarmsmith.storage.json_files import read_record, write_record
from swarmsmith.studies.jobs import Job, Progress

REPORT_FILE = "report.html"
DESIGNS, FIGURES, MISSIONS, OUTDATED = "designs", "figures", "missions", "outdated"
_LOCK_FILE = "study.lock"
_REMEDY = "choose another --out, or add --overwrite to replace its tables, figures and report"


class Store:
    def __init__(self, folder: Path, read_only: bool = False) -> None:
        self.folder, self._read_only = folder, read_only
        self._ignored: set[str] = set()  # what would have been set aside, were it not read only
        self._synced: dict[str, float] = {}

    def scores(self, job: Job) -> list[float]:
        """Those in the job's journal."""
        return [score for entry in self.entries(job) for score in entry.scores][: job.problem.budget]

    def entries(self, job: Job) -> Iterator[Entry]:
        return Journal(io.BytesIO(self.stored_journal(job))).entries()

    def stored_journal(self, job: Job) -> bytes:
        path = self.folder / job.name
        return path.read_bytes() if path.exists() and job.name not in self._ignored else b""

    def set_aside(self, job: Job) -> None:
        """A design's whole folder, or an assessment's journal."""
        if self._read_only:
            self._ignored.add(job.name)
            return
        journal = self.folder / job.name
        names = chain([journal.parent.name], (f"{journal.parent.name}-{number}" for number in count(2)))
        places = (self.folder / OUTDATED / name / ("" if job.settings else journal.name) for name in names)
        place = next(place for place in places if not place.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        (journal.parent if job.settings else journal).rename(place)

    def journal(self, job: Job) -> bytes:
        """Get the job's place ready, and return the intact part of its journal."""
        path = self.folder / job.name
        if job.settings:
            with design_folder(path.parent, job.settings, job.problem.space.library, overwrite=False):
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


def first_format_cells(folder: Path) -> list[Settings]:
    """The settings of the cells that have designs of format 1 there, the latest first."""
    designs = [design for part in (DESIGNS, OUTDATED) for design in (folder / part).glob("*/")]
    stored = first_format_settings(sorted(designs, key=lambda design: -design.stat().st_mtime))
    return list({digest(cell): cell for cell in (settings | {"seed": 0} for settings in stored.values())}.values())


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
