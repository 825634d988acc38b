"""The robots of a mission, and where they start."""

from typing import Annotated, Literal

import shapely
from pydantic import Field

from swarmsmith.missions.schema import AsItIs, NumberOrRange, PlainWord, Point, ends_of, within
from swarmsmith.missions.shapes import turned
from swarmsmith.storage.toml_files import Count, Number, Schema

MAX_ROBOTS = 2000
_STEPS_OF_AN_ARC = 96


class Ring(Schema):
    """Places that are uniform in radius and in angle, plus a uniform offset of up to `jitter` on each axis."""

    center: Point = (0.0, 0.0)
    radius: Annotated[NumberOrRange, within(0, 200), AsItIs]
    angle: Annotated[NumberOrRange, within(-720, 720), AsItIs] = (0.0, 360.0)
    jitter: Annotated[Number, Field(ge=0, le=200)] = 0.0

    def extent(self) -> shapely.Geometry:
        """Where its places can lie. An arc without jitter is a millimetre wide."""
        (first, last), half = ends_of(self.angle), max(self.jitter, 0.0005)
        angles = [first + (last - first) * step / _STEPS_OF_AN_ARC for step in range(_STEPS_OF_AN_ARC + 1)]
        offsets = [(x, y) for x in (-half, half) for y in (-half, half)]
        spokes = [[turned(self.center, (radius, 0), angle) for radius in ends_of(self.radius)] for angle in angles]
        pieces = [
            [(x + dx, y + dy) for x, y in (*spokes[step], *spokes[step + 1]) for dx, dy in offsets]
            for step in range(_STEPS_OF_AN_ARC)
        ]
        return shapely.union_all(shapely.convex_hull(shapely.multipoints(pieces)))


class Start(Schema):
    start: str | None = None  # a region; by default the whole arena
    ring: Ring | None = None  # without one, places are uniform


class Swarm(Start):
    robots: Annotated[Count, Field(ge=1, le=MAX_ROBOTS)] = 20
    # Beyond 3 m, the built-in simulator's lines of sight would be too coarse.
    radio_range: Annotated[Number, Field(ge=0.01, le=3)] = 0.7
    camera: Annotated[Literal["square", "round"], PlainWord] = "square"
