"""The logs that the Pi-puck's program keeps."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from swarmsmith.architectures import Controller
from swarmsmith.architectures.reading import parse_controller
from swarmsmith.architectures.usage import Ticks
from swarmsmith.errors import InputError
from swarmsmith.storage.csv_writing import read_written
from swarmsmith.storage.files import PathLike, read_text


def logged_ticks(controller: Controller, sources: Sequence[PathLike]) -> Iterator[Ticks]:
    """In a folder, the logs of other controllers are passed over."""
    found = 0
    for source in map(Path, sources):
        for path in sorted(source.rglob("*-robot*.csv")) if source.is_dir() else [source]:
            text = read_text(path, megabytes=256)
            if path != source and "\ntick," not in text:  # the robot was switched off as its run began
                continue
            if _is_of(controller, logged := _controller_text(text, path)):
                ticks = _ticks(text, path, controller)
                found += len(ticks[0])
                yield ticks
            elif path == source:
                raise InputError(f"{path} is the log of another controller: {logged}")
    if not found:
        raise InputError(f"--log: no tick of this controller is logged in {', '.join(map(str, sources))}")


def _is_of(controller: Controller, text: str) -> bool:
    with suppress(InputError):  # it has modules that this library lacks
        return parse_controller(text, controller.library) == controller
    return False


def _controller_text(text: str, path: Path) -> str:
    header = dict(re.findall(r"^# (format|controller) (.*)$", text[: 2**20], re.MULTILINE))
    if header.get("format", "1") != "1":
        raise InputError(f"{path} has format {header['format']}; this Swarmsmith reads format 1, as the robot wrote it")
    if "controller" not in header:
        raise InputError(f"{path} is not a robot's log: it has no line '# controller'")
    return str(header["controller"])


def _ticks(text: str, path: Path, controller: Controller) -> Ticks:
    whole_lines = text[: text.rfind("\n") + 1]  # a robot may be switched off in the middle of one
    try:
        table = read_written(io.StringIO(whole_lines), comment="#", usecols=["state", "transition"], dtype=int)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    states, transitions = table.state.to_numpy(), table.transition.to_numpy()
    exits = np.array(controller.exits())
    if ((states < 0) | (states >= len(exits)) | (transitions >= exits.take(states, mode="clip"))).any():
        raise InputError(f"{path} is damaged: it has a state or transition that its controller lacks")
    return states, transitions
