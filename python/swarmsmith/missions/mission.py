"""The mission, and the checks that involve more than one of its tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import shapely
from pydantic import Field, model_validator
from shapely.geometry.base import BaseGeometry

from swarmsmith.display.figures import svg_element
from swarmsmith.errors import InputError, choose
from swarmsmith.missions.arena import Arena, Light, Obstacle, Wall
from swarmsmith.missions.changes import Case, Change, WorldEvent, is_whole_ticks
from swarmsmith.missions.layout import check_room
from swarmsmith.missions.mistakes import mistakes, require_scores_to_differ
from swarmsmith.missions.noise import Noise, noise_models
from swarmsmith.missions.objectives import Coverage, Score, Spread, Term
from swarmsmith.missions.references import wrong_references
from swarmsmith.missions.sampling import coverage_grid, spread_points
from swarmsmith.missions.schema import PlainWord, SimpleNames
from swarmsmith.missions.shapes import Region, zone_of
from swarmsmith.missions.swarm import Start, Swarm
from swarmsmith.missions.trajectory import TICK, Trajectory
from swarmsmith.missions.wall_lights import MAX_LEDS, WallLight
from swarmsmith.robots import EPUCK, Robot
from swarmsmith.storage.toml_files import Number, OneOrMore, Schema, updated, validated

MAX_WALL_SIDES = 4000
# The colours that modules look for in a mission. Robots show the others themselves.
_LANDMARKS = {"black": "black floor", "white": "white floor", "red": "red", "green": "green", "blue": "blue"}

Scorer = Callable[[Trajectory], float]


def lacking_landmarks(colors: Iterable[str | None], lights: int) -> frozenset[str]:
    """What modules look for, and a mission with such colours and so many lights does not have."""
    missing = frozenset(_LANDMARKS[color] for color in _LANDMARKS.keys() - set(colors))
    return missing if lights else missing | {"light"}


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
    wall_lights: Annotated[dict[str, WallLight], Field(max_length=200), SimpleNames] = Field(default_factory=dict)
    cases: Annotated[dict[str, Case], Field(max_length=64), SimpleNames] = Field(default_factory=dict)
    events: Annotated[dict[str, WorldEvent], Field(max_length=64), SimpleNames] = Field(default_factory=dict)
    noise: Annotated[dict[str, Noise], Field(max_length=100)] = Field(default_factory=dict)
    objective: Annotated[tuple[Term, ...], Field(max_length=64), OneOrMore] = ()
    score: Score = Field(default_factory=Score)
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
        colors = (color for name in (*self.regions, *self.wall_lights) for color in self.colors_of(name))
        return lacking_landmarks(colors, len(self.lights))

    @property
    def changes(self) -> dict[str, Change]:
        """The cases and then the events, each under its key in the file."""
        return {f"{kind}.{name}": each for kind in ("cases", "events") for name, each in getattr(self, kind).items()}

    @property
    def starts(self) -> dict[str, Start]:
        """Those that a run can have, each under its key in the file."""
        own: dict[str, Start] = {f"cases.{name}": case for name, case in self.cases.items() if case.start or case.ring}
        return own if own and len(own) == len(self.cases) else {"swarm": self.swarm, **own}

    @property
    def drawn_regions(self) -> list[str]:
        return sorted(name for name, region in self.regions.items() if zone_of(region))

    def colors_of(self, name: str) -> list[str]:
        """All that a region or a wall light can have, its own first."""
        own = self.regions[name].color if name in self.regions else self.wall_lights[name].color
        later = (change.colors.get(name) for change in self.changes.values())
        return [color for color in dict.fromkeys([own, *later]) if color]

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
        return floor.intersection(self.extent(*regions)) if regions else floor

    def extent(self, *regions: str) -> BaseGeometry:
        """What the regions cover. For one whose centre is drawn, it is the convex hull of all that it may cover."""

        def of_one(region: Region) -> BaseGeometry:
            if (zone := zone_of(region)) is None:
                return shapely.Polygon(region.corners())
            sums = np.array(self.regions[zone].corners())[:, None] + region.corners()
            return shapely.MultiPoint(sums.reshape(-1, 2)).convex_hull

        return shapely.union_all([of_one(self.regions[name]) for name in regions])

    def standing_room(self, give: float = 0) -> BaseGeometry:
        """Where a robot's centre can be, if it may press into a wall by `give`."""
        return shapely.buffer(self.floor(), give - self.robot_radius)

    def _identity_(self) -> dict[str, Any]:
        keys = {key: value for key, value in self.canonical().items() if key != "description"}
        return keys | {"painting_order": list(self.regions)} | ({"scorer": self.scorer} if self.scorer else {})

    def _repr_svg_(self) -> str:
        from swarmsmith.missions.map import draw_mission

        return svg_element(draw_mission(self))

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not is_whole_ticks(self.duration):
            raise ValueError(f"duration: {self.duration} is not a whole number of {TICK} s ticks")
        if sum(len(solid.corners()) for solid in (self.arena, *self.solids)) > MAX_WALL_SIDES:
            raise ValueError(f"obstacles: together with the walls they have more than {MAX_WALL_SIDES:,} sides")
        self._check_noise_names()
        for mistake in chain(wrong_references(self), mistakes(self)):
            raise ValueError(mistake)
        self._check_sampling()
        self._check_wall_lights()
        check_room(self)
        return self

    def _check_noise_names(self) -> None:
        for name in self.noise:
            if (first := self.noise_name(name.upper().replace("_", "-"))) != name:
                raise ValueError(f"noise.{name}: this is another spelling of '{first}'; write it that way")

    def _check_sampling(self) -> None:
        for index, term in enumerate(self.objective):
            if isinstance(term, Coverage) and not coverage_grid(self, term)[1].any():
                raise ValueError(f"objective[{index}].cell: no cell's centre is on the floor; make the cells smaller")
            if isinstance(term, Spread):
                with _at(f"objective[{index}]"):
                    spread_points(self, term)

    def _check_wall_lights(self) -> None:
        leds = 0
        for name, light in self.wall_lights.items():
            with _at(f"wall_lights.{name}"):
                if (leds := leds + sum(map(len, light.blocks(self)))) > MAX_LEDS:
                    raise ValueError(f"the wall lights have more than the limit of {MAX_LEDS:,} LEDs")


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None
