"""Runs that happen in other processes, which can crash or hang."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from swarmsmith.errors import RunFailed
from swarmsmith.simulators.base import Run

ATTEMPTS = 3

_Result = TypeVar("_Result")


class AttemptFailed(Exception):
    """One try at a run gave no result."""


def with_retries(attempt: Callable[[Run], _Result]) -> Callable[[Sequence[Run]], _Result]:
    """Work for a group of one run."""

    def persist(group: Sequence[Run]) -> _Result:
        (run,) = group
        for _ in range(ATTEMPTS):
            try:
                return attempt(run)
            except AttemptFailed as failure:
                reason = str(failure)
        raise RunFailed(str(run.controller), run.seed, f"{reason} (tried {ATTEMPTS} times)")

    return persist


class Processes:
    """Child processes that any thread can start, and that can all be stopped at once."""

    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self.stopped = False

    def start(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        """Start a process in a group of its own. Its standard input closes when this process dies."""
        with self._lock:
            if self.stopped:
                raise AttemptFailed("it was stopped")
            process = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, **options)
            self._running.add(process)
            return process

    def end(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._running.discard(process)
        _kill_group(process)
        with process:  # closes its pipes and waits for it
            pass

    def stop(self) -> None:
        """Kill them, and start no more until `stopped` is cleared."""
        with self._lock:
            self.stopped = True
            for process in self._running:
                _kill_group(process)


class PipeWorker:
    """A child process that answers questions over a socket. It starts whenever it is asked and is not running."""

    def __init__(self, processes: Processes, start: Callable[[int], subprocess.Popen[bytes]]) -> None:
        """`start` is given the child's end of the socket, and starts it through `processes`."""
        self._processes, self._start = processes, start
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def ask(self, question: bytes, timeout: float | None = None) -> bytes:
        """Raises TimeoutError or ChildProcessError, after which the process is gone."""
        if self._child is None:
            ours, theirs = Pipe()
            with theirs:
                self._child = self._start(theirs.fileno()), ours
        connection, is_late = self._child[1], False
        with contextlib.suppress(EOFError, OSError):
            connection.send_bytes(question)
            is_late = not connection.poll(timeout)
            if not is_late:
                return connection.recv_bytes()
        self.close()
        raise TimeoutError if is_late else ChildProcessError("its worker process died")

    def close(self) -> None:
        if self._child:
            self._processes.end(self._child[0])
            self._child[1].close()
        self._child = None


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def last_words(output: bytes) -> str:
    """The end of what a failed process printed, on one line."""
    return " ".join(output[-600:].decode(errors="replace").split())
