"""Simulators that run our own missions, and so can say where the robots went."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from swarmsmith import _core
from swarmsmith.errors import InputError, RunFailed
from swarmsmith.missions import Mission, Trajectory
from swarmsmith.simulators.base import Run, Simulator, in_groups
from swarmsmith.simulators.referee import Referee
from swarmsmith.simulators.scene import scene_text

MAX_TRAJECTORY_SAMPLES = 50_000_000  # robots times ticks
_SAMPLES_PER_JOB = 1_000_000  # 20 MB


class SpatialSimulator(Simulator):
    mission: Mission
    robot_ticks_per_second: ClassVar[float]  # of one lane, roughly

    def __init__(self, mission: Mission, noise: str, jobs: int | None) -> None:
        super().__init__(jobs)
        self.mission, self.noise = mission, self.noise_for(mission, noise)
        self.referee = Referee(mission)
        self._robot_ticks = (mission.ticks + 1) * mission.swarm.robots

    def scene(self, **more: object) -> str:
        return scene_text(self.mission, self.mission.noise_models[self.noise], **more)

    def drawn_noise(self, seeds: Sequence[int]) -> dict[str, NDArray[np.float32]]:
        """For each source of noise that is a range, its level on each seed."""
        noise = self.mission.noise_models[self.noise]
        levels = _core.noise_levels(self.scene(), seeds if noise.ranges else ())
        return {source: column for source, column in zip(dict(noise), levels.T, strict=True) if source in noise.ranges}

    @classmethod
    def noise_for(cls, mission: Mission, wanted: str) -> str:
        if (name := mission.noise_name(wanted)) != "simulation" and not cls.has_noise:
            raise InputError(f"the {cls.name} model has no sensors or wheels for the noise {name} to disturb")
        return name

    @property
    def batch_size(self) -> int:
        return self.width * min(max(1, int(self.robot_ticks_per_second / self._robot_ticks)), 256)

    def score(self, runs: Sequence[Run]) -> list[float]:
        self.check(run.controller for run in runs)
        self.mission.require_objective()
        if self.mission.scorer is None:
            return self._score(runs)
        return [self.call_scorer(run, path) for run, path in zip(runs, self.trace(runs), strict=True)]

    def trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]:
        """One trajectory per run, made a few at a time so that memory stays bounded."""
        self.check(run.controller for run in runs)
        if self._robot_ticks > MAX_TRAJECTORY_SAMPLES:
            raise InputError(
                f"a trajectory may have {MAX_TRAJECTORY_SAMPLES:,} robot-ticks, not {self._robot_ticks:,}; "
                "shorten the mission's duration"
            )
        per_job = min(max(1, _SAMPLES_PER_JOB // self._robot_ticks), max(self.lanes, 8))
        for group in in_groups(runs, per_job * self.jobs):
            yield from map(self.referee.simulated, self._trace(group), (run.seed for run in group))

    @abstractmethod
    def _score(self, runs: Sequence[Run]) -> list[float]: ...

    @abstractmethod
    def _trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]: ...

    def call_scorer(self, run: Run, trajectory: Trajectory) -> float:
        try:
            score = self.referee.score(trajectory)
        except Exception as error:
            raise RunFailed(str(run.controller), run.seed, f"the objective function raised {error!r}") from error
        if not math.isfinite(score):
            raise RunFailed(str(run.controller), run.seed, f"the objective function returned {score}")
        return score
