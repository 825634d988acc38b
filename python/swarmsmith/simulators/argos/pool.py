"""The ARGoS simulator: one worker process per job, each started when it is first needed."""

import json
import struct
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

import numpy as np

from swarmsmith.missions import Mission, Trajectory
from swarmsmith.simulators.argos.experiment import experiment_xml
from swarmsmith.simulators.argos.installation import find_installation, worker_command
from swarmsmith.simulators.base import Run, in_groups
from swarmsmith.simulators.processes import AttemptFailed, PipeWorker, Processes, last_words, with_retries
from swarmsmith.simulators.spatial import SpatialSimulator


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
        self.experiment = experiment_xml(mission, mission.noise_models[self.noise], self.scene())
        self._workers: dict[int, tuple[PipeWorker, IO[bytes]]] = {}  # by thread, each with its log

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
        if (thread := threading.get_ident()) not in self._workers:
            log: IO[bytes] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (it lasts as long as the worker)
            self._workers[thread] = PipeWorker(self._processes, partial(self._start, log)), log
        worker, log = self._workers[thread]
        try:
            return worker.ask(json.dumps([run.controller.bundle(), int(run.seed), traced]).encode(), self.timeout)
        except TimeoutError:
            problem = f"ARGoS gave no answer within {self.timeout:g} s"
        except ChildProcessError:
            problem = "ARGoS crashed"
        log.seek(0)
        raise AttemptFailed(f"{problem}: {words}" if (words := last_words(log.read())) else problem)

    def _start(self, log: IO[bytes], socket: int) -> subprocess.Popen[bytes]:
        log.seek(0)
        log.truncate()
        # A file without a name leaves nothing behind, however this process ends.
        with tempfile.TemporaryFile(buffering=0) as experiment:
            experiment.write(self.experiment.encode())
            experiment.seek(0)
            command = [*(worker_command() or []), f"/dev/fd/{experiment.fileno()}", str(socket)]
            shared = [experiment.fileno(), socket]
            return self._processes.start(command, pass_fds=shared, stdout=subprocess.DEVNULL, stderr=log)

    def close(self) -> None:
        super().close()
        while self._workers:
            worker, log = self._workers.popitem()[1]
            worker.close()
            log.close()
