"""What every simulator offers, and the threads that keep its cores busy."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError, whole_number
from swarmsmith.libraries import Library, Module
from swarmsmith.missions import Mission, Scenario
from swarmsmith.missions.variants import noise_keys

MAX_SEED = 2**32 - 1
MAX_RUNS = 10**8
MAX_JOBS = 1024

_Result = TypeVar("_Result")


class Run(NamedTuple):
    controller: Controller
    seed: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def job_count(wanted: int | None) -> int:
    return usable_cores() if wanted is None else whole_number("--jobs", wanted, 1, MAX_JOBS)


def consecutive_seeds(first: int, runs: int, controllers: int = 1) -> range:
    runs = whole_number("--runs", runs, 1, MAX_RUNS)
    if runs * controllers > MAX_RUNS:
        raise InputError(f"{runs * controllers:,} runs are more than the limit of {MAX_RUNS:,}; lower --runs")
    first = whole_number("--seed", first, 0, MAX_SEED + 1 - runs)
    return range(first, first + runs)


def in_groups(runs: Sequence[Run], size: int) -> list[Sequence[Run]]:
    return [runs[first : first + size] for first in range(0, len(runs), size)]


class Simulator(ABC):
    """Scores runs of one mission under one noise model. Use it in a `with` block."""

    name: ClassVar[str]
    # Goes up whenever a score can change for the same mission, controller and seed.
    model_version: ClassVar[int]
    mission: Mission | Scenario
    noise: str
    has_noise: ClassVar[bool] = True  # whether noise models make a difference to it
    other_models: ClassVar[Mapping[str, type["Simulator"]]] = {}  # cheaper ones, which a method may ask for
    runs_per_spatial_run: ClassVar[int] = 1  # how many take as long, roughly
    argos = ""  # the version and build of the ARGoS behind it, if there is one
    lanes = 1  # how many runs one job does for the price of one

    def __init__(self, jobs: int | None) -> None:
        self.jobs = job_count(jobs)
        self._opened: dict[Hashable, Simulator] = {}
        self._threads = ThreadPoolExecutor(self.jobs, thread_name_prefix="swarmsmith")

    @abstractmethod
    def score(self, runs: Sequence[Run]) -> list[float]:
        """One score per run. Raises RunFailed rather than make one up."""

    @property
    def measures(self) -> tuple[str, ...]:
        """The score, and whatever else this simulator can tell of a run."""
        return ("score",)

    def measure(self, runs: Sequence[Run]) -> NDArray[np.float64]:
        """A row of `measures` for each run."""
        return np.array(self.score(runs), dtype=float).reshape(-1, 1)

    def model(self, name: str) -> "Simulator":
        """The same mission in one of its `other_models`, or in this one if there is no name."""
        if not name:
            return self
        return self.companion(name, lambda: self.model_class(name, self.mission)(self.mission, "simulation", self.jobs))

    def companion(self, key: Hashable, opener: Callable[[], "Simulator"]) -> "Simulator":
        """Another simulator, which is opened when it is first asked for, and closed with this one."""
        if key not in self._opened:
            self._opened[key] = opener()
        return self._opened[key]

    @classmethod
    def model_class(cls, name: str, mission: Mission | Scenario) -> Any:
        if name not in cls.other_models or getattr(mission, "scorer", None):
            raise InputError(
                "this method needs both models: a khepera's mission with its own cost, and --simulator builtin"
            )
        return cls.other_models[name]

    @classmethod
    def check_modules(cls, library: Library, modules: Iterable[Module]) -> None:
        """Raise InputError for those that it cannot run. Most simulators run any."""
        return

    def check_changes(self, keys: Iterable[str]) -> None:
        for key in [] if self.has_noise else noise_keys(keys):
            raise InputError(f"{key} would change nothing, for the {self.name} model has no noise")

    def check(self, controllers: Iterable[Controller]) -> None:
        for controller in {id(each): each for each in controllers}.values():
            self._check_one(controller)

    def _check_one(self, controller: Controller) -> None:
        controller.require(self.mission.robot_type, f"the mission {self.mission.name}")

    @property
    def width(self) -> int:
        """The number of runs that keeps every lane and job busy."""
        return self.lanes * self.jobs

    @property
    def batch_size(self) -> int:
        """The most to ask for at once, so that progress is seen and saved every second or so."""
        return 8 * self.width

    @property
    def sign(self) -> int:
        """Turns scores into ones to maximise."""
        return 1 if self.mission.goal == "maximise" else -1

    def _in_parallel(
        self, work: Callable[[Sequence[Run]], _Result], groups: Sequence[Sequence[Run]], stop: Callable[[], None]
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
        for other in self._opened.values():
            other.close()
        self._threads.shutdown(cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __str__(self) -> str:
        return f"{self.name} ({self.jobs} job{'s' * (self.jobs > 1)})"
