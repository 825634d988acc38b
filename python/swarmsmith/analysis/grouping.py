"""Which columns of a score table tell its boxes apart."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from swarmsmith.analysis.columns import COUNTERS, PROVENANCE, REMARKS, is_of_study, is_unnamed
from swarmsmith.analysis.labels import are_numbers
from swarmsmith.analysis.reading import MARKS
from swarmsmith.errors import InputError, Note, choose
from swarmsmith.missions.exploration import MEASURES

_NO_FACTORS = {"score", "design", "controller", "date", "time", *COUNTERS, *REMARKS, *PROVENANCE}
_LIKE_A_DESIGN = re.compile(r"design|controller|fsm|seed|^repl|^repet|^runs?\b|^instance|[_ -]id$")
_NO_DESIGN = "none"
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


def grouping(
    table: pd.DataFrame, by: Sequence[str], split: Sequence[str], hue: str | None, design: str | None = None
) -> Grouping:
    def named(names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(choose("column", name, table.columns.drop("score")) for name in names))

    columns, chosen = list(table.columns), named(by)
    conditions = named([hue] if hue else ["noise"] * ("noise" in columns and "noise" not in named(split)))
    conditions = [name for name in conditions if name not in chosen]
    panels = named(["mission"] * ("mission" in columns) + list(split))
    panels = [name for name in panels if name not in (*chosen, *conditions)]
    # A score and a cost, or the scores of two functions, have no common scale.
    for name in [name for name in ("goal", "python_objective") if name in columns and _varies(table, panels, name)]:
        if name == "goal" and name in (*chosen, *conditions):
            raise InputError("scores and costs cannot share a panel; give goal to --split")
        panels += [name] * (name not in (*chosen, *conditions))
    given = Grouping(panels, chosen, conditions, [])
    if not is_of_study(columns):
        return _of_own_table(table, given, design)
    if design:
        raise InputError("--design is for tables of your own; a study's says which design each row is of")
    found = _of_study(table, given)
    comparable = [name for name in found.panels[1:] if name in named(split) and name != "goal"]
    if not found.factors and comparable:  # nothing else varies, so these are what is compared
        return grouping(table, comparable, (), hue)
    return found


def _of_study(table: pd.DataFrame, given: Grouping) -> Grouping:
    """Or of several studies' tables, joined: then cell numbers repeat, and further factors come last."""
    taken, columns = {*given.panels, *given.conditions, *given.factors}, list(table.columns)
    later = [name for name in columns[columns.index("cell") :] if name not in _NO_FACTORS | _OF_EVERY_STUDY]
    settings = columns[: columns.index("cell")] + [name for name in later if table[name].nunique() <= _MOST_WORDS]
    assessed = [name for name in ("noise", "simulator") if name in columns]
    distinct = table.drop_duplicates([*settings, "cell", *assessed])
    conditions = list(given.conditions)
    for name in assessed:  # the simulator only where the noise does not already tell runs apart
        conditions += [name] * (name not in taken and _varies(distinct, [*settings, "cell", *conditions], name))
    kept = [name for name in [*given.panels, *given.conditions, *given.factors] if name in settings]
    telling = _telling(distinct, kept, [name for name in settings if name not in taken])
    if "design" in given.factors:
        return Grouping(given.panels, [*telling, *given.factors], conditions, [])
    if given.factors and telling:
        _note_pooling(given.factors, telling)
    return Grouping(given.panels, given.factors or telling, conditions, [*settings, "cell", "design", "design_seed"])


def _of_own_table(table: pd.DataFrame, given: Grouping, design: str | None) -> Grouping:
    if design is None:
        unit = [name for name in ("design", "controller") if name in table.columns][:1]
    else:
        unit = [
            name for name in [choose("column", design, [*table.columns.drop("score"), _NO_DESIGN])] if name in table
        ]
    apart = [*given.panels, *given.conditions]
    taken = {*apart, *given.factors, *unit, *_NO_FACTORS, *(MEASURES if "model_version" in table else ())}
    free = [name for name in table.columns if name not in taken and not is_unnamed(name)]
    counters = [name for name in table.columns if name in COUNTERS or (name in free and _counts_designs(table, name))]
    factors = given.factors or _repeating(table, apart, [name for name in free if name not in counters])
    if unit == ["controller"] and not factors:
        factors = unit
    keys = [*apart, *factors]
    _refuse_gaps(table, keys)
    _refuse_gaps(table, unit)
    pooled = [name for name in free if name not in (*keys, *counters) and _varies(table, keys, name)]
    if not unit and design is None:
        _refuse_hidden_designs(table, keys, pooled, [name for name in counters if name not in keys])
    if pooled and not given.factors:
        _note_pooling(factors, pooled)
    return Grouping(given.panels, factors, given.conditions, [] if set(unit) <= set(keys) else unit)


def _counts_designs(table: pd.DataFrame, name: str) -> bool:
    """By its name, as design_id does, and its numbers."""
    return bool(_LIKE_A_DESIGN.search(name)) and are_numbers(table[name].cat.categories)


def _refuse_hidden_designs(table: pd.DataFrame, keys: list[str], pooled: list[str], counters: list[str]) -> None:
    """Where a box has several rows of one repetition or seed, they are not independent, and only the user knows how."""
    settings = [name for name in pooled if not _LIKE_A_DESIGN.search(name) and table.duplicated([*keys, name]).any()]
    settings = [name for name in settings if not _is_numbering(table[name])]
    candidates = [*counters, *(name for name in pooled if name not in settings)]
    for name in [name for name in candidates if name in counters or _LIKE_A_DESIGN.search(name)]:
        filled = table[table[name] != ""]
        if _varies(filled, keys, name) and (repeated := filled.duplicated([*keys, *settings, name])).any():
            raise InputError(
                f"line {repeated.idxmax()} has the same {name} as another row of its group, so they may be runs of one "
                f"design. Which column names the design? Give --design with one of {', '.join(candidates)}, "
                f"or --design {_NO_DESIGN} if every row is a design of its own"
            )


def _is_numbering(column: "pd.Series[str]") -> bool:
    values = set(column.cat.categories)
    return any(values == set(map(str, range(first, first + len(values)))) for first in (0, 1))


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
    """A setting that only some methods have is left out, as is a method's version, unless it tells cells apart."""
    own = [name for name in candidates if name != "method_version"]
    factors = [name for name in own if _varies(cells[cells[name] != ""], panels, name)]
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
