"""An episode with all that a replay shows of it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from swarmsmith.machines import Machine
from swarmsmith.missions import Mission, Trajectory
from swarmsmith.simulators import Run
from swarmsmith.simulators.scene import running_score
from swarmsmith.simulators.spatial import SpatialSimulator


@dataclass(frozen=True)
class Recording:
    mission: Mission
    machine: Machine
    caption: str
    trajectory: Trajectory
    scores: list[float]  # by row of the trajectory; a Python objective has only the last, and NaN before it

    @classmethod
    def of(cls, engine: SpatialSimulator, run: Run) -> "Recording":
        (trajectory,) = engine.trace([run])
        if engine.mission.scorer:
            scores = [math.nan] * engine.mission.ticks + [engine.call_scorer(run, trajectory)]
        else:
            scores = [0.0, *running_score(engine.mission, trajectory.positions[1:])]
        caption = f"simulator {engine.name}, noise {engine.noise}, seed {run.seed}"
        return cls(engine.mission, run.machine, caption, trajectory, scores)

    def rows(self, most: int) -> NDArray[np.intp]:
        """Evenly spaced rows of the trajectory, with the first and the last."""
        return np.linspace(0, self.mission.ticks, min(max(most, 2), self.mission.ticks + 1)).round().astype(np.intp)
