"""An episode with all that a replay shows of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controller
from swarmsmith.display.figures import INK, state_colour
from swarmsmith.missions import Event, Mission, Trajectory
from swarmsmith.missions.scenery import Scenery
from swarmsmith.simulators import Run
from swarmsmith.simulators.spatial import SpatialSimulator

MARK_SECONDS = 2  # for which a ring shows where something happened
_MARKED = {"reports": (Event.REPORTED, "#d7191c"), "repairs": (Event.REPAIRED, "#5e3c99")}


class Marks(NamedTuple):
    label: str
    colour: str
    places: list[list[float]]  # time, x and y


@dataclass(frozen=True)
class Recording:
    mission: Mission
    controller: Controller
    caption: str
    trajectory: Trajectory
    scores: list[float]  # by row of the trajectory; NaN without an objective, and before the last with one in Python

    @classmethod
    def of(cls, engine: SpatialSimulator, run: Run) -> "Recording":
        (trajectory,) = engine.trace([run])
        if engine.mission.scorer:
            scores = [math.nan] * engine.mission.ticks + [engine.call_scorer(run, trajectory)]
        elif not engine.mission.has_objective:
            scores = [math.nan] * (engine.mission.ticks + 1)
        else:
            scores = engine.referee.running_scores(trajectory)
        caption = f"simulator {engine.name}, noise {engine.noise}, seed {run.seed}"
        caption += f", case {trajectory.world.case}" if trajectory.world.case else ""
        return cls(engine.mission, run.controller, caption, trajectory, scores)

    @property
    def quantity(self) -> str:
        return "Cost" if self.mission.goal == "minimise" else "Score"

    def legend(self) -> list[tuple[str, str]]:
        """A label and a colour for each state that the trajectory can show."""
        states = [(label, state_colour(i)) for i, label in enumerate(self.controller.labels())]
        return states + [("broken", INK)] * (self.trajectory.events is not None)

    def scenes(self) -> list[tuple[float, Scenery]]:
        """The arena at the start, and after each event that changes a colour, with the time from which it holds."""
        world = self.trajectory.world
        times = {0.0, *(time for name, time in world.events.items() if time and self.mission.events[name].colors)}
        return [(time, Scenery.of(self.mission, world, time)) for time in sorted(times)]

    def signals(self) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """By row and robot: its LED's colour, and whether it sends a message."""
        path, none = self.trajectory, np.zeros(self.trajectory.states.shape, np.uint8)
        return none if path.leds is None else path.leds, (none if path.messages is None else path.messages) > 0

    def marks(self) -> list[Marks]:
        path, found = self.trajectory, []
        for name, (event, colour) in _MARKED.items() if path.events is not None else ():
            rows, robots = path.had(event).nonzero()
            places = np.column_stack([path.times[rows], path.positions[rows, robots]])
            found.append(Marks(name, colour, places.round(3).tolist()))
        return found

    def rows(self, most: int) -> NDArray[np.intp]:
        """Evenly spaced rows of the trajectory, with the first and the last."""
        return np.linspace(0, self.mission.ticks, min(max(most, 2), self.mission.ticks + 1)).round().astype(np.intp)
