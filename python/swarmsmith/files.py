"""Reading what users wrote, and writing so that nothing of theirs is lost."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from swarmsmith.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]


def read_text(path: Path, megabytes: int) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(megabytes * 2**20 + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it with the UTF-8 encoding") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > megabytes * 2**20:
        raise InputError(f"{path} is larger than the limit of {megabytes} MB")
    return text


def output_path(out: PathLike, overwrite: bool, suffixes: tuple[str, ...] = ()) -> Path:
    """Check `out` before any long work is done for it."""
    path = Path(out)
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"cannot tell the format of {path}; end its name in {', '.join(suffixes)}")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file; name a file to write")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; choose another --out, or add --overwrite")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write in {path.parent}; choose another --out")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path`, whole or not at all."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        with temporary.open("rb") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_table(path: Path, table: "pd.DataFrame") -> None:
    """Write CSV in which no text can be taken for a spreadsheet formula."""
    guarded = {
        name: column.replace(r"^(\s*[-+=@])", r"'\1", regex=True)
        for name, column in table.select_dtypes(exclude=["number", "bool"]).items()
    }
    with replacing(path) as temporary:
        table.assign(**{str(name): column for name, column in guarded.items()}).to_csv(temporary, index=False)
