"""What robots bump into, and the lights."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from swarmsmith.missions.schema import Coordinate, Length, Point, plain_tag
from swarmsmith.missions.shapes import MAX_CORNERS, Disc, Outline, Polygon, Rectangle, regular_polygon
from swarmsmith.storage.toml_files import Count, Number, Schema

# Anything lower would pass under the proximity rays.
Height = Annotated[Number, Field(ge=0.04, le=10)]
WALL_HEIGHT = 0.08


class Arena(Schema):
    """A regular polygon around the origin, or any outline, measured at the walls' inner faces."""

    sides: Annotated[Count, Field(ge=3, le=MAX_CORNERS)] | None = None
    apothem: Annotated[Number, Field(ge=0.05, le=50)] | None = None
    outline: Outline | None = None
    height: Height = WALL_HEIGHT

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.sides is None, self.apothem is None) != (self.outline is not None,) * 2:
            raise ValueError("give either sides and apothem, or outline")
        return self

    def kept_beside(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        is_other_form = changes.get("sides") or changes.get("apothem") if self.outline else changes.get("outline")
        return {"height": self.height} if is_other_form else dict(self)

    def corners(self) -> tuple[Point, ...]:
        if self.sides and self.apothem:
            return regular_polygon((0, 0), self.apothem / math.cos(math.pi / self.sides), self.sides)
        assert self.outline
        return self.outline


class _Solid(Schema):
    height: Height = WALL_HEIGHT


class DiscObstacle(_Solid, Disc): ...


class RectangleObstacle(_Solid, Rectangle): ...


class PolygonObstacle(_Solid, Polygon): ...


Obstacle = Annotated[
    DiscObstacle | RectangleObstacle | PolygonObstacle, Field(discriminator="shape"), plain_tag("shape")
]


class Segment(Schema):
    start: Point
    end: Point

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if math.dist(self.start, self.end) < 0.001:
            raise ValueError("start and end must be different points")
        return self


class Wall(Segment, _Solid):
    """A straight inner wall, given by its centre line."""

    thickness: Length = 0.01

    def as_obstacle(self) -> RectangleObstacle:
        box = Rectangle.along(self.start, self.end, self.thickness)
        return RectangleObstacle.model_construct(center=box.center, size=box.size, angle=box.angle, height=self.height)


class Light(Schema):
    position: tuple[Coordinate, Coordinate, Annotated[Number, Field(ge=0.01, le=100)]]
    intensity: Annotated[Number, Field(ge=0.001, le=1000)]
