"""Writing a study's tables and report, and opening them again."""

import hashlib
import warnings
from itertools import count
from pathlib import Path

import pandas as pd

from swarmsmith.analysis.reading import CONVERGENCE_FILE, RESULTS_FILE, STUDY_FILE
from swarmsmith.errors import InputError, Note
from swarmsmith.missions.loading import mission_toml
from swarmsmith.storage.csv_writing import read_written, write_table
from swarmsmith.storage.files import PathLike, as_path, reading, write_text
from swarmsmith.storage.json_files import read_record, write_record
from swarmsmith.studies.outcome import Study
from swarmsmith.studies.plan import Plan
from swarmsmith.studies.store import FIGURES, MISSIONS, REPORT_FILE
from swarmsmith.studies.tidy import column_of, mission_file

_STORED = ("name", "outline", "designs", "planned", "failures")


def save_study(study: Study, plan: Plan) -> None:
    from swarmsmith.reports.study_page import StudyPage

    (study.folder / MISSIONS).mkdir(exist_ok=True)
    for name, mission in {mission_file(cell): cell.mission for cell in plan.cells}.items():
        if not (study.folder / name).exists():
            write_text(study.folder / name, mission_toml(mission, mission))
    _keep_edited_results(study.folder)
    write_table(study.folder / RESULTS_FILE, study.results)
    write_table(study.folder / CONVERGENCE_FILE, study.convergence)
    split = list(map(column_of, plan.split))
    record = {name: getattr(study, name) for name in _STORED}
    write_record(
        study.folder / STUDY_FILE, record | {"split": split, "results": _checksum(study.folder / RESULTS_FILE)}
    )

    numbers = {cell: number for number, cell in enumerate(plan.cells)}
    experiments = {name: [numbers[cell] for cell in cells] for name, cells in plan.experiments.items()}
    remarks = [plan.file.description, f"{study.designs:,} of {study.planned:,} designs are done."]
    page = StudyPage(
        study.name,
        remarks,
        study.problems(),
        study.results,
        study.convergence,
        experiments,
        split,
        [cell.space.library for cell in plan.cells],
    )
    write_text(study.folder / REPORT_FILE, page.html(study.folder / FIGURES))


def _keep_edited_results(folder: Path) -> None:
    """Researchers add their robots' runs to that table, and may have no other copy."""
    results, record = folder / RESULTS_FILE, folder / STUDY_FILE
    if not results.exists():
        return
    written = read_record(record).get("results")  # the first release kept none, but wrote its record last
    if written != _checksum(results) if written else results.stat().st_mtime > record.stat().st_mtime:
        copy = next(path for n in count(1) if not (path := folder / f"results-edited-{n}.csv").exists())
        results.rename(copy)
        warnings.warn(f"{results} had been edited, and is kept as {copy}", Note, stacklevel=4)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def load_study(folder: PathLike) -> Study:
    """As its folder was when `study` last came to its end."""
    folder = as_path(folder)
    results, convergence = (_load_table(folder / name) for name in (RESULTS_FILE, CONVERGENCE_FILE))
    record = read_record(folder / STUDY_FILE, *_STORED)
    stored = {name: record[name] for name in _STORED}
    return Study(**stored, folder=folder, results=results, convergence=convergence)


def _load_table(path: Path) -> pd.DataFrame:
    texts = dict.fromkeys(("mission", "method", "experiment", "noise", "design_noise", "library", "swarmsmith"), "str")
    with reading(path) as file:
        try:
            return read_written(file, dtype=texts)
        except ValueError:
            raise InputError(f"{path} is damaged; the study's command writes it again") from None
