"""A laboratory's own simulator: any program that speaks automode_main's protocol."""

import math
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from swarmsmith.errors import InputError, real_number
from swarmsmith.libraries import Library, Module
from swarmsmith.missions import Scenario
from swarmsmith.simulators.base import Run, Simulator, in_groups
from swarmsmith.simulators.processes import AttemptFailed, Processes, last_words, with_retries
from swarmsmith.storage.files import PathLike

_SCORE = re.compile(rb"\bScore[ \t]+([^\s\x1b=]+)(?:\x1b\[[\d;]*m)*\s*$", re.MULTILINE)
# Kills the program's group when our end of standard input closes. The arguments stay arguments.
_WATCHED = ["/bin/sh", "-c", 'exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@" </dev/null 3<&-', "sh"]


@dataclass(frozen=True)
class Command:
    """`program`, with any arguments of its own, is given `-n -c FILE --seed N --fsm-config ...` for each run."""

    program: PathLike | Sequence[str]
    timeout: float = 600  # s per run


class External(Simulator):
    name = "external"
    model_version = 1
    mission: Scenario

    def __init__(self, command: Command, file: PathLike, noise: str, jobs: int | None) -> None:
        super().__init__(jobs)
        if noise != "simulation":
            raise InputError(f"--noise {noise}: an external command takes its noise from {file}; edit it there")
        self._timeout = real_number("--timeout", command.timeout, 0.001, 1e6)
        self.mission, self.noise = Scenario.read(file, _words(command.program)), noise
        self._processes = Processes()

    @classmethod
    def check_modules(cls, library: Library, modules: Iterable[Module]) -> None:
        if lacking := [module.name for module in modules if module.id is None]:
            raise InputError(f"--command takes AutoMoDe's string, which cannot hold {lacking[0]}: it has no id")

    def score(self, runs: Sequence[Run]) -> list[float]:
        self.check(run.controller for run in runs)
        if any(run.seed == 0 for run in runs):
            raise InputError("--seed 0 would make ARGoS take a seed from the clock; start from 1")
        self._processes.stopped = False
        return self._in_parallel(with_retries(self._attempt), in_groups(runs, 1), self._processes.stop)

    def _attempt(self, run: Run) -> float:
        words = run.controller.automode_string().split()
        options = ["-n", "-c", self.mission.path, "--seed", str(run.seed), "--fsm-config", *words]
        with tempfile.TemporaryFile() as output:
            command = [*_WATCHED, *self.mission.command, *options]
            process = self._processes.start(command, stdout=output, stderr=output)
            try:
                status = process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                raise AttemptFailed(f"the command gave no answer within --timeout {self._timeout:g} s") from None
            finally:
                self._processes.end(process)
            output.seek(max(0, output.seek(0, 2) - 2**20))
            printed = output.read()
        score = _last_score(printed)
        if status or not math.isfinite(score):
            problem = f"ended with status {status}" if status else "printed no line 'Score <number>' last"
            raise AttemptFailed(f"the command {problem}; its last output: {last_words(printed) or '(none)'}")
        return score


def _last_score(printed: bytes) -> float:
    try:
        return float(_SCORE.findall(printed)[-1])
    except (IndexError, ValueError):
        return math.nan


def _words(program: PathLike | Sequence[str]) -> tuple[str, ...]:
    """A program's path, a command line, or its words."""
    try:
        if isinstance(program, str | os.PathLike):
            program = [str(program)] if shutil.which(program) else shlex.split(str(program))
    except ValueError as error:
        raise InputError(f"--command: {error}") from None
    if not program or not shutil.which(program[0]):
        raise InputError(f"--command: '{program[0] if program else ''}' is not a program that can be run")
    return tuple(map(str, program))
