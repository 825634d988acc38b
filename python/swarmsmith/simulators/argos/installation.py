"""Whether this installation can run ARGoS and, if not, what to do about it."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from swarmsmith.simulators.processes import last_words

_REINSTALL = "reinstall Swarmsmith (pip install --force-reinstall --no-deps --no-cache-dir, from its source)"
_EPUCK = "the argos3-epuck plugin (https://github.com/demiurge-project/argos3-epuck)"


@dataclass(frozen=True)
class Installation:
    usable: bool
    status: str
    remedy: str = ""
    build: str = ""  # what results record of it


def worker_command() -> list[str] | None:
    """Isolated from the user's packages and variables, which also makes a worker small and quick to fork."""
    extension = find_spec("swarmsmith._argos")
    if extension is None or extension.origin is None:
        return None
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("worker.py")), extension.origin]


@cache
def find_installation() -> Installation:
    at_build, prefix = files("swarmsmith").joinpath("argos_status.txt").read_text(encoding="utf-8").split("\n")[:2]
    if command := worker_command():
        probe = subprocess.run(command, capture_output=True, check=False)
        if probe.returncode == 0:
            build = probe.stdout.decode().strip()
            return Installation(True, f"ARGoS {build} in {prefix}, with argos3-epuck", build=build)
        problem = f"the ARGoS in {prefix} no longer loads ({last_words(probe.stderr)})"
        return Installation(False, problem, f"Restore it, or {_REINSTALL}.")
    if at_build == "disabled":
        return Installation(
            False,
            "this Swarmsmith was built without ARGoS, as portable wheels are",
            f"With ARGoS and {_EPUCK} installed, and SWARMSMITH_ARGOS unset, {_REINSTALL}.",
        )
    if at_build == "wrong-epuck":
        problem = f"the ARGoS in {prefix} had only its own e-puck, or none, when Swarmsmith was built"
        return Installation(False, problem, f"Install {_EPUCK} over it, then {_REINSTALL}.")
    if at_build == "other-compiler":
        problem = f"the ARGoS in {prefix} was built with another compiler, and would not see our plugins"
        return Installation(False, problem, f"Set CXX to that one, g++ or clang++, and {_REINSTALL}.")
    if program := shutil.which("argos3") or shutil.which("argos3", path=f"{os.environ.get('ARGOS_ROOT')}/bin"):
        problem = f"{program} is there, but was not found when Swarmsmith was built"
        return Installation(False, problem, f"Check that it has {_EPUCK}, then {_REINSTALL}.")
    return Installation(
        False,
        "ARGoS is not installed",
        f"Install ARGoS (https://github.com/ilpincy/argos3#readme) and {_EPUCK}, then {_REINSTALL}.",
    )
