"""Workers on this machine. They are processes, so that their searches do not wait for one interpreter's lock."""

import os
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle

from swarmsmith.simulators.processes import PipeWorker, Processes
from swarmsmith.studies.worker_state import WorkerState

_PROGRAM = "import sys; sys.path[:] = sys.argv[2:]; from swarmsmith.studies.local import serve; serve(int(sys.argv[1]))"


class _Worker:
    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self._thread = ThreadPoolExecutor(1)
        self._child = PipeWorker(processes, self._start)

    def submit(self, action: str, *arguments: object) -> "Future[Any]":
        return self._thread.submit(self._ask, cloudpickle.dumps((action, arguments)))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._child.close()

    def _ask(self, question: bytes) -> Any:
        if isinstance(answer := cloudpickle.loads(self._child.ask(question)), Exception):
            self._child.close()
            raise answer
        return answer

    def _start(self, socket: int) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-c", _PROGRAM, str(socket), *map(str, sys.path)]
        return self._processes.start(command, pass_fds=[socket], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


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
