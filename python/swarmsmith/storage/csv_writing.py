"""Writing CSV in which no text can be taken for a spreadsheet formula, and reading that text back."""

import re
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from swarmsmith.storage.files import replacing

if TYPE_CHECKING:
    import pandas as pd

TABLE_FORMATS = (".csv", ".tsv")
# Where a cell can begin, whichever separator a spreadsheet assumes.
_FORMULA = re.compile(r"(^|[;\t\n])(?=\s*[-+=@])")
_GUARDED = re.compile(r"(^|[;\t\n])'(?=\s*[-+=@])")


def write_table(path: Path, table: "pd.DataFrame") -> None:
    texts = table.select_dtypes(exclude=["number", "bool"]).astype("category")
    guarded = {str(name): column.map(_as_text, na_action="ignore") for name, column in texts.items()}
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    with replacing(path) as temporary:
        table.assign(**guarded).rename(columns=_as_text).to_csv(temporary, index=False, sep=separator)


def _as_text(value: object) -> object:
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value


def read_written(source: Path | IO[str], **options: Any) -> "pd.DataFrame":
    """A table that Swarmsmith or a robot wrote. Raises ValueError if it is damaged."""
    import pandas as pd

    try:
        table: pd.DataFrame = pd.read_csv(source, keep_default_na=False, na_values=[""], **options)
    except OverflowError as error:
        raise ValueError(error) from None
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map({value: as_written(str(value)) for value in table[name].dropna().unique()})
    return table


def as_written(text: str) -> str:
    """A field of one of our tables, without its guard against spreadsheets."""
    return _GUARDED.sub(r"\1", text)
