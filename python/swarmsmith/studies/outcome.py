"""What a study comes to, in memory and in its folder."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from swarmsmith.analysis.reading import CONVERGENCE_FILE, RESULTS_FILE, STUDY_FILE
from swarmsmith.errors import InputError
from swarmsmith.files import PathLike, as_path, as_written, reading, write_table, write_text
from swarmsmith.formatting import format_score
from swarmsmith.missions.loading import mission_toml
from swarmsmith.records import read_record, write_record
from swarmsmith.studies.ledger import Ledger
from swarmsmith.studies.plan import Plan
from swarmsmith.studies.store import FIGURES, MISSIONS, REPORT_FILE
from swarmsmith.studies.tidy import Tables, column_of, mission_file
from swarmsmith.studies.trials import Trial

_STORED = ("name", "outline", "designs", "planned", "failures")


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    outline: str  # the size of what was asked for, and the time that it was expected to take
    designs: int  # that are done
    planned: int  # designs in the whole study
    failures: dict[str, str]  # the reason, by the journal of the design or assessment
    folder: Path
    results: pd.DataFrame = field(repr=False)  # a row for each assessment run
    convergence: pd.DataFrame = field(repr=False)

    def __str__(self) -> str:
        lines = [f"{self.designs:,} of {self.planned:,} designs are done."]
        if len(self.results):
            lines[:0] = ["Medians over designs:", self._medians().to_string(na_rep="", float_format=format_score), ""]
        return "\n".join(lines + self.problems())

    def problems(self) -> list[str]:
        return [f"Failed: {name}: {reason}" for name, reason in self.failures.items()]

    def _medians(self) -> pd.DataFrame:
        table = self.results
        cells = table.drop_duplicates("cell").set_index("cell").iloc[:, : list(table.columns).index("cell")]
        varying = [name for name in cells if name in ("mission", "method") or cells[name].nunique() > 1]
        conditions = ["noise", "simulator"][: 1 + (table.groupby("cell").simulator.nunique().max() > 1)]
        means = table.groupby(["cell", *conditions, "design"], sort=False).score.mean()
        medians = means.groupby(["cell", *conditions], sort=False).median().reset_index()
        wide = medians.assign(heading=medians[conditions].agg(", ".join, axis=1))
        wide = wide.pivot(index="cell", columns="heading", values="score")[wide.heading.unique()]
        levels = cells[varying].astype(object).fillna("").replace(r"^(.{29}).{2,}$", r"\1…", regex=True)
        return levels.join(wide).rename_axis(None)

    def save(self, plan: Plan) -> None:
        from swarmsmith.reports.study_page import StudyPage

        (self.folder / MISSIONS).mkdir(exist_ok=True)
        for name, mission in {mission_file(cell): cell.mission for cell in plan.cells}.items():
            if not mission.scorer and not (self.folder / name).exists():
                write_text(self.folder / name, mission_toml(mission, mission))
        write_table(self.folder / RESULTS_FILE, self.results)
        write_table(self.folder / CONVERGENCE_FILE, self.convergence)
        split = list(map(column_of, plan.split))
        write_record(self.folder / STUDY_FILE, {name: getattr(self, name) for name in _STORED} | {"split": split})

        numbers = {cell: number for number, cell in enumerate(plan.cells)}
        experiments = {name: [numbers[cell] for cell in cells] for name, cells in plan.experiments.items()}
        remarks = [plan.file.description, f"{self.designs:,} of {self.planned:,} designs are done."]
        page = StudyPage(self.name, remarks, self.problems(), self.results, self.convergence, experiments, split)
        write_text(self.folder / REPORT_FILE, page.html(self.folder / FIGURES))


def gather(plan: Plan, trials: list[Trial], ledger: Ledger, outline: str) -> Study:
    tables, counts = Tables(plan, trials, ledger), (len(ledger.designed), len(trials))
    folder = ledger.store.folder
    return Study(plan.file.name, outline, *counts, ledger.failures, folder, tables.results(), tables.convergence())


def load_study(folder: PathLike) -> Study:
    """As its folder was when `study` last came to its end."""
    folder = as_path(folder)
    results, convergence = (_load_table(folder / name) for name in (RESULTS_FILE, CONVERGENCE_FILE))
    record = read_record(folder / STUDY_FILE, *_STORED)
    stored = {name: record[name] for name in _STORED}
    return Study(**stored, folder=folder, results=results, convergence=convergence)


def _load_table(path: Path) -> pd.DataFrame:
    texts = dict.fromkeys(("mission", "method", "experiment", "noise", "design_noise", "swarmsmith"), "str")
    with reading(path) as file:
        try:
            table = pd.read_csv(file, keep_default_na=False, na_values=[""], dtype=texts)
        except (pd.errors.EmptyDataError, pd.errors.ParserError):
            raise InputError(f"{path} is damaged; the study's command writes it again") from None
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map({value: as_written(str(value)) for value in table[name].dropna().unique()})
    return table
