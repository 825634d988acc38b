"""What the robots did in one episode."""

from dataclasses import dataclass, field, replace
from enum import IntFlag
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from swarmsmith.missions.world_state import DRAWN, WorldState
from swarmsmith.robots import EPUCK

if TYPE_CHECKING:
    import pandas as pd

TICK = EPUCK.tick
_KHEPERA_FIELDS = 7  # of a sample


class Event(IntFlag):
    """What a Khepera perceived or did in a tick, numbered as in cpp/exploration/trial.hpp."""

    NEAR_OBSTACLE = 1
    SEES_POI = 2
    HEARS_DISTRESS = 4
    REPORTED = 8
    REPAIRED = 16  # by another


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Arrays with a row for the start and one for each tick, and a column for each robot."""

    positions: NDArray[np.float64]  # (ticks + 1, robots, 2), m
    headings: NDArray[np.float64]  # rad, anticlockwise from the x axis
    states: NDArray[np.int8]  # the state that the next tick runs; a broken robot's is the number of states
    transitions: NDArray[np.int8]  # which transition of the previous row's state was taken, or -1
    tick: float = TICK  # s
    # Only Kheperas have these.
    events: NDArray[np.uint8] | None = None  # of Event
    costs: NDArray[np.float32] | None = None  # each robot's, were the episode to end there
    # Only e-pucks have these: what each showed and sent in that tick.
    leds: NDArray[np.uint8] | None = None  # 0 is dark
    messages: NDArray[np.uint8] | None = None
    world: WorldState = field(default_factory=WorldState)

    @classmethod
    def from_samples(cls, samples: NDArray[np.float32], tick: float = TICK) -> "Trajectory":
        states, transitions = samples[..., 3].astype(np.int8), samples[..., 4].astype(np.int8)
        path = cls(samples[..., :2].astype(float), samples[..., 2].astype(float), states, transitions, tick)
        if samples.shape[-1] == _KHEPERA_FIELDS:
            return replace(path, events=samples[..., 5].astype(np.uint8), costs=samples[..., 6].copy())
        signals = samples[..., 5].astype(np.uint16)  # as cpp/mission/trace.hpp packs them
        return replace(path, leds=(signals & 7).astype(np.uint8), messages=(signals >> 3).astype(np.uint8))

    @property
    def times(self) -> NDArray[np.float64]:
        return np.round(np.arange(len(self.positions)) * self.tick, 6)

    def had(self, event: Event) -> NDArray[np.bool_]:
        return np.zeros(self.states.shape, bool) if self.events is None else (self.events & int(event)).astype(bool)

    def to_frame(self) -> "pd.DataFrame":
        """A row per time and robot. Colours and messages get columns only if there were any."""
        import pandas as pd

        rows, robots = self.states.shape
        signals = {"led": self.leds, "message": self.messages}
        return pd.DataFrame(
            {
                "time": np.repeat(self.times, robots),
                "robot": np.tile(np.arange(robots), rows),
                "x": self.positions[..., 0].ravel().astype(np.float32),
                "y": self.positions[..., 1].ravel().astype(np.float32),
                "heading": self.headings.ravel().astype(np.float32),
                "state": self.states.ravel(),
                **(
                    {}
                    if self.events is None
                    else {e.name.lower(): self.had(e).ravel().astype(np.int8) for e in Event if e.name}
                ),
                **{name: values.ravel() for name, values in signals.items() if values is not None and values.any()},
                **{f"{DRAWN}{key}": value for key, value in self.world.drawn.items()},
            }
        )
