"""Workers on this machine. They are processes, so that their searches do not wait for one interpreter's lock."""

import os
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection, Pipe
from typing import Any

import cloudpickle

from swarmsmith.simulators.processes import Processes
from swarmsmith.studies.worker_state import WorkerState

_PROGRAM = "import sys; sys.path[:] = sys.argv[2:]; from swarmsmith.studies.local import serve; serve(int(sys.argv[1]))"


class _Worker:
    """Its process starts when it is first needed, and again after it has died."""

    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self._thread = ThreadPoolExecutor(1)
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def submit(self, action: str, *arguments: object) -> "Future[Any]":
        return self._thread.submit(self._ask, cloudpickle.dumps((action, arguments)))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._dismiss()

    def _ask(self, question: bytes) -> Any:
        self._child = self._child or self._start()
        try:
            self._child[1].send_bytes(question)
            answer = self._child[1].recv()
        except (EOFError, OSError):
            answer = ChildProcessError("its worker process died")
        if isinstance(answer, Exception):
            self._dismiss()
            raise answer
        return answer

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        ours, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), *map(str, sys.path)]
            single_threaded = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            return self._processes.start(command, pass_fds=[theirs.fileno()], env=single_threaded), ours

    def _dismiss(self) -> None:
        if self._child:
            self._processes.end(self._child[0])
            self._child[1].close()
        self._child = None


class LocalWorkers:
    seconds_per_order = 1.0
    share_cores = True

    def __init__(self, jobs: int) -> None:
        self._processes = Processes()
        self._workers = [_Worker(self._processes) for _ in range(jobs)]

    def present(self) -> list[_Worker]:
        return self._workers

    def close(self) -> None:
        self._processes.stop()
        for worker in self._workers:
            worker.close()


def serve(socket: int) -> None:
    def follow_parent() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
    state, connection = WorkerState(), Connection(socket)
    try:
        while question := connection.recv_bytes():
            try:
                action, arguments = cloudpickle.loads(question)
                answer = getattr(state, action)(*arguments)
            except Exception as error:
                answer = ChildProcessError(f"its worker raised {error!r}")
            connection.send(answer)
    finally:
        os._exit(0)
