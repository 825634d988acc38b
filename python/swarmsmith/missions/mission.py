"""The mission, and the checks that involve more than one of its tables."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import Field, model_validator
from shapely.geometry.base import BaseGeometry

from swarmsmith.display.figures import svg_element
from swarmsmith.errors import InputError, choose, suggestion
from swarmsmith.missions.arena import Arena, Light, Obstacle, Wall
from swarmsmith.missions.layout import check_room
from swarmsmith.missions.mistakes import mistakes, named_regions, require_scores_to_differ
from swarmsmith.missions.noise import Noise, noise_models
from swarmsmith.missions.objectives import Coverage, Term
from swarmsmith.missions.schema import PlainWord, Point
from swarmsmith.missions.shapes import Region
from swarmsmith.missions.trajectory import TICK, Trajectory
from swarmsmith.robots import EPUCK, Robot
from swarmsmith.storage.toml_files import Count, Number, OneOrMore, Schema, updated, validated

MAX_ROBOTS = 2000
MAX_WALL_SIDES = 4000
MAX_COVERAGE_CELLS = 1_000_000

Scorer = Callable[[Trajectory], float]


def lacking_landmarks(colours: Iterable[str | None], lights: int) -> frozenset[str]:
    """What modules look for, and a mission with such regions and so many lights does not have."""
    floors = {f"{colour} floor" for colour in {"black", "white"}.difference(colours)}
    return frozenset(floors if lights else floors | {"light"})


class Swarm(Schema):
    robots: Annotated[Count, Field(ge=1, le=MAX_ROBOTS)] = 20
    start: str | None = None  # a region; by default the whole arena


class Mission(Schema):
    """An immutable mission. Its fields are the keys of a mission file."""

    robot_type: ClassVar[Robot] = EPUCK
    is_scored_by_positions: ClassVar[bool] = True  # alone, so that tracked robots can be scored

    format: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f\ufffe\uffff]*$")]
    description: Annotated[str, Field(max_length=10_000)] = ""
    duration: Annotated[Number, Field(ge=TICK, le=20_000)]  # s
    goal: Annotated[Literal["maximise", "minimise"], PlainWord] = "maximise"
    swarm: Swarm = Field(default_factory=Swarm)
    arena: Arena
    walls: Annotated[tuple[Wall, ...], Field(max_length=1000), OneOrMore] = ()
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=1000), OneOrMore] = ()
    regions: Annotated[dict[str, Region], Field(max_length=200)] = Field(default_factory=dict)
    lights: Annotated[tuple[Light, ...], Field(max_length=64), OneOrMore] = ()
    noise: Annotated[dict[str, Noise], Field(max_length=100)] = Field(default_factory=dict)
    objective: Annotated[tuple[Term, ...], Field(max_length=64), OneOrMore] = ()
    # Set by `with_objective`, and then used in place of `objective`.
    scorer: Scorer | None = Field(default=None, exclude=True, repr=False)

    @property
    def tick(self) -> float:
        return self.robot_type.tick

    @property
    def robot_radius(self) -> float:
        return self.robot_type.radius

    @property
    def ticks(self) -> int:
        return round(self.duration / self.tick)

    @property
    def solids(self) -> list[Obstacle]:
        return [*(wall.as_obstacle() for wall in self.walls), *self.obstacles]

    @property
    def noise_models(self) -> dict[str, Noise]:
        return noise_models(self.noise)

    def noise_name(self, name: str) -> str:
        return choose("noise model", name, self.noise_models)

    @property
    def lacking(self) -> frozenset[str]:
        return lacking_landmarks([region.color for region in self.regions.values()], len(self.lights))

    @property
    def has_objective(self) -> bool:
        return bool(self.objective or self.scorer)

    def require_objective(self) -> None:
        if not self.has_objective:
            raise InputError(
                f"{self.name} has no objective; add an [[objective]] to its file, "
                "or name a Python function with --objective FILE.py:NAME"
            )

    def require_designable(self) -> None:
        self.require_objective()
        require_scores_to_differ(self)

    def with_objective(self, scorer: Scorer, goal: str | None = None) -> "Mission":
        """The same mission, scored by any function of an episode's trajectory.

        The function is maximised unless `goal` is "minimise", here or in a mission without an objective of its own.
        """
        if not callable(scorer):
            raise InputError(f"an objective is a function of a trajectory, not {scorer!r}")
        goal = goal or ("maximise" if self.has_objective else self.goal)
        return self.model_copy(update={"goal": goal, "scorer": scorer})

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Unlike pydantic's own, it checks the changes, and a dictionary changes only the keys that it names."""
        return validated(type(self), updated(self, update or {}), self.name)

    def floor(self, *regions: str) -> BaseGeometry:
        """What obstacles leave of the arena, or of its part in the named regions."""
        blocked = shapely.union_all([shapely.Polygon(solid.corners()) for solid in self.solids])
        floor = shapely.Polygon(self.arena.corners()).difference(blocked)
        if not regions:
            return floor
        return floor.intersection(shapely.union_all([shapely.Polygon(self.regions[r].corners()) for r in regions]))

    def standing_room(self, give: float = 0) -> BaseGeometry:
        """Where a robot's centre can be, if it may press into a wall by `give`."""
        return shapely.buffer(self.floor(), give - self.robot_radius)

    def coverage_grid(self, term: Coverage) -> tuple[Point, NDArray[np.bool_]]:
        """The grid's lower left corner, and by row and column whether a cell's centre is on the floor."""
        corners = np.array(self.arena.corners())
        low, counts = corners.min(axis=0), np.ceil(np.ptp(corners, axis=0) / term.cell - 1e-6)
        if counts.prod() > MAX_COVERAGE_CELLS:
            raise ValueError(f"objective.cell: {term.cell} makes more than {MAX_COVERAGE_CELLS:,} cells")
        x, y = np.meshgrid(*(low[axis] + (np.arange(counts[axis]) + 0.5) * term.cell for axis in (0, 1)))
        return (float(low[0]), float(low[1])), np.asarray(shapely.contains_xy(self.floor(*term.regions), x, y))

    def _identity_(self) -> dict[str, Any]:
        keys = {key: value for key, value in self.canonical().items() if key != "description"}
        return keys | {"painting_order": list(self.regions)} | ({"scorer": self.scorer} if self.scorer else {})

    def _repr_svg_(self) -> str:
        from swarmsmith.missions.scenery import draw_mission

        return svg_element(draw_mission(self))

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if abs(round(self.duration / TICK) * TICK - self.duration) > 1e-6:
            raise ValueError(f"duration: {self.duration} is not a whole number of {TICK} s ticks")
        if sum(len(solid.corners()) for solid in (self.arena, *self.solids)) > MAX_WALL_SIDES:
            raise ValueError(f"obstacles: together with the walls they have more than {MAX_WALL_SIDES:,} sides")
        self._check_noise_names()
        self._check_region_names()
        for mistake in mistakes(self):
            raise ValueError(mistake)
        for index, term in enumerate(self.objective):
            if isinstance(term, Coverage) and not self.coverage_grid(term)[1].any():
                raise ValueError(f"objective[{index}].cell: no cell's centre is on the floor; make the cells smaller")
        check_room(self)
        return self

    def _check_noise_names(self) -> None:
        for name in self.noise:
            if (first := self.noise_name(name.upper().replace("_", "-"))) != name:
                raise ValueError(f"noise.{name}: this is another spelling of '{first}'; write it that way")

    def _check_region_names(self) -> None:
        uses = [
            (f"objective[{i}].{key}", name)
            for i, term in enumerate(self.objective)
            for key, name in named_regions(term)
        ]
        for key, name in [*uses, ("swarm.start", self.swarm.start)]:
            if name is not None and name not in self.regions:
                raise ValueError(f"{key}: unknown region '{name}'; {suggestion(name, self.regions)}")
