"""What every simulator offers, and the threads that keep its cores busy."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import ClassVar, NamedTuple, Self, TypeVar

from swarmsmith import _core
from swarmsmith.errors import InputError, RunFailed, whole_number
from swarmsmith.machines import Machine
from swarmsmith.missions import Mission, Trajectory
from swarmsmith.simulators.scene import scene_text

MAX_SEED = 2**32 - 1
MAX_JOBS = 1024
MAX_TRAJECTORY_SAMPLES = 50_000_000  # robots times ticks
_SAMPLES_AT_ONCE = 2_000_000  # 40 MB

_Result = TypeVar("_Result")


class Run(NamedTuple):
    machine: Machine
    seed: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_groups(runs: Sequence[Run], size: int) -> list[Sequence[Run]]:
    return [runs[first : first + size] for first in range(0, len(runs), size)]


class Simulator(ABC):
    """Scores runs of one mission under one noise model. Use it in a `with` block."""

    name: str
    # Goes up whenever a score can change for the same mission, controller and seed.
    model_version: ClassVar[int]
    # How many runs one job does at once for the price of one, and about how many it does in a second.
    lanes: int = 1
    pace: int = 8

    def __init__(self, mission: Mission, noise: str = "simulation", jobs: int | None = None) -> None:
        self.mission = mission
        self.noise = mission.noise_name(noise)
        self.jobs = usable_cores() if jobs is None else whole_number("--jobs", jobs, 1, MAX_JOBS)
        self.scene = scene_text(mission, mission.noise_models[self.noise])
        try:
            _core.check_placement(self.scene, 1)
        except ValueError as error:
            raise InputError(f"{mission.name}: swarm.robots: {error}; use fewer, or a larger swarm.start") from None
        self._threads = ThreadPoolExecutor(self.jobs, thread_name_prefix="swarmsmith")

    def __str__(self) -> str:
        return f"{self.name} ({self.jobs} job{'s' * (self.jobs > 1)})"

    @property
    def width(self) -> int:
        """The number of runs that keeps every lane and job busy."""
        return self.lanes * self.jobs

    @property
    def batch_size(self) -> int:
        """The most to ask for at once, so that progress is seen and saved every second or so."""
        usual_episodes = max(1.0, self.mission.ticks * self.mission.swarm.robots / 50_000)
        return self.width * max(1, int(self.pace / self.lanes / usual_episodes))

    def score(self, runs: Sequence[Run]) -> list[float]:
        """One score per run. Raises RunFailed rather than make one up."""
        scorer = self.mission.scorer
        if scorer is None:
            return self._score(runs)
        return [_call(scorer, run, trajectory) for run, trajectory in zip(runs, self.trace(runs), strict=True)]

    def trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]:
        """One trajectory per run, made a few at a time so that memory stays bounded."""
        samples = (self.mission.ticks + 1) * self.mission.swarm.robots
        if samples > MAX_TRAJECTORY_SAMPLES:
            raise InputError(f"a trajectory may have {MAX_TRAJECTORY_SAMPLES:,} robot-ticks, not {samples:,}")
        for group in in_groups(runs, max(1, min(_SAMPLES_AT_ONCE * self.jobs // samples, 8 * self.width))):
            yield from self._trace(group)

    @abstractmethod
    def _score(self, runs: Sequence[Run]) -> list[float]: ...

    @abstractmethod
    def _trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]: ...

    def _in_parallel(
        self,
        work: Callable[[Sequence[Run]], _Result],
        groups: Sequence[Sequence[Run]],
        stop: Callable[[], None],
    ) -> list[_Result]:
        """The calling thread only waits, so Ctrl-C reaches it; `stop` then ends the work under way."""
        futures = []
        try:
            for group in groups:
                futures.append(self._threads.submit(work, group))
            return [future.result() for future in futures]
        except BaseException:
            under_way = [future for future in futures if not future.cancel()]
            stop()
            wait(under_way)
            raise

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _call(scorer: Callable[[Trajectory], float], run: Run, trajectory: Trajectory) -> float:
    try:
        score = float(scorer(trajectory))
    except Exception as error:
        raise RunFailed(str(run.machine), run.seed, f"the objective function raised {error!r}") from error
    if not math.isfinite(score):
        raise RunFailed(str(run.machine), run.seed, f"the objective function returned {score}")
    return score
