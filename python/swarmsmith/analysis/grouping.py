"""Which columns of a score table tell its boxes apart, and what the boxes are called."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from swarmsmith.analysis.reading import is_of_study
from swarmsmith.errors import choose

_NO_FACTORS = {
    *("score", "goal", "model_version", "design", "controller"),
    *("seed", "run", "trial", "repetition", "replicate", "index", "id", "date", "time", "note", "notes", "comment"),
}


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
    ours = is_of_study(columns)
    panels = [name for name in named(["mission"] * ("mission" in columns) + list(split)) if name not in chosen]
    conditions = [name for name in named([hue] if hue else ["noise"] * ("noise" in columns)) if name not in chosen]
    panels = [name for name in panels if name not in conditions]
    taken = {*panels, *conditions, *chosen}
    if ours:
        for name in {"simulator", "noise"}.intersection(columns) - taken:
            conditions += [name] * _varies(table, ["cell"], name)
        cells = table.drop_duplicates("cell")
        free = [name for name in columns[: columns.index("cell")] if name not in taken]
        factors = chosen or _telling(cells, panels, free)
        if not factors and split:  # nothing else varies, so these are what is compared
            return grouping(table, panels[1:], (), hue)
        return Grouping(panels, factors, conditions, [] if "design" in chosen else ["cell", "design"])

    free = [name for name in columns if name not in taken | _NO_FACTORS and not name.startswith("unnamed:")]
    factors = chosen or _repeating(table, [*panels, *conditions], free)
    unit: list[str] = [name for name in ("design", "controller") if name in columns][:1]
    if unit == ["controller"] and not factors:
        factors = unit
    return Grouping(panels, factors, conditions, [] if set(unit) <= {*factors, *panels, *conditions} else unit)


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
    """Words before numbers, and none that would leave most boxes a single score."""
    factors: list[str] = []
    for name in sorted(candidates, key=lambda name: _are_numbers(table[name].cat.categories)):
        keys = [*given, *factors]
        is_first_word = not factors and not _are_numbers(table[name].cat.categories) and table[name].nunique() <= 20
        if _varies(table, keys, name) and (is_first_word or 2 * _count(table, [*keys, name]) <= len(table)):
            factors.append(name)
    return factors


def _are_numbers(values: "pd.Index[str]") -> bool:
    return bool(pd.to_numeric(pd.Series(values[values != ""]), errors="coerce").notna().all())


def labels(table: pd.DataFrame, names: list[str], separator: str, with_names: bool = False) -> "pd.Categorical[str]":
    """One label for each row, from its values. They are ordered: numbers by size, and words as they first appear."""
    if not names:
        return pd.Categorical.from_codes([0] * len(table), pd.Index([""]))
    codes = table.groupby(names, observed=True, sort=False).ngroup().to_numpy()
    distinct = table[names].drop_duplicates().astype(object).reset_index(drop=True)
    numeric = {name for name in names if _are_numbers(pd.Index(distinct[name].unique()))}

    def rank(column: "pd.Series[str]") -> "pd.Series[float]":
        return pd.to_numeric(column, errors="coerce") if column.name in numeric else pd.Series(column.factorize()[0])

    def text(name: str, value: str) -> str:
        whole = value.removesuffix(".0")
        shown = f"{int(whole):,}" if name in numeric and whole.isascii() and whole.isdigit() else value or "–"
        return f"{name.replace('_', ' ')} {shown}" if with_names else shown

    texts = pd.Index([separator.join(map(text, names, row)) for row in distinct.itertuples(index=False)])
    order = distinct.sort_values(names, key=rank).index
    return pd.Categorical(texts[codes], categories=texts[order].unique())
