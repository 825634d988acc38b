"""Scores reduced to independent observations: one mean for each design."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from swarmsmith.analysis.goals import MAXIMISE, MINIMISE, UNKNOWN, with_goals
from swarmsmith.analysis.grouping import grouping
from swarmsmith.analysis.labels import labels
from swarmsmith.analysis.reading import MARKS, RESULTS_FILE, Results, read_scores, stored_split
from swarmsmith.analysis.selection import Selection
from swarmsmith.errors import InputError
from swarmsmith.storage.csv_reading import column_name
from swarmsmith.storage.toml_files import listed

MAX_GROUPS = 200  # in a panel
MAX_PANELS = 64
MAX_CONDITIONS = 400
SEPARATOR = " / "
KEYS = ["mission", "part", "condition", "group"]
_SIGNS = {MAXIMISE: 1, MINIMISE: -1, UNKNOWN: 0}

Names = str | Sequence[str]


@dataclass(frozen=True)
class Observations:
    # Columns: mission and part, which make a panel; group; condition; unit; design, its label if it has one; score;
    # sign, which is -1 for a cost, and 0 where nobody has said which is better.
    table: pd.DataFrame
    axis: str  # what the groups differ in
    of_designs: bool  # or else of single runs
    quantity: str  # what was measured, unless it is the mission's score or cost


def observe(
    results: Results,
    *,
    by: Names = (),
    split: Names = (),
    hue: str | None = None,
    score: Names = "score",
    only: Selection = None,
    design: str | None = None,
    goal: str | None = None,
    along: str | None = None,
    in_folder: str = RESULTS_FILE,
) -> Observations:
    """`along` names a column of numbers, which then makes separate observations and is kept as `x`."""
    scores = [column_name(name) for name in listed(score)] or ["score"]
    table = _stacked(read_scores(results, scores, only, in_folder), scores, listed(score))
    if along and along not in table:
        raise InputError(f"the table has no column '{along}'; give a study's folder, or its {in_folder}")
    quantity = scores[0] if len(scores) == 1 else "score"
    table = with_goals(table, quantity, goal)
    split = listed(split) or stored_split(results)
    plan = grouping(table.drop(columns=[along] if along else []), listed(by), split, hue, design)
    kept = list(dict.fromkeys([*plan.panels, *plan.factors, *plan.conditions, *filter(None, [along])]))
    kept += ["goal"] * ("goal" not in kept)
    marks = [name for name in MARKS if along and name in table]
    kept += marks
    if plan.unit:
        keys = list(dict.fromkeys([*kept, *plan.unit]))
        table = table.groupby(keys, observed=True, sort=False).score.mean().reset_index()

    missions = [name for name in plan.panels if name == "mission"]
    label = "design" if "design" in plan.unit else plan.unit[0] if design and plan.unit else None
    observations = pd.DataFrame(
        {
            "mission": labels(table, missions, ""),
            "part": labels(table, plan.panels[len(missions) :], ", ", with_names=True),
            "condition": labels(table, plan.conditions, ", "),
            "group": labels(table, plan.factors, SEPARATOR),
            "unit": table.groupby(plan.unit, observed=True).ngroup().to_numpy() if plan.unit else range(len(table)),
            "design": table[label].to_numpy() if label else "",
            "score": table.score.to_numpy(),
            "sign": table.goal.map(_SIGNS).to_numpy(float),
            **({"x": _numeric(table[along])} if along else {}),
            **{name: _numeric(table[name]) for name in marks},
        }
    )
    _refuse_too_many(observations)
    axis = SEPARATOR.join(name.replace("_", " ") for name in plan.factors)
    return Observations(observations, axis, bool(plan.unit), "" if quantity in ("score", "estimate") else quantity)


def _numeric(column: "pd.Series[Any]") -> ArrayLike:
    return pd.to_numeric(column.astype(object), errors="coerce").to_numpy()


def _stacked(table: pd.DataFrame, scores: list[str], as_given: Sequence[str]) -> pd.DataFrame:
    """Several columns of scores become one, and their names a factor."""
    if len(scores) == 1:
        return table.drop(columns=["score"] * (scores != ["score"] and "score" in table)).rename(
            columns={scores[0]: "score"}
        )
    parts = [table.drop(columns=scores).assign(column=n, score=table[c]) for n, c in zip(as_given, scores, strict=True)]
    return pd.concat(parts).dropna(subset="score").astype({"column": "category"})


def _refuse_too_many(table: pd.DataFrame) -> None:
    panels = table.groupby(["mission", "part"], observed=True)
    for what, count, limit in (
        ("panels", panels.ngroups, MAX_PANELS),
        ("groups in a panel", panels.group.nunique().max(), MAX_GROUPS),
        ("conditions", table.condition.nunique(), MAX_CONDITIONS),
    ):
        if count > limit:
            raise InputError(f"that makes {count:,} {what}, more than the limit of {limit}; choose with --by or --only")
