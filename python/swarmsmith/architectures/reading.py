"""Controllers from wherever users keep them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeGuard

from swarmsmith.architectures.controller import Controller
from swarmsmith.architectures.machine.parsing import UnknownLibrary, parse_machine
from swarmsmith.architectures.machine.readable import STATE_LABEL, heading_of
from swarmsmith.architectures.machine.strings import as_typed, continues_flags
from swarmsmith.errors import InputError, whole_number
from swarmsmith.libraries import Library, LibraryLike, load_library
from swarmsmith.libraries.library import STRING_LIBRARIES
from swarmsmith.libraries.loading import library_in
from swarmsmith.storage.files import PathLike, as_path, read_text

CONTROLLER_FILE = "controller.fsm"  # in a design's folder


class Designed(Protocol):
    """A finished design."""

    @property
    def controller(self) -> Controller: ...
    @property
    def folder(self) -> Path | None: ...


@dataclass(frozen=True)
class InLibrary:
    """Controllers that are yet to be read, with the library to read them in."""

    source: "Controllers"
    library: Library


Controllers = Controller | Designed | InLibrary | PathLike | Mapping[str, Any] | Iterable["Controllers"]


def parse_controller(text: str | Mapping[str, Any], library: Library | None = None) -> Controller:
    """The one place that tells the architectures' forms apart."""
    return parse_machine(text, library)


def is_controller_text(text: str) -> bool:
    """Rather than the name of a file."""
    is_readable = ":" in text and bool(heading_of(text) or STATE_LABEL.match(text.lstrip()))
    return is_readable or "--nstates" in as_typed(text).lower() or text.lstrip().startswith("{")


def file_of(source: object) -> Path | None:
    """The file that holds these controllers, if one does."""
    if isinstance(source, InLibrary):
        return file_of(source.source)
    place = source.folder if _is_designed(source) else source
    if not isinstance(place, str | os.PathLike) or (isinstance(place, str) and is_controller_text(place)):
        return None
    path = as_path(place)
    return (path / CONTROLLER_FILE if path.is_dir() else path).resolve()


def read_controllers(source: Controllers, library: LibraryLike | None = None) -> list[Controller]:
    """From a file of controllers, a design or its folder, controllers' texts, or a list of these.

    Without `library`, one that is not shipped is looked for beside the file, as a design's folder holds it.
    """
    given = None if library is None else load_library(library)
    controllers = _read(source, given)
    if given and all(controller.library != given for controller in controllers):
        raise InputError(
            f"the library {given.name} would not be used, because the controller names {controllers[0].library.name}. "
            "Change the name in its first line, or in Python call its in_library()"
        )
    return controllers


def read_controller(source: Controllers, index: int | None = None, library: LibraryLike | None = None) -> Controller:
    """The only controller in `source`, or the one at a 0-based position."""
    controllers = read_controllers(source, library)
    if index is None and len(controllers) > 1:
        raise InputError(f"expected one controller, but {file_of(source) or source} holds {len(controllers)}")
    return controllers[0 if index is None else whole_number("--controller", index, 0, len(controllers) - 1)]


def _is_designed(source: object) -> TypeGuard[Designed]:
    """Checking a protocol with isinstance takes longer than a microscopic run."""
    return hasattr(source, "folder") and isinstance(getattr(source, "controller", None), Controller)


def _read(source: Controllers, given: Library | None) -> list[Controller]:
    if isinstance(source, InLibrary):
        return _read(source.source, source.library)
    if _is_designed(source):
        source = source.controller
    if isinstance(source, Controller):
        return [source.in_library(given) if given and given.name == source.library.name else source]
    if isinstance(source, Mapping):
        return [parse_controller(source, given)]
    if isinstance(source, str) and is_controller_text(source):
        controllers = _parse_all(source, "the controller text", given)
    elif isinstance(source, str | os.PathLike):
        path = as_path(source)
        if path.is_dir() and not (path / CONTROLLER_FILE).exists():
            raise InputError(f"{path} has no {CONTROLLER_FILE}; if it is a design's folder, finish that design")
        file = path / CONTROLLER_FILE if path.is_dir() else path
        controllers = _parse_all(read_text(file, megabytes=64), str(file), given, file.parent)
    elif isinstance(source, Iterable):
        controllers = [controller for item in source for controller in _read(item, given)]
    else:
        raise InputError(f"expected controllers or a path, not {source!r}")
    if not controllers:
        raise InputError(f"{source} holds no controller")
    return controllers


def _parse_all(text: str, origin: str, library: Library | None, folder: Path | None = None) -> list[Controller]:
    load_beside = cache(library_in)  # once for the whole file

    def parse(entry: str) -> Controller:
        name = None if library else heading_of(entry)
        if name and name in STRING_LIBRARIES[1:] and (own := folder and load_beside(folder)) and own.name == name:
            return parse_controller(entry, own)  # a user's library that has a shipped one's name
        try:
            return parse_controller(entry, library)
        except UnknownLibrary:
            if library or not (beside := folder and load_beside(folder)):
                raise
            return parse_controller(entry, beside)

    controllers = []
    for number, lines in _entries(text):
        try:
            controllers.append(parse("\n".join(lines)))
        except InputError as error:
            raise type(error)(f"{origin}, line {number}: {error}") from None
    return controllers


def _entries(text: str) -> list[tuple[int, list[str]]]:
    """Each controller's lines, after the number of its first."""
    entries: list[tuple[int, list[str]]] = []
    is_readable, open_braces = False, 0
    for number, line in _logical_lines(text):
        label = STATE_LABEL.match(line) if "--" not in line.partition("#")[0] else None
        # Without a heading, state 0 begins the next controller.
        if open_braces > 0 or (is_readable and label and (int(label[1]) or heading_of(entries[-1][1][-1]))):
            entries[-1][1].append(line)
        elif entries and not is_readable and continues_flags(line.partition("#")[0]):
            entries[-1][1][0] = f"{entries[-1][1][0].partition('#')[0]} {line}"
        else:
            entries.append((number, [line]))
            is_readable = bool(label or heading_of(line))
        if entries[-1][1][0].startswith("{"):
            open_braces += line.count("{") - line.count("}")
    return entries


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with a shell's continuations joined."""
    parts: list[str] = []
    for number, raw in enumerate([*text.splitlines(), ""], start=1):
        line = raw.strip().removeprefix("\ufeff")  # files joined with cat keep their marks
        parts.append(line.removesuffix("\\"))
        if line.endswith("\\") and not line.startswith("#"):
            continue
        whole = " ".join(parts).strip()
        if whole and not whole.startswith("#"):
            yield number - len(parts) + 1, whole
        parts = []
