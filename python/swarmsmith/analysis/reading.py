"""Score tables: a study's, `evaluate`'s, or a researcher's own."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from swarmsmith.analysis.labels import are_numbers
from swarmsmith.errors import InputError, choose
from swarmsmith.files import PathLike, as_path
from swarmsmith.missions.exploration import MEASURES
from swarmsmith.records import read_record
from swarmsmith.selection import Selection, is_among, wanted_values
from swarmsmith.spreadsheets import as_written
from swarmsmith.tables import column_name, find_header, numbers, read_table, refuse_missing

RESULTS_FILE = "results.csv"
CONVERGENCE_FILE = "convergence.csv"
STUDY_FILE = "study.json"
EXPERIMENT_SEPARATOR = " | "
# Columns of a convergence table that are drawn as lines: where the second model takes over, and costs.
MARKS = ("boundary", "individualistic_bound", "collaborative_bound")
MAX_MEGABYTES = 16_000
_TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "average"}
_SUMMARIES = _TOTALS | {"mean", "median", "avg", "sd", "std", "stdev", "min", "max"}
_BULKY = ("controller", "folder", "mission_file", "seed")  # in a study's table, and of no use in analysis

Results = PathLike | pd.DataFrame


def is_of_study(columns: Sequence[str]) -> bool:
    return {"cell", "design", "design_seed"} <= set(columns)


def stored_split(source: Results) -> list[str]:
    """The `split` of the study whose folder this is."""
    if isinstance(source, pd.DataFrame) or not (path := as_path(source) / STUDY_FILE).is_file():
        return []
    return list(read_record(path).get("split", []))


def read_scores(source: Results, scores: Sequence[str], only: Selection, in_folder: str = RESULTS_FILE) -> pd.DataFrame:
    """The columns in `scores` as numbers, and every other as categories of text, with "" for empty."""
    if isinstance(source, pd.DataFrame):
        origin, table = "the table", source.reset_index(drop=not any(source.index.names)).rename(columns=column_name)
        if table.columns.has_duplicates or not set(scores) <= set(table.columns):
            name = next(name for name in [*scores, *table.columns] if list(table.columns).count(name) != 1)
            raise InputError(f"the table needs exactly one column '{name}'; score= names the column of scores")
    else:
        path = as_path(source) / in_folder if as_path(source).is_dir() else as_path(source)
        origin, table = str(path), _read(path, scores)
    try:
        unused = _BULKY if is_of_study(list(table.columns)) else ()
        clean = {name: _texts(table[name]) for name in table.columns if name not in (*scores, *unused)}
        for name in clean if not unused and len(table) else ():
            _refuse_summaries(clean[name])
        chosen = _selected(pd.DataFrame(clean | {name: numbers(table, name) for name in scores}), only)
        for name in scores:
            # Side by side, columns of scores may differ in length. A study has measures for some of its rows only.
            may_lack = len(scores) > 1 or (unused and name != "score")
            refuse_missing(chosen[name][table[name].notna()[chosen.index]] if may_lack else chosen[name], table, name)
        if (chosen := chosen.dropna(subset=list(scores), how="all")).empty:
            raise InputError("it has no scores")
        if not unused and {"controller", "seed", "model_version"} <= clean.keys():
            _refuse_repeats(chosen[[name for name in clean if name not in MEASURES]])
        return chosen
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def _refuse_summaries(column: "pd.Series[Any]") -> None:
    """A word such as "mean" can also name a group, but then it is neither among numbers nor alone among repeats."""
    counts = column.value_counts(sort=False)
    is_summary = counts.index.str.lower().str.rstrip(":").isin(_SUMMARIES)
    others = counts[~is_summary]
    among_numbers = any(others.index != "") and are_numbers(others.index.astype(str))
    for word, count in counts[is_summary].items():
        if among_numbers or (count == 1 and (str(word).lower() in _TOTALS or (others > 1).any())):
            raise InputError(f"line {(column == word).idxmax()} looks like a summary of the other rows; delete it")


def _refuse_repeats(runs: pd.DataFrame) -> None:
    if (repeated := runs.duplicated()).any():
        raise InputError(
            f"line {repeated.idxmax()} repeats a controller's seed, as joined tables of evaluate do; "
            "add a column that tells them apart"
        )


def _read(path: Path, scores: Sequence[str]) -> pd.DataFrame:
    try:
        header = find_header(path, scores, MAX_MEGABYTES)
    except InputError as error:
        hint = "; --score names another column of scores" if "no header" in str(error) else ""
        raise InputError(f"{error}{hint}") from None
    options: dict[str, object] = {"keep_default_na": False, "na_values": [""], "dtype": str}
    if is_of_study(header.names):
        kinds = defaultdict(lambda: "category", score="object" if header.separator == ";" else "float")
        try:
            return read_table(path, header, **options | {"dtype": kinds, "usecols": lambda name: name not in _BULKY})
        except ValueError:
            pass  # it was edited, and the slow way names the line
    return read_table(path, header, **options)


def _texts(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Spellings that differ only in letter case or in spaces around them are one value, as first written."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    first: dict[str, str] = {}
    texts = [first.setdefault(normalize("NFKC", text).casefold(), text) for text in map(_text, values)]
    merged, categories = pd.factorize(pd.Index(texts, dtype=object))
    return pd.Series(pd.Categorical.from_codes(merged[codes], categories), index=column.index)


def _text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else as_written(str(value).strip())


def _selected(table: pd.DataFrame, only: Selection) -> pd.DataFrame:
    for key, wanted in wanted_values(only).items():
        column = table[choose("column", key, table.columns)]
        values = list(column.unique())
        parts = {value: str(value).split(EXPERIMENT_SEPARATOR) for value in values}
        table = table[column.isin([value for value in values if any(is_among(p, wanted) for p in parts[value])])]
        if table.empty:
            there = ", ".join(list(dict.fromkeys(part for each in parts.values() for part in each))[:12])
            raise InputError(f"--only: no row has {key} = {', '.join(wanted)}; there are: {there}")
    return table
