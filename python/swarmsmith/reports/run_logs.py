"""The logs that the Pi-puck's program keeps."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from swarmsmith.errors import InputError
from swarmsmith.machines import Machine, parse_machine
from swarmsmith.reports.usage import Ticks
from swarmsmith.storage.files import PathLike, read_text


def logged_ticks(machine: Machine, sources: Sequence[PathLike]) -> Iterator[Ticks]:
    """In a folder, the logs of other controllers are passed over."""
    found = 0
    for source in map(Path, sources):
        for path in sorted(source.rglob("*-robot*.csv")) if source.is_dir() else [source]:
            text = read_text(path, megabytes=256)
            if path != source and "\ntick," not in text:  # the robot was switched off as its run began
                continue
            if _controller(text, path) == machine:
                ticks = _ticks(text, path, machine)
                found += len(ticks[0])
                yield ticks
            elif path == source:
                raise InputError(f"{path} is the log of another controller: {_controller(text, path)}")
    if not found:
        raise InputError(f"--log: no tick of this controller is logged in {', '.join(map(str, sources))}")


def _controller(text: str, path: Path) -> Machine:
    header = dict(re.findall(r"^# (format|controller) (.*)$", text[: 2**20], re.MULTILINE))
    if header.get("format", "1") != "1":
        raise InputError(f"{path} has format {header['format']}; this Swarmsmith reads format 1, as the robot wrote it")
    if "controller" not in header:
        raise InputError(f"{path} is not a robot's log: it has no line '# controller'")
    return parse_machine(header["controller"])


def _ticks(text: str, path: Path, machine: Machine) -> Ticks:
    whole_lines = text[: text.rfind("\n") + 1]  # a robot may be switched off in the middle of one
    try:
        table = pd.read_csv(io.StringIO(whole_lines), comment="#", usecols=["state", "transition"], dtype=int)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    states, transitions = table.state.to_numpy(), table.transition.to_numpy()
    exits = np.array([len(state.transitions) for state in machine.states])
    if ((states < 0) | (states >= len(exits)) | (transitions >= exits.take(states, mode="clip"))).any():
        raise InputError(f"{path} is damaged: it has a state or transition that its controller lacks")
    return states, transitions
