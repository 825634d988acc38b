"""Controllers from wherever users keep them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from swarmsmith.errors import InputError, whole_number
from swarmsmith.machines.machine import Machine
from swarmsmith.machines.parsing import as_typed, continues_flags, parse_machine
from swarmsmith.machines.readable import STATE_LABEL, is_readable
from swarmsmith.storage.files import PathLike, as_path, read_text

CONTROLLER_FILE = "controller.fsm"  # in a design's folder


@runtime_checkable
class Designed(Protocol):
    """A finished design."""

    @property
    def controller(self) -> Machine: ...
    @property
    def folder(self) -> Path | None: ...


Controllers = Machine | Designed | PathLike | Iterable["Controllers"]


def is_controller_text(text: str) -> bool:
    """Rather than the name of a file."""
    return "--nstates" in as_typed(text).lower() or (":" in text and any(map(is_readable, text.splitlines())))


def file_of(source: object) -> Path | None:
    """The file that holds these controllers, if one does."""
    place = source.folder if isinstance(source, Designed) else source
    if not isinstance(place, str | os.PathLike) or (isinstance(place, str) and is_controller_text(place)):
        return None
    path = as_path(place)
    return (path / CONTROLLER_FILE if path.is_dir() else path).resolve()


def read_machines(source: Controllers) -> list[Machine]:
    """From a file with one controller per line, a design or its folder, controller strings, or a list of these."""
    if isinstance(source, Machine):
        return [source]
    if isinstance(source, Designed) and isinstance(source.controller, Machine):
        return [source.controller]
    if isinstance(source, str) and is_controller_text(source):
        machines = _parse_lines(source, "the controller text")
    elif isinstance(source, str | os.PathLike):
        path = as_path(source)
        if path.is_dir() and not (path / CONTROLLER_FILE).exists():
            raise InputError(f"{path} has no {CONTROLLER_FILE}; if it is a design's folder, finish that design")
        file = path / CONTROLLER_FILE if path.is_dir() else path
        machines = _parse_lines(read_text(file, megabytes=64), str(file))
    elif isinstance(source, Iterable):
        machines = [machine for item in source for machine in read_machines(item)]
    else:
        raise InputError(f"expected controllers or a path, not {source!r}")
    if not machines:
        raise InputError(f"{source} holds no controller")
    return machines


def read_machine(source: Controllers, index: int | None = None) -> Machine:
    """The only controller in `source`, or the one at a 0-based position."""
    machines = read_machines(source)
    if index is None and len(machines) > 1:
        raise InputError(f"expected one controller, but {source} holds {len(machines)}")
    return machines[0 if index is None else whole_number("--controller", index, 0, len(machines) - 1)]


def _parse_lines(text: str, origin: str) -> list[Machine]:
    entries: list[tuple[int, list[str]]] = []
    for number, line in _logical_lines(text):
        if entries and STATE_LABEL.match(line) and is_readable(entries[-1][1][0]) and "--" not in line:
            entries[-1][1].append(line)
        elif entries and not is_readable(entries[-1][1][0]) and continues_flags(line.partition("#")[0]):
            entries[-1][1][0] = f"{entries[-1][1][0].partition('#')[0]} {line}"
        else:
            entries.append((number, [line]))
    machines = []
    for number, lines in entries:
        try:
            machines.append(parse_machine("\n".join(lines)))
        except InputError as error:
            raise InputError(f"{origin}, line {number}: {error}") from None
    return machines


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
