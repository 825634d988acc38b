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
_ROOT = "ARGOS_ROOT to the prefix that has lib/argos3, or to ARGoS's and the plugin's with a colon between them"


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


def _build_record() -> list[str]:
    """ARGOS_STATUS, ARGOS_PREFIX and ARGOS_DETAIL, as cmake/FindARGoSEpuck.cmake left them."""
    return files("swarmsmith").joinpath("argos_status.txt").read_text(encoding="utf-8").split("\n")[:3]


def _roots() -> list[Path]:
    return [Path(root).expanduser().resolve() for root in os.environ.get("ARGOS_ROOT", "").split(":") if root]


def unused_root() -> str:
    """A warning if ARGOS_ROOT names another ARGoS than the one in use. Otherwise nothing."""
    at_build, *prefixes = _build_record()
    others = [root for root in _roots() if not any(root in (Path(p), Path(p, "lib")) for p in prefixes)]
    if at_build != "found" or not others:
        return ""
    return (
        f"ARGOS_ROOT names {others[0]}, which is not in use: it is read only while installing. To use it, {_REINSTALL}."
    )


@cache
def find_installation() -> Installation:
    at_build, prefix, detail = _build_record()
    if at_build == "found" and (command := worker_command()):  # else it is left over from an earlier build
        probe = subprocess.run(command, capture_output=True, check=False)
        if probe.returncode == 0:
            build = probe.stdout.decode().strip()
            return Installation(True, f"ARGoS {build} in {prefix}, with argos3-epuck", build=build)
        problem = f"the ARGoS in {prefix} no longer loads ({last_words(probe.stderr)})"
        return Installation(False, problem, f"Restore it, or {_REINSTALL}.")
    problem, step = _why_missing(at_build, prefix, detail)
    return Installation(False, problem, f"{step}. Then {_REINSTALL}.")


def _why_missing(at_build: str, prefix: str, detail: str) -> tuple[str, str]:
    """The problem, and the step that comes before installing again."""
    theirs, then = f"the ARGoS in {prefix}", "when Swarmsmith was built"
    if at_build == "absent":
        folders = os.pathsep.join(str(root / "bin") for root in _roots())
        if program := shutil.which("argos3", path=folders) or shutil.which("argos3"):
            return f"{program} is there, but was not found {then}", f"Check that it has {_EPUCK}, and set {_ROOT}"
        return (
            "ARGoS is not installed, or was not found",
            f"Install ARGoS (https://github.com/ilpincy/argos3#readme) and {_EPUCK}. If they are there, set {_ROOT}",
        )
    return {
        "disabled": (
            "this Swarmsmith was built without ARGoS, as portable wheels are",
            f"Install ARGoS and {_EPUCK}, and unset SWARMSMITH_ARGOS. If argos3 is not on the PATH, set {_ROOT}",
        ),
        "empty-root": (f"ARGOS_ROOT named {detail} {then}, which had neither ARGoS nor argos3-epuck", f"Set {_ROOT}"),
        "incomplete": (f"{theirs} lacked {detail} {then}", f"Install all of it. To use another, set {_ROOT}"),
        "wrong-epuck": (
            f"{theirs} had only its own e-puck, or none, {then}",
            f"Install {_EPUCK} over it. If that is elsewhere, set {_ROOT}",
        ),
        "no-lua": (
            f"{theirs} was built with Lua, whose headers were not found {then}",
            "Install them (on Debian, liblua5.3-dev), or set LUA_DIR to their prefix",
        ),
        "no-compile": (
            f"the headers of {theirs} did not compile ({detail})",
            f"Repair it, or set CXX to the compiler that built it. To use another, set {_ROOT}",
        ),
        "other-compiler": (
            f"{theirs} was built with another compiler, and would not see our plugins",
            "Set CXX to that one, g++ or clang++",
        ),
        "found": (f"Swarmsmith's extension for {theirs} is gone", "Check that this ARGoS is still there"),
    }[at_build]
