"""Which columns of a score table tell its boxes apart."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from swarmsmith.analysis.labels import are_numbers
from swarmsmith.analysis.reading import MARKS, is_of_study
from swarmsmith.errors import InputError, Note, choose
from swarmsmith.missions.exploration import MEASURES

_NO_FACTORS = {
    *("score", "goal", "model_version", "design", "controller", "id", "date", "time"),
    *("seed", "run", "trial", "rep", "repeat", "repetition", "replicate", "index", "#", "no", "nr"),
    *("note", "notes", "comment", "comments", "remark", "remarks"),
}
_ALWAYS_FACTORS = ("column", "method", "algorithm", "group", "treatment")
_OF_EVERY_STUDY = {
    *("cell", "experiment", "design_seed", "class", "noise", "simulator", "swarmsmith", "runs", "estimate"),
    *MARKS,
    *MEASURES,
}
_MOST_WORDS = 20


@dataclass(frozen=True)
class Grouping:
    panels: list[str]  # the mission, and then any columns to split by
    factors: list[str]  # along a panel's axis
    conditions: list[str]  # side by side
    unit: list[str]  # the rows that share these are one observation; with none, each row is one


def grouping(table: pd.DataFrame, by: Sequence[str], split: Sequence[str], hue: str | None) -> Grouping:
    def named(names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(choose("column", name, table.columns.drop("score")) for name in names))

    columns, chosen = list(table.columns), named(by)
    conditions = named([hue] if hue else ["noise"] * ("noise" in columns and "noise" not in named(split)))
    conditions = [name for name in conditions if name not in chosen]
    panels = named(["mission"] * ("mission" in columns) + list(split))
    given = Grouping([name for name in panels if name not in (*chosen, *conditions)], chosen, conditions, [])
    if not is_of_study(columns):
        return _of_own_table(table, given)
    found = _of_study(table, given)
    if not found.factors and split:  # nothing else varies, so these are what is compared
        return grouping(table, found.panels[1:], (), hue)
    return found


def _of_study(table: pd.DataFrame, given: Grouping) -> Grouping:
    """Or of several studies' tables, joined: then cell numbers repeat, and further factors come last."""
    taken, columns = {*given.panels, *given.conditions, *given.factors}, list(table.columns)
    later = [name for name in columns[columns.index("cell") :] if name not in _NO_FACTORS | _OF_EVERY_STUDY]
    settings = columns[: columns.index("cell")] + [name for name in later if table[name].nunique() <= _MOST_WORDS]
    assessed = [name for name in ("noise", "simulator") if name in columns]
    distinct = table.drop_duplicates([*settings, "cell", *assessed])
    conditions = given.conditions + [
        n for n in assessed if n not in taken and _varies(distinct, [*settings, "cell"], n)
    ]
    kept = [name for name in [*given.panels, *given.conditions, *given.factors] if name in settings]
    telling = _telling(distinct, kept, [name for name in settings if name not in taken])
    if "design" in given.factors:
        return Grouping(given.panels, [*telling, *given.factors], conditions, [])
    if given.factors and telling:
        _note_pooling(given.factors, telling)
    return Grouping(given.panels, given.factors or telling, conditions, [*settings, "cell", "design", "design_seed"])


def _of_own_table(table: pd.DataFrame, given: Grouping) -> Grouping:
    apart = [*given.panels, *given.conditions]
    taken = {*apart, *given.factors, *_NO_FACTORS, *(MEASURES if "model_version" in table else ())}
    free = [name for name in table.columns if name not in taken and not name.startswith("unnamed:")]
    factors = given.factors or _repeating(table, apart, free)
    unit: list[str] = [name for name in ("design", "controller") if name in table.columns][:1]
    if unit == ["controller"] and not factors:
        factors = unit
    keys = [*apart, *factors]
    _refuse_gaps(table, keys)
    _refuse_gaps(table, unit)
    if not given.factors and (pooled := [name for name in free if name not in keys and _varies(table, keys, name)]):
        _note_pooling(factors, pooled)
    return Grouping(given.panels, factors, given.conditions, [] if set(unit) <= set(keys) else unit)


def _note_pooling(factors: list[str], pooled: list[str]) -> None:
    compared = f"scores are grouped by {', '.join(factors)}, and" if factors else "scores are"
    warnings.warn(f"{compared} pooled over {', '.join(pooled)}; --by names the columns to compare", Note, stacklevel=1)


def _refuse_gaps(table: pd.DataFrame, keys: list[str]) -> None:
    """A setting may be empty for all of a group that lacks it. Merged cells leave it empty for some."""
    for position, name in enumerate(keys):
        if _varies(table.assign(_gap=(gaps := table[name] == "")), keys[:position], "_gap"):
            raise InputError(
                f"line {gaps.idxmax()}: {name} is empty; fill it in on every row, as merged cells do not, "
                "or name the columns to compare with --by"
            )


def _count(table: pd.DataFrame, keys: list[str]) -> int:
    return table.groupby(keys, observed=True).ngroups if keys else 1


def _varies(table: pd.DataFrame, within: list[str], name: str) -> bool:
    return _count(table, [*within, name]) > _count(table, within)


def _telling(cells: pd.DataFrame, panels: list[str], candidates: list[str]) -> list[str]:
    """A setting that only some methods have is left out, unless it tells cells apart."""
    factors = [name for name in candidates if _varies(cells[cells[name] != ""], panels, name)]
    for name in candidates:
        factors += [name] * _varies(cells, [*panels, *factors], name)
    return factors


def _repeating(table: pd.DataFrame, given: list[str], candidates: list[str]) -> list[str]:
    """Words, unless they would leave most boxes a single score, and then numbers, unless they would leave any."""
    factors = [name for name in candidates if name in _ALWAYS_FACTORS and _varies(table, given, name)]
    words = [name for name in candidates if not are_numbers(table[name].cat.categories)]
    for name in dict.fromkeys([*words, *candidates]):
        keys = [*given, *factors]
        sizes = table.groupby([*keys, name], observed=True).size() if name not in keys else pd.Series([0])
        is_remark = table[name].iloc[0] == "" and _varies(table.assign(_gap=table[name] == ""), keys, "_gap")
        repeats = sizes.mean() >= 2 if name in words else sizes.min() >= 2
        if repeats and not is_remark and _varies(table, keys, name):
            factors.append(name)
    few = [name for name in words if 1 < table[name].nunique() <= _MOST_WORDS and "controller" not in table]
    return factors or few[:1]
