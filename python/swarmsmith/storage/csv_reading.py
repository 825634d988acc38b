"""Tables of numbers as people save them: any of three separators, a title above the header, decimal commas."""

import re
import warnings
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from swarmsmith.errors import InputError
from swarmsmith.storage.files import reading

_LINES_TO_FIND_HEADER = 100
_MOST_COLUMNS = 1000
_GROUPED = re.compile(r"[-+]?\d{1,3}([\s,.'\u2019]\d{3})+([,.]\d*)?")
_WORD = re.compile(r"[^\W\d_]{2}")


class NoHeader(InputError):
    """No line names the wanted columns."""


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def column_name(name: object) -> str:
    return str(name).strip(' \t\r\n"').lower()


def find_header(path: Path, columns: Collection[str], megabytes: int) -> Header:
    """The first line that names all the columns. It also gives the separator."""
    with reading(path) as file:
        if path.stat().st_size > megabytes * 2**20:
            raise InputError(f"{path} is larger than the limit of {megabytes:,} MB")
        lines = list(islice(iter(lambda: file.readline(2**20), ""), _LINES_TO_FIND_HEADER))
    for number, line in enumerate(lines, start=1):
        # A lone column is read as if by semicolons, which leaves its decimal commas whole.
        for separator in ";,\t":
            names = [column_name(name) for name in line.split(separator)]
            is_title = len(names) == 1 and any(_WORD.search(later) for later in lines[number:][:2])
            if set(columns) <= set(names) and not is_title:
                return Header(number, separator, names)
    raise NoHeader(
        f"{path}: found no header with the column{'s' * (len(columns) > 1)} {', '.join(columns)}, "
        "separated by commas, semicolons or tabs"
    )


def read_table(path: Path, header: Header, **options: Any) -> pd.DataFrame:
    """Indexed by line number, without the empty rows."""
    if len(header.names) > _MOST_COLUMNS:
        raise InputError(f"{path}: it has more than the limit of {_MOST_COLUMNS:,} columns")
    if twice := [name for name in header.names if name and header.names.count(name) > 1]:
        raise InputError(f"{path}: it needs exactly one column '{twice[0]}'")
    layout: dict[str, Any] = {
        "sep": header.separator,
        "skip_blank_lines": False,
        "skipinitialspace": True,
        "index_col": False,
    }
    with reading(path) as file, warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        for _ in range(header.line - 1):
            file.readline()
        try:
            table: pd.DataFrame = pd.read_csv(file, **layout, **options)
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            cause = "with decimal commas, separate the columns by semicolons"
            raise InputError(f"{path}: its rows do not match its header; {cause}. {str(error).strip()}") from None
    table = table.rename(columns=column_name).set_axis(table.index + header.line + 1).dropna(how="all")
    table.attrs["separator"] = header.separator if len(header.names) > 1 else ","
    return table


def numbers(table: pd.DataFrame, names: Sequence[str]) -> dict[str, "pd.Series[float]"]:
    """These columns, which are of one kind, with NaN for whatever is no finite number."""
    columns = {name: table[name] for name in names}
    texts = {
        name: each.dropna().astype(str).str.strip() for name, each in columns.items() if not is_numeric_dtype(each)
    }
    if texts:
        _refuse_thousands(pd.concat(texts.values()), table.attrs.get("separator", ","))
    for name, text in texts.items():
        plain = text.str.replace(",", ".").str.replace("−", "-")
        columns[name] = pd.to_numeric(plain, errors="coerce").reindex(table.index)
    return {name: column.astype(float).replace([np.inf, -np.inf], np.nan) for name, column in columns.items()}


def _refuse_thousands(text: "pd.Series[str]", separator: str) -> None:
    """Where every use of a mark could group thousands, only the file's own decimal mark is trusted, used throughout."""
    marked = {mark: text[text.str.contains(mark, regex=False)] for mark in ",."}
    # Programs that separate by commas drop the decimals of a whole number, but seldom beside far smaller ones.
    unmarked = text.str.fullmatch(r"[-+]?\d{3,}" if separator == "," else r"[-+]?\d+").any()
    for mark, other in (",.", ".,"):
        is_usual = mark == ("," if separator == ";" else ".") and marked[other].empty and not unmarked
        thousands = rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+"
        if len(marked[mark]) and not is_usual and marked[mark].str.fullmatch(thousands).all():
            raise InputError(
                f"line {marked[mark].index[0]}: the mark in {marked[mark].iloc[0]} may mean thousands or decimals; "
                "save the numbers without thousands separators, and with as many decimals in each"
            )


def refuse_missing(values: "pd.Series[Any]", table: pd.DataFrame, name: str) -> None:
    if (wrong := values.isna()).any():
        given = table[name].loc[wrong.index[wrong]].iloc[0]
        text = "" if pd.isna(given) else str(given)
        hint = "; leave out thousands separators" if _GROUPED.fullmatch(text.strip()) else ""
        raise InputError(f"line {wrong.idxmax()}: {name} is missing or no number: '{text}'{hint}")
