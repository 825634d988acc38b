"""Reading what users wrote, and writing so that nothing of theirs is lost."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from swarmsmith.errors import InputError

PathLike = str | os.PathLike[str]


def as_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise InputError(f"expected a path, not {repr(given)[:60]}")
    return Path(os.path.expanduser(given))  # noqa: PTH111 (it leaves an unknown user's name alone)


@contextmanager
def reading(path: Path) -> Iterator[IO[str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it with the UTF-8 encoding") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path, megabytes: int) -> str:
    with reading(path) as file:
        text = file.read(megabytes * 2**20 + 1)
    if len(text) > megabytes * 2**20:
        raise InputError(f"{path} is larger than the limit of {megabytes} MB")
    return text


def output_path(out: PathLike, overwrite: bool, suffixes: tuple[str, ...] = ()) -> Path:
    """Check `out` before any long work is done for it."""
    path = as_path(out)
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


def output_folder(out: PathLike) -> Path:
    if (folder := as_path(out)).exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out names a folder")
    return folder


def slug(name: str) -> str:
    """A user's name for something, fit to be part of a file's name."""
    return re.sub(r"\W+", "-", name).strip("-")[:40]


def lock(file: IO[bytes], what: str, folder: Path) -> None:
    """Hold the lock until the file is closed, or this process ends in any way."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(f"another {what} is running in {folder}; wait for it, or choose another --out") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path`, whole or not at all."""
    path = path.resolve() if path.is_symlink() else path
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
