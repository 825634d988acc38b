"""Rows of coloured LEDs along a wall, laid out as in the MoCA arena."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
import shapely
from pydantic import PlainValidator, StrictBool, model_validator

from swarmsmith.missions.schema import AsItIs, PlainWord, Point
from swarmsmith.storage.toml_files import Schema, listed

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission

MAX_LEDS = 2000
LED_SPACING, LED_HEIGHT = 0.125, 0.067  # m; the height is kWallLedHeight in cpp/mission/camera_view.hpp
_LEDS_PER_BLOCK = 2
_BEFORE_THE_FACE, _TOLERANCE = 0.0025, 0.006  # m

LedColor = Literal["dark", "red", "green", "blue", "yellow", "magenta", "cyan"]


def _checked_sides(sides: Any) -> tuple[int, ...] | str | None:
    if sides is None or (isinstance(sides, str) and sides.strip().lower() == "all"):
        return sides and "all"
    if not listed(sides) or not all(type(side) is int and side >= 0 for side in listed(sides)):
        raise ValueError(f'give "all", or the number of at least one side, not {sides!r}')
    return tuple(listed(sides))


class WallLight(Schema):
    sides: Annotated[tuple[int, ...] | Literal["all"] | None, PlainValidator(_checked_sides), AsItIs] = None
    start: Point | None = None
    end: Point | None = None
    color: Annotated[LedColor, PlainWord] = "dark"
    one_block: StrictBool = False  # each run lights only one of its blocks

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.start is None, self.end is None) != (self.sides is not None,) * 2:
            raise ValueError("give either sides, or start and end")
        return self

    def blocks(self, mission: "Mission") -> list[list[Point]]:
        """Its LEDs, in the groups of which a run lights one."""
        size = _LEDS_PER_BLOCK if self.one_block else 1
        leds = _before_the_wall([led for ends in self._stretches(mission) for led in _along(*ends, size)], mission)
        return [leds[first : first + size] for first in range(0, len(leds), size)] if self.one_block else [leds]

    def _stretches(self, mission: "Mission") -> list[tuple[Point, Point]]:
        if self.start and self.end:
            return [(self.start, self.end)]
        count, corners = mission.arena.sides, mission.arena.corners()
        if count is None:
            raise ValueError("sides are for an arena that has sides and an apothem; give start and end")
        sides = sorted(set(self.sides)) if isinstance(self.sides, tuple) else list(range(count))
        if sides[-1] >= count:
            raise ValueError(f"the arena's sides are numbered from 0 to {count - 1}, anticlockwise from the one at +x")
        return [(corners[side - 1], corners[side]) for side in sides]


def _along(start: Point, end: Point, multiple: int) -> list[Point]:
    """Centred on the stretch. A wall's inner face is a little shorter than its blocks, hence the extra 1 %."""
    length = math.dist(start, end)
    count = multiple * max(1, round(length / (LED_SPACING * multiple)))
    step = min(LED_SPACING / max(length, 1e-9), 1.01 / count)
    shares = [0.5 + (k - (count - 1) / 2) * step for k in range(count)]
    return [(start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share) for share in shares]


def _before_the_wall(points: list[Point], mission: "Mission") -> list[Point]:
    if len(points) > MAX_LEDS:
        raise ValueError(f"it has more than the limit of {MAX_LEDS:,} LEDs")
    edge = shapely.boundary(shapely.buffer(mission.floor(), -_BEFORE_THE_FACE, join_style="mitre"))
    lines = shapely.shortest_line(shapely.points(points), edge)
    for index in np.flatnonzero(~(shapely.length(lines) <= _TOLERANCE))[:1]:
        place = "({:.4g}, {:.4g})".format(*points[index])
        raise ValueError(
            f"it must lie on the face of a wall or an obstacle, where that meets the floor; {place} does not"
        )
    return [(round(x, 6), round(y, 6)) for x, y in shapely.get_coordinates(lines)[1::2].tolist()]
