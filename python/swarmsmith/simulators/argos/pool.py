"""The ARGoS simulator: one worker process per job, each started when it is first needed."""

import json
import struct
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import IO

import numpy as np

from swarmsmith.missions import Mission, Trajectory
from swarmsmith.simulators.argos.experiment import experiment_xml
from swarmsmith.simulators.argos.installation import find_installation, worker_command
from swarmsmith.simulators.base import Run, in_groups
from swarmsmith.simulators.processes import AttemptFailed, Processes, last_words, with_retries
from swarmsmith.simulators.spatial import SpatialSimulator


@dataclass
class _Worker:
    process: subprocess.Popen[bytes]
    connection: Connection
    log: IO[bytes]


class Argos(SpatialSimulator):
    name = "argos"
    model_version = 1
    robot_ticks_per_second = 4e5

    def __init__(
        self,
        mission: Mission,
        noise: str = "simulation",
        jobs: int | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__(mission, noise, jobs)
        self.timeout = timeout or 30 + 1e-3 * self._robot_ticks * max(1, mission.swarm.robots / 100)  # 100 times ample
        self.argos = find_installation().build
        self._processes = Processes()
        self.experiment = experiment_xml(mission, mission.noise_models[self.noise], self.scene)
        self._workers: dict[int, _Worker] = {}  # by thread

    def _score(self, runs: Sequence[Run]) -> list[float]:
        return [struct.unpack("d", answer)[0] for answer in self._ask_all(runs, traced=False)]

    def _trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]:
        for answer in self._ask_all(runs, traced=True):
            samples = np.frombuffer(answer, np.float32, offset=8)
            yield Trajectory.from_samples(samples.reshape(self.mission.ticks + 1, self.mission.swarm.robots, -1))

    def _ask_all(self, runs: Sequence[Run], traced: bool) -> list[bytes]:
        self._processes.stopped = False
        work = with_retries(lambda run: self._ask(run, traced))
        return self._in_parallel(work, in_groups(runs, 1), self._processes.stop)

    def _ask(self, run: Run, traced: bool) -> bytes:
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = self._start_worker()
        connection = self._workers[thread].connection
        try:
            connection.send_bytes(json.dumps([str(run.machine), int(run.seed), traced]).encode())
            if connection.poll(self.timeout):
                return connection.recv_bytes()
            problem = f"ARGoS gave no answer within {self.timeout:g} s"
        except (EOFError, OSError):
            problem = "ARGoS crashed"
        log = self._dismiss(thread)
        raise AttemptFailed(f"{problem}: {log}" if log else problem)

    def _start_worker(self) -> _Worker:
        ours, theirs = Pipe()
        log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the worker)
        # A file without a name leaves nothing behind, however this process ends.
        with theirs, tempfile.TemporaryFile(buffering=0) as experiment:
            experiment.write(self.experiment.encode())
            experiment.seek(0)
            command = [*(worker_command() or []), f"/dev/fd/{experiment.fileno()}", str(theirs.fileno())]
            shared = [experiment.fileno(), theirs.fileno()]
            process = self._processes.start(command, pass_fds=shared, stdout=subprocess.DEVNULL, stderr=log)
        return _Worker(process, ours, log)

    def _dismiss(self, thread: int) -> str:
        worker = self._workers.pop(thread)
        self._processes.end(worker.process)
        with worker.connection, worker.log:
            worker.log.seek(0)
            return last_words(worker.log.read())

    def close(self) -> None:
        super().close()
        for thread in list(self._workers):
            self._dismiss(thread)
