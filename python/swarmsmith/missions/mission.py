"""The mission, and the checks that involve more than one of its tables."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import Field, model_validator

from swarmsmith.documents import Count, Number, OneOrMore, Table, validated
from swarmsmith.errors import choose, suggestion
from swarmsmith.machines import EPUCK, Library
from swarmsmith.missions.arena import Arena, Light, Obstacle, Wall
from swarmsmith.missions.objectives import Coverage, Foraging, Term
from swarmsmith.missions.schema import PlainWord, Point
from swarmsmith.missions.shapes import Region
from swarmsmith.missions.trajectory import TICK, Trajectory

MAX_ROBOTS = 2000
MAX_WALL_SIDES = 4000
MAX_COVERAGE_CELLS = 1_000_000

Fraction = Annotated[Number, Field(ge=0, le=1)]


class Noise(Table):
    """The defaults are the `simulation` model."""

    wheels: Annotated[Number, Field(ge=0, le=0.5)] = 0.05  # standard deviation, relative to the speed
    proximity: Fraction = 0.05  # this and the next two: half the width of a uniform error
    light: Fraction = 0.05
    ground: Fraction = 0.05
    packet_loss: Fraction = 0.85


class Swarm(Table):
    robots: Annotated[Count, Field(ge=1, le=MAX_ROBOTS)] = 20
    start: str | None = None  # a region; by default the whole arena


class Mission(Table):
    """An immutable mission. Its fields are the keys of a mission file."""

    library: ClassVar[Library] = EPUCK
    tick: ClassVar[float] = TICK
    robot_radius: ClassVar[float] = 0.035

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
    objective: Annotated[tuple[Term, ...], Field(min_length=1, max_length=64), OneOrMore]
    # Set by `with_objective`, and then used in place of `objective`.
    scorer: Callable[[Trajectory], float] | None = Field(default=None, exclude=True, repr=False)

    @property
    def ticks(self) -> int:
        return round(self.duration / self.tick)

    @property
    def solids(self) -> list[Obstacle]:
        return [*(wall.as_obstacle() for wall in self.walls), *self.obstacles]

    @property
    def noise_models(self) -> dict[str, Noise]:
        standard = {"simulation": Noise(), "pseudo-reality": Noise(wheels=0.15, light=0.9, packet_loss=0.9)}
        return standard | self.noise

    def noise_name(self, name: str) -> str:
        return choose("noise model", name, self.noise_models)

    def with_objective(
        self, scorer: Callable[[Trajectory], float], goal: Literal["maximise", "minimise"] = "maximise"
    ) -> "Mission":
        """The same mission, scored by any function of an episode's trajectory."""
        return self.model_copy(update={"goal": goal, "scorer": scorer})

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Unlike pydantic's own, it checks the changes, which the simulators rely on."""
        return validated(type(self), {**dict(self), **(update or {})}, self.name)

    def floor(self, *regions: str) -> shapely.Geometry:
        """What obstacles leave of the arena, or of its part in the named regions."""
        blocked = shapely.union_all([shapely.Polygon(solid.corners()) for solid in self.solids])
        floor = shapely.Polygon(self.arena.corners()).difference(blocked)
        if not regions:
            return floor
        return floor.intersection(shapely.union_all([shapely.Polygon(self.regions[r].corners()) for r in regions]))

    def coverage_grid(self, term: Coverage) -> tuple[Point, NDArray[np.bool_]]:
        """The grid's lower left corner, and by row and column whether a cell's centre is on the floor."""
        corners = np.array(self.arena.corners())
        low, counts = corners.min(axis=0), np.ceil(np.ptp(corners, axis=0) / term.cell - 1e-6)
        if counts.prod() > MAX_COVERAGE_CELLS:
            raise ValueError(f"objective.cell: {term.cell} makes more than {MAX_COVERAGE_CELLS:,} cells")
        x, y = np.meshgrid(*(low[axis] + (np.arange(counts[axis]) + 0.5) * term.cell for axis in (0, 1)))
        return (float(low[0]), float(low[1])), np.asarray(shapely.contains_xy(self.floor(*term.regions), x, y))

    def _repr_svg_(self) -> str:
        """A notebook's hook, and so the one place where a mission knows of the reports."""
        from swarmsmith.reports import figures, mission_map

        return figures.svg_element(mission_map.draw_mission(self))

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if abs(round(self.duration / TICK) * TICK - self.duration) > 1e-6:
            raise ValueError(f"duration: {self.duration} is not a whole number of {TICK} s ticks")
        if sum(len(solid.corners()) for solid in (self.arena, *self.solids)) > MAX_WALL_SIDES:
            raise ValueError(f"obstacles: together with the walls they have more than {MAX_WALL_SIDES:,} sides")
        self._check_noise_names()
        self._check_objective()
        self._check_room()
        return self

    def _check_noise_names(self) -> None:
        for name in self.noise:
            if (first := self.noise_name(name.upper().replace("_", "-"))) != name:
                raise ValueError(f"noise.{name}: this is another spelling of '{first}'; write it that way")

    def _check_region(self, key: str, name: str) -> None:
        if name not in self.regions:
            raise ValueError(f"{key}: unknown region '{name}'; {suggestion(name, self.regions)}")
        if not shapely.Polygon(self.regions[name].corners()).intersects(shapely.Polygon(self.arena.corners())):
            raise ValueError(f"{key}: region '{name}' lies outside the arena; lengths are in metres")

    def _check_objective(self) -> None:
        for index, term in enumerate(self.objective):
            for key in ("sources", "nests") if isinstance(term, Foraging) else ("regions",):
                for name in getattr(term, key):
                    self._check_region(f"objective[{index}].{key}", name)
            if isinstance(term, Coverage) and not self.coverage_grid(term)[1].any():
                raise ValueError(f"objective[{index}].cell: no cell's centre is on the floor; make the cells smaller")

    def _check_room(self) -> None:
        start = () if self.swarm.start is None else (self.swarm.start,)
        for name in start:
            self._check_region("swarm.start", name)
        centres = shapely.intersection(shapely.buffer(self.floor(), -self.robot_radius), self.floor(*start))
        # Discs dropped at random jam when they cover 55 % of an area, and take very long to get there.
        room = int(0.45 * shapely.buffer(centres, self.robot_radius).area / (math.pi * self.robot_radius**2))
        if self.swarm.robots > max(room, not centres.is_empty):
            raise ValueError(
                f"swarm.robots: {self.swarm.robots} robots do not fit in the starting area, which has room for "
                f"about {room}; use fewer, or a larger swarm.start"
            )
