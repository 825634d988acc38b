"""Simulators whose runs happen in other processes, which can crash or hang."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from swarmsmith.errors import RunFailed, real_number
from swarmsmith.missions import Mission
from swarmsmith.simulators.base import Run, Simulator, in_groups

ATTEMPTS = 3

_Result = TypeVar("_Result")


class AttemptFailed(Exception):
    """One try at a run gave no result."""


class ProcessSimulator(Simulator):
    def __init__(
        self,
        mission: Mission,
        noise: str = "simulation",
        jobs: int | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__(mission, noise, jobs)
        robots = mission.swarm.robots
        generous = 30 + 1e-3 * mission.ticks * robots * max(1, robots / 100)  # some 100 times the usual
        self.timeout = generous if timeout is None else real_number("--timeout", timeout, 0.001, 1e6)
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._stopping = False
        self._lock = threading.Lock()

    def _each(self, attempt: Callable[[Run], _Result], runs: Sequence[Run]) -> list[_Result]:
        def persist(group: Sequence[Run]) -> _Result:
            (run,) = group
            for _ in range(ATTEMPTS):
                try:
                    return attempt(run)
                except AttemptFailed as failure:
                    reason = str(failure)
            raise RunFailed(str(run.machine), run.seed, f"{reason} (tried {ATTEMPTS} times)")

        self._stopping = False
        return self._in_parallel(persist, in_groups(runs, 1), self._stop)

    def _start(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        """Start a process in a group of its own. Its standard input closes when this process dies."""
        with self._lock:
            if self._stopping:
                raise AttemptFailed("it was stopped")
            process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)
            self._processes.add(process)
            return process

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._processes.discard(process)
        _kill_group(process)
        with process:  # closes its pipes and waits for it
            pass

    def _stop(self) -> None:
        with self._lock:
            self._stopping = True
            for process in self._processes:
                _kill_group(process)

    def close(self) -> None:
        self._stop()
        super().close()
        for process in list(self._processes):
            self._end(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def last_words(output: bytes) -> str:
    """The end of what a failed process printed, on one line."""
    return " ".join(output[-600:].decode(errors="replace").split())
