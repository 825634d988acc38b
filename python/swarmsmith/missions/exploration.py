"""Exploration with failures and rescue (Endo, Baumann, Asama and Martinoli, 2023): the keys that its files add."""

import math
from typing import Annotated, ClassVar, Literal, Self

import shapely
from pydantic import Field, model_validator

from swarmsmith.missions.arena import Light, Segment
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.objectives import Term
from swarmsmith.missions.schema import Length, PlainWord
from swarmsmith.missions.swarm import Swarm
from swarmsmith.robots import KHEPERA, Robot
from swarmsmith.storage.toml_files import Count, Number, OneOrMore, Schema

MICROSCOPIC_TICK = 0.1  # s
# What a run tells besides its cost, in the order of cpp/exploration/trial.hpp.
MEASURES = ("movement", "switching", "reporting", "alive", "reports", "repairs")
_EPUCK_KEYS = ("wall_lights", "cases", "events", "score", "swarm.radio_range", "swarm.camera")
_OFF_THE_WALL = 0.0015  # m; less than kBeforePoint in cpp/exploration/camera.hpp

Seconds = Annotated[Number, Field(ge=MICROSCOPIC_TICK, le=1e6)]
PerSecond = Annotated[Number, Field(ge=0, le=1 / MICROSCOPIC_TICK)]
Speed = Annotated[Number, Field(ge=0.001, le=1)]


class Team(Swarm):
    robots: Annotated[Count, Field(ge=1, le=100)] = 4


class Khepera(Schema):
    top_speed: Speed = 0.24
    failure_rate: PerSecond = 0.01
    radio_range: Length = 0.6
    repair_range: Annotated[Number, Field(ge=0.15, le=200)] = 0.2  # between centres; the bodies touch at 0.14
    view_angle: Annotated[Number, Field(ge=1, le=175)] = 131
    least_share: Annotated[Number, Field(ge=0.001, le=1)] = 0.4  # of the image, for a point of interest to be seen
    obstacle_range: Annotated[Number, Field(ge=0.001, le=0.2)] = 0.15  # for the condition `nothing`

    @model_validator(mode="after")
    def _hears_before_it_repairs(self) -> Self:
        if self.repair_range >= self.radio_range:
            raise ValueError("repair_range must be less than radio_range")
        return self


class Cost(Schema):
    switching_share: Annotated[Number, Field(ge=0, le=1)] = 0.2  # of its ticks in which a robot may change state
    reports: Annotated[Number, Field(ge=0.01, le=1e6)] = 10  # so many divide the reporting cost by e


class Microscopic(Schema):
    mean_speed: Speed = 0.08
    infrared_width: Length = 0.46
    camera_width: Length = 0.42
    avoid_time: Seconds = 4.6
    wander_time: Seconds = 13.7
    view_time: Seconds = 0.76
    timer: Seconds = 10
    # By default these follow from the geometry.
    obstacle_rate: PerSecond | None = None
    poi_rate: PerSecond | None = None
    distress_rate: PerSecond | None = None  # for each broken robot
    rescue_time: Seconds | None = None


class ExplorationMission(Mission):
    robot_type: ClassVar[Robot] = KHEPERA
    is_scored_by_positions: ClassVar[bool] = False

    robot: Annotated[Literal["khepera"], PlainWord] = "khepera"
    duration: Annotated[Number, Field(ge=MICROSCOPIC_TICK, le=8000)]
    goal: Annotated[Literal["maximise", "minimise"], PlainWord] = "minimise"
    swarm: Team = Field(default_factory=Team)
    lights: Annotated[tuple[Light, ...], OneOrMore] = ()
    objective: Annotated[tuple[Term, ...], OneOrMore] = ()
    points_of_interest: Annotated[tuple[Segment, ...], Field(max_length=200), OneOrMore] = ()
    khepera: Khepera = Field(default_factory=Khepera)
    cost: Cost = Field(default_factory=Cost)
    microscopic: Microscopic = Field(default_factory=Microscopic)

    @property
    def has_objective(self) -> bool:
        return True  # its cost

    @property
    def microscopic_ticks(self) -> int:
        return round(self.duration / MICROSCOPIC_TICK)

    @property
    def report_factor(self) -> float:
        """What each report multiplies its robot's reporting cost by."""
        return round(math.exp(-1 / self.cost.reports), 12)

    @model_validator(mode="after")
    def _can_be_explored(self) -> Self:
        if self.lights or self.objective or (self.goal == "maximise" and not self.scorer):
            raise ValueError("a khepera's mission has no lights and no objective, and its goal is to minimise the cost")
        own = self.canonical()
        for key in (*own, *(f"swarm.{key}" for key in own["swarm"])):
            if key in _EPUCK_KEYS:
                raise ValueError(f"{key} is for an e-puck's mission")
        if self.microscopic.mean_speed > self.khepera.top_speed:
            raise ValueError("microscopic.mean_speed must not be above khepera.top_speed")
        walls = shapely.buffer(shapely.boundary(self.floor()), _OFF_THE_WALL)
        for index, point in enumerate(self.points_of_interest):
            if not walls.contains(shapely.LineString([point.start, point.end])):
                raise ValueError(f"points_of_interest[{index}]: it must lie on the face of a wall or an obstacle")
        return self
