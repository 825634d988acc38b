"""The fixed points at which objectives look at the floor. Unlike random ones, they add no noise to a score."""

import math
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import NDArray

from swarmsmith.missions.objectives import Coverage, Distance, Spread
from swarmsmith.missions.schema import Point
from swarmsmith.missions.shapes import Disc

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission

MAX_COVERAGE_CELLS = 1_000_000
_POINTS = {"end": 4000, "every-tick": 1000}
_MOST_TRIED = 2_000_000  # in the bounding box of a thin region
_GOLDEN = (math.sqrt(5) - 1) / 2

Points = NDArray[np.float64]


def coverage_grid(mission: "Mission", term: Coverage) -> tuple[Point, NDArray[np.bool_]]:
    """The grid's lower left corner, and by row and column whether a cell's centre is on the floor."""
    corners = np.array(mission.arena.corners())
    low, counts = corners.min(axis=0), np.ceil(np.ptp(corners, axis=0) / term.cell - 1e-6)
    if counts.prod() > MAX_COVERAGE_CELLS:
        raise ValueError(f"objective.cell: {term.cell} makes more than {MAX_COVERAGE_CELLS:,} cells")
    x, y = np.meshgrid(*(low[axis] + (np.arange(counts[axis]) + 0.5) * term.cell for axis in (0, 1)))
    return (float(low[0]), float(low[1])), np.asarray(shapely.contains_xy(mission.floor(*term.regions), x, y))


def spread_points(mission: "Mission", term: Spread) -> tuple[Points, float]:
    """Evenly spread over the regions' free floor, with the area that each stands for if that is what they cover."""
    count, law = term.points or _POINTS[term.when], term.over if isinstance(term, Distance) else "area"
    shapes = [mission.regions[name] for name in term.regions]
    if law == "area":
        return _over_the_area(mission, term, count)
    first, second = _lattice(count)
    if len(shapes) == 1 and isinstance(disc := shapes[0], Disc):
        radii, turns = (disc.radius * first, second) if law == "radius" else (disc.radius, first)
        points = np.transpose(radii * np.array([np.cos(math.tau * turns), np.sin(math.tau * turns)])) + disc.center
    elif law == "rim":
        outline = mission.extent(*term.regions) if shapes else mission.floor()
        rim = shapely.MultiLineString([ring.coords for ring in shapely.get_rings(shapely.get_parts(outline))])
        points = shapely.get_coordinates(shapely.line_interpolate_point(rim, first, normalized=True))
    else:
        raise ValueError('over = "radius" needs a single disc in regions')
    return points.round(5), math.nan


def _lattice(count: int) -> tuple[Points, Points]:
    """Fibonacci's, in the unit square."""
    steps = np.arange(count) + 0.5
    return steps / count, steps * _GOLDEN % 1


def _over_the_area(mission: "Mission", term: Spread, count: int) -> tuple[Points, float]:
    rough = mission.floor(*term.regions)
    # A disc reaches a little beyond its polygon.
    low, high = np.reshape(shapely.bounds(rough), (2, 2)) + np.array([[-0.003], [0.003]])
    box = float(np.prod(high - low))
    tried = min(round(count * box / rough.area), _MOST_TRIED)
    points = (low + np.column_stack(_lattice(tried)) * (high - low)).round(5)
    if term.regions:
        points = points[np.any([mission.regions[name].contains(points) for name in term.regions], axis=0)]
    points = points[shapely.contains_xy(mission.floor(), points)]
    if not len(points):
        raise ValueError("none of its points is on the floor; give it more points, or larger regions")
    return points, round(box / tried, 15)
