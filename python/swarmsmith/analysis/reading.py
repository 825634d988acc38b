"""Score tables: a study's, `evaluate`'s, or a researcher's own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable
from unicodedata import normalize

import pandas as pd

from swarmsmith.analysis.added_rows import completed
from swarmsmith.analysis.columns import BULKY, is_of_study
from swarmsmith.analysis.selection import Selection, is_among, wanted_values
from swarmsmith.analysis.slips import controllers_apart, refuse_cut_numbers, refuse_summaries
from swarmsmith.errors import InputError, choose, located
from swarmsmith.storage.csv_reading import NoHeader, column_name, find_header, numbers, read_table, refuse_missing
from swarmsmith.storage.csv_writing import as_written
from swarmsmith.storage.files import PathLike, as_path
from swarmsmith.storage.json_files import read_record

RESULTS_FILE = "results.csv"
CONVERGENCE_FILE = "convergence.csv"
STUDY_FILE = "study.json"
EXPERIMENT_SEPARATOR = " | "
# Columns of a convergence table that are drawn as lines: where the second model takes over, and costs.
MARKS = ("boundary", "individualistic_bound", "collaborative_bound")
MAX_MEGABYTES = 16_000
_WHOLE = re.compile(r"^(-?\d+)\.0$")


@runtime_checkable
class StudyTables(Protocol):
    """What `study` returns."""

    @property
    def folder(self) -> Path: ...
    @property
    def results(self) -> pd.DataFrame: ...
    @property
    def convergence(self) -> pd.DataFrame: ...


Results = PathLike | pd.DataFrame | StudyTables


def stored_split(source: Results) -> list[str]:
    """The `split` of the study whose folder this is."""
    if isinstance(source, pd.DataFrame):
        return []
    path = (source.folder if isinstance(source, StudyTables) else as_path(source)) / STUDY_FILE
    return list(read_record(path).get("split", [])) if path.is_file() else []


def read_scores(source: Results, scores: list[str], only: Selection, in_folder: str = RESULTS_FILE) -> pd.DataFrame:
    """The columns in `scores` as numbers, and every other as categories of text, with "" for empty."""
    if isinstance(source, StudyTables):
        source = source.results if in_folder == RESULTS_FILE else source.convergence
    if isinstance(source, pd.DataFrame):
        origin, table = "the table", source.reset_index(drop=not any(source.index.names)).rename(columns=column_name)
        table.attrs = {}
        if table.columns.has_duplicates or not set(scores) <= set(table.columns):
            name = next(name for name in [*scores, *table.columns] if list(table.columns).count(name) != 1)
            raise InputError(f"the table needs exactly one column '{name}'; score= names the column of scores")
    else:
        path = as_path(source) / in_folder if as_path(source).is_dir() else as_path(source)
        origin, table = str(path), _read(path, scores)
    with located(origin):
        if table.empty:
            raise InputError("it has no scores")
        chosen = _selected(_of_study(table, scores) if is_of_study(table.columns) else _of_own(table, scores), only)
        for name in scores:
            # Side by side, columns of scores may differ in length. A study has measures for some of its rows only.
            may_lack = len(scores) > 1 or (is_of_study(table.columns) and name != "score")
            refuse_missing(chosen[name][table[name].notna()[chosen.index]] if may_lack else chosen[name], table, name)
        if (chosen := chosen.dropna(subset=scores, how="all")).empty:
            raise InputError("it has no scores")
        return chosen


def _of_study(table: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    unused = ("seed",) if _lacks_designs(table) else BULKY
    clean = {name: _texts(table[name]) for name in table.columns if name not in (*scores, *unused)}
    whole = completed(pd.DataFrame(clean | numbers(table, scores)), scores)
    return whole.drop(columns=[name for name in BULKY if name in whole and name not in scores])


def _lacks_designs(table: pd.DataFrame) -> bool:
    """Then its folders and controllers are needed, to tell which design a row is of."""
    return bool(table[["cell", "design"]].isna().to_numpy().any())


def _of_own(table: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    refuse_cut_numbers(table, scores)
    labels = pd.DataFrame({name: _texts(table[name]) for name in table.columns if name not in scores}, table.index)
    values = pd.DataFrame(numbers(table, scores))
    refuse_summaries(labels, values, table)
    whole = labels.join(values)
    return controllers_apart(whole, scores) if {"controller", "seed", "model_version"} <= set(labels) else whole


def _read(path: Path, scores: Sequence[str]) -> pd.DataFrame:
    try:
        header = find_header(path, scores, MAX_MEGABYTES)
    except NoHeader as error:
        raise InputError(f"{error}; --score names another column of scores") from None
    options: dict[str, object] = {"keep_default_na": False, "na_values": [""], "dtype": str}
    if is_of_study(header.names):
        kinds = defaultdict(lambda: "category", score="object" if header.separator == ";" else "float")
        try:
            table = read_table(path, header, **options | {"dtype": kinds, "usecols": lambda name: name not in BULKY})
            if not _lacks_designs(table):
                return table
        except ValueError:
            pass  # it was edited, and the slow way names the line
    return read_table(path, header, **options)


def _texts(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Spellings that differ only in letter case, spaces around them or a ".0" are one value, as first written."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    first: dict[str, str] = {}
    texts = [
        first.setdefault(_WHOLE.sub(r"\1", normalize("NFKC", text).casefold()), text) for text in map(_text, values)
    ]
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
