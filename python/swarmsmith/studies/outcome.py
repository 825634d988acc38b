"""What a study comes to."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from swarmsmith.display.scores import format_score
from swarmsmith.studies.ledger import Ledger
from swarmsmith.studies.plan import Plan
from swarmsmith.studies.tidy import Tables
from swarmsmith.studies.trials import Trial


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


def gather(plan: Plan, trials: list[Trial], ledger: Ledger, outline: str) -> Study:
    tables, counts = Tables(plan, trials, ledger), (len(ledger.designed), len(trials))
    folder = ledger.store.folder
    return Study(plan.file.name, outline, *counts, ledger.failures, folder, tables.results(), tables.convergence())
