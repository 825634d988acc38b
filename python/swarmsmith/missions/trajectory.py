"""What the robots did in one episode."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

TICK = 0.1  # s, the e-puck's control cycle


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Arrays with a row for the start and one for each tick, and a column for each robot."""

    positions: NDArray[np.float64]  # (ticks + 1, robots, 2), m
    headings: NDArray[np.float64]  # rad, anticlockwise from the x axis
    states: NDArray[np.int8]  # the state that the next tick runs
    transitions: NDArray[np.int8]  # which transition of the previous row's state was taken, or -1

    @classmethod
    def from_samples(cls, samples: NDArray[np.float32]) -> "Trajectory":
        states, transitions = samples[..., 3].astype(np.int8), samples[..., 4].astype(np.int8)
        return cls(samples[..., :2].astype(float), samples[..., 2].astype(float), states, transitions)

    @property
    def times(self) -> NDArray[np.float64]:
        return np.round(np.arange(len(self.positions)) * TICK, 6)

    def to_frame(self) -> "pd.DataFrame":
        """A row per time and robot."""
        import pandas as pd

        rows, robots = self.states.shape
        return pd.DataFrame(
            {
                "time": np.repeat(self.times, robots),
                "robot": np.tile(np.arange(robots), rows),
                "x": self.positions[..., 0].ravel().astype(np.float32),
                "y": self.positions[..., 1].ravel().astype(np.float32),
                "heading": self.headings.ravel().astype(np.float32),
                "state": self.states.ravel(),
            }
        )
