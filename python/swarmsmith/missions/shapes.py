"""Areas of the floor. Lengths are in metres and angles in degrees, anticlockwise from the x axis."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from pydantic import AfterValidator, Field, model_validator

from swarmsmith.errors import InputError
from swarmsmith.missions.schema import Length, PlainWord, Point, plain_tag
from swarmsmith.storage.toml_files import Number, Schema

MAX_CORNERS = 500


def _simple_outline(points: tuple[Point, ...]) -> tuple[Point, ...]:
    """Anticlockwise, and with no point repeated, such as a closing one."""
    corners = tuple(a for a, b in zip(points, (*points[1:], points[0]), strict=True) if math.dist(a, b) > 1e-4)
    if len(corners) < 3:
        raise ValueError("an outline needs three different points")
    ring = shapely.LinearRing(corners)
    if not ring.is_simple:
        raise ValueError("the outline crosses itself; list its corners in order around the edge")
    return corners if ring.is_ccw else corners[::-1]


Outline = Annotated[tuple[Point, ...], Field(min_length=3, max_length=MAX_CORNERS), AfterValidator(_simple_outline)]


def turned(center: Point, offset: Point, degrees: float) -> Point:
    """Rounded to a nanometre, so that the last digit of a machine's cosine changes no score."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = offset
    return round(center[0] + x * cos - y * sin, 9), round(center[1] + x * sin + y * cos, 9)


def regular_polygon(center: Point, radius: float, sides: int) -> tuple[Point, ...]:
    """With one side facing along the x axis."""
    return tuple(turned(center, (radius, 0), (k + 0.5) * 360 / sides) for k in range(sides))


def edges(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, (*corners[1:], corners[0]), strict=True))


def _x_and_y(points: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    array = np.asarray(points, dtype=float)
    if array.shape[-1:] != (2,):
        raise InputError(f"points need x and y along their last axis, but have the shape {array.shape}")
    return array[..., 0], array[..., 1]


class Disc(Schema):
    shape: Literal["disc"] = "disc"
    center: Point = (0.0, 0.0)
    radius: Length

    def corners(self) -> tuple[Point, ...]:
        """A polygon within about 2 mm of the circle."""
        sides = math.ceil(math.pi * math.sqrt(self.radius / 0.004))
        return regular_polygon(self.center, self.radius, min(max(sides, 8), 128))

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        """For an array of any shape whose last axis holds x and y, such as a trajectory's positions."""
        x, y = _x_and_y(points)
        return (x - self.center[0]) ** 2 + (y - self.center[1]) ** 2 <= self.radius**2


class Rectangle(Schema):
    shape: Literal["rectangle"] = "rectangle"
    center: Point = (0.0, 0.0)
    size: tuple[Length, Length]
    angle: Number = 0.0

    @classmethod
    def along(cls, start: Point, end: Point, thickness: float, shift_right: float = 0) -> "Rectangle":
        angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
        length = math.dist(start, end)
        center = turned(start, (length / 2, -shift_right), angle)
        return cls.model_construct(center=center, size=(length, thickness), angle=angle)

    def corners(self) -> tuple[Point, ...]:
        x, y = self.size[0] / 2, self.size[1] / 2
        return tuple(turned(self.center, offset, self.angle) for offset in ((-x, -y), (x, -y), (x, y), (-x, y)))

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        (x, y), (cos, sin) = _x_and_y(points), turned((0, 0), (1, 0), self.angle)
        x, y = x - self.center[0], y - self.center[1]
        return (abs(x * cos + y * sin) <= self.size[0] / 2) & (abs(y * cos - x * sin) <= self.size[1] / 2)


class Polygon(Schema):
    shape: Literal["polygon"] = "polygon"
    points: Outline

    def corners(self) -> tuple[Point, ...]:
        return self.points

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        return np.asarray(shapely.intersects_xy(shapely.Polygon(self.points), *_x_and_y(points)))


Shape = Disc | Rectangle | Polygon


class _Painted(Schema):
    color: Annotated[Literal["black", "gray", "white"] | None, PlainWord] = None

    def kept_beside(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        keys = dict(self)
        shape = str(changes.get("shape", keys["shape"])).strip().lower()
        shared = ["color"] if "polygon" in (shape, keys["shape"]) else ["color", "center", "center_in"]
        return keys if shape == keys["shape"] else {key: keys[key] for key in shared}


class _Placed(_Painted):
    center_in: str | None = None  # a region, from which each run draws this one's centre

    @model_validator(mode="after")
    def _has_one_centre(self) -> Self:
        if self.center_in is not None and dict(self)["center"] != (0, 0):
            raise ValueError("give either center or center_in")
        return self


class DiscRegion(_Placed, Disc): ...


class RectangleRegion(_Placed, Rectangle): ...


class PolygonRegion(_Painted, Polygon): ...


Region = Annotated[DiscRegion | RectangleRegion | PolygonRegion, Field(discriminator="shape"), plain_tag("shape")]


def zone_of(region: Region) -> str | None:
    """The region from which its centre is drawn, if it is."""
    return None if isinstance(region, Polygon) else region.center_in


def moved_to(region: Region, center: Point) -> Region:
    return region.model_copy(update={"center": center, "center_in": None})
