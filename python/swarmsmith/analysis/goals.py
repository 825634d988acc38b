"""Whether higher or lower scores are better."""

from typing import Any

import pandas as pd

from swarmsmith.errors import InputError
from swarmsmith.missions.exploration import MEASURES

MAXIMISE, MINIMISE = "maximise", "minimise"
UNKNOWN = ""
_WORDS = {
    **dict.fromkeys((MAXIMISE, "maximize", "max", "maximum"), MAXIMISE),
    **dict.fromkeys((MINIMISE, "minimize", "min", "minimum", "cost"), MINIMISE),
}
_THE_MORE_THE_BETTER = ("alive", "reports", "repairs")


def with_goals(table: pd.DataFrame, quantity: str, given: str | None) -> pd.DataFrame:
    """With a goal on every row. `quantity` is the name of the column of scores."""
    wanted = None if given is None else _goal(given, "--goal")
    stated = _stated(table) if "goal" in table else None
    if wanted and stated is not None and quantity == "score" and stated.ne(wanted).any():
        raise InputError(f"--goal {given} contradicts the table's column goal; leave it out")
    if wanted or quantity in _THE_MORE_THE_BETTER:
        return _with(table, wanted or MAXIMISE)
    if stated is not None:
        return table.assign(goal=stated)
    return _with(table, MAXIMISE if quantity == "score" else MINIMISE if quantity in MEASURES else UNKNOWN)


def _with(table: pd.DataFrame, goal: str) -> pd.DataFrame:
    return table.assign(goal=pd.Series(goal, index=table.index, dtype="category"))


def _stated(table: pd.DataFrame) -> "pd.Series[Any]":
    """An empty goal is its mission's. Where a mission states none, it has a score."""
    column = table.goal.cat.remove_unused_categories()
    goals = {word: _goal(word, f"line {column.eq(word).idxmax()}") for word in column.cat.categories if word}
    stated = column.map(goals).astype(pd.CategoricalDtype([MAXIMISE, MINIMISE]))
    if stated.isna().any():
        by_mission = stated.groupby(table.mission.to_numpy() if "mission" in table else [0] * len(table))
        if (unclear := stated.isna() & (by_mission.transform("nunique") > 1)).any():
            raise InputError(f"line {unclear.idxmax()}: goal is empty, and its mission has both; fill it in")
        stated = stated.fillna(by_mission.transform("first")).fillna(MAXIMISE)
    return stated.cat.remove_unused_categories()


def _goal(word: str, place: str) -> str:
    if (goal := _WORDS.get(str(word).strip().lower())) is None:
        raise InputError(f"{place}: unknown goal '{word}'; the goals are {MAXIMISE} and {MINIMISE}")
    return goal
