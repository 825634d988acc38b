"""A mission seen from above, as filled outlines that any canvas can draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import shapely

from swarmsmith.display.figures import INK
from swarmsmith.missions.exploration import ExplorationMission
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.schema import Point
from swarmsmith.missions.shapes import Disc, Shape, regular_polygon

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FLOOR = {"black": "#24272b", "gray": "#c4c7cc", "white": "#ffffff"}
_WALL, _LIGHT, _LIGHT_RIM = "#7a5c3e", "#ffd83d", "#b58900"
_POINT = "#d7191c"


@dataclass(frozen=True)
class Scenery:
    layers: list[tuple[str, list[Point]]]  # a colour and an outline, from the bottom up
    bounds: tuple[float, float, float, float]  # left, bottom, right, top

    @classmethod
    def of(cls, mission: Mission) -> "Scenery":
        arena = shapely.Polygon(mission.arena.corners())
        size = max(np.ptp(mission.arena.corners(), axis=0))
        layers: list[tuple[str, shapely.Geometry]]
        layers = [(_WALL, arena.buffer(0.008 * size, join_style="mitre")), (_FLOOR["gray"], arena)]
        layers += [(_FLOOR[r.color], outline(r).intersection(arena)) for r in mission.regions.values() if r.color]
        layers += [(_WALL, shapely.Polygon(solid.corners())) for solid in mission.solids]
        for point in mission.points_of_interest if isinstance(mission, ExplorationMission) else ():
            layers.append((_POINT, shapely.LineString([point.start, point.end]).buffer(0.01 * size, cap_style="flat")))
        for light in mission.lights:
            for colour, radius in ((_LIGHT_RIM, 0.02), (_LIGHT, 0.016)):
                layers.append((colour, shapely.Point(light.position[:2]).buffer(radius * size)))
        bounds = shapely.total_bounds([shape for _, shape in layers]) + 0.02 * size * np.array([-1, -1, 1, 1])
        return cls([(colour, ring) for colour, shape in layers for ring in rings(shape)], tuple(bounds.tolist()))

    def draw(self, axes: "Axes") -> None:
        for colour, ring in self.layers:
            axes.fill(*zip(*ring, strict=True), facecolor=colour, linewidth=0)
        left, bottom, right, top = self.bounds
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")


def draw_mission(mission: Mission) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.6, 5.8), layout="constrained")
    axes = figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
    Scenery.of(mission).draw(axes)
    axes.spines[["top", "right"]].set_visible(False)
    title = f"{mission.name[:32]}: {mission.swarm.robots} robots, {mission.duration:g} s"
    axes.set_title(title, parse_math=False)
    arena = shapely.Polygon(mission.arena.corners())
    tag = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}
    for name, region in mission.regions.items():
        area = shapely.MultiPolygon([shapely.Polygon(ring) for ring in rings(outline(region).intersection(arena))])
        for ring in rings(area) if not region.color else ():
            axes.plot(*zip(*ring, strict=True), "--", color=INK, linewidth=0.8)
        if area.area:
            # A painted region is named in its middle, and any other on its line, so nested ones stay apart.
            place = area.representative_point() if region.color else area.boundary.interpolate(0.6, normalized=True)
            x, y = place.coords[0]
            axes.text(x, y, name, ha="center", va="center", fontsize=8, color=INK, bbox=tag, parse_math=False)
    return figure


def outline(shape: Shape) -> shapely.Polygon:
    smooth = regular_polygon(shape.center, shape.radius, 96) if isinstance(shape, Disc) else shape.corners()
    return shapely.Polygon(smooth)


def rings(shape: shapely.Geometry) -> Iterator[list[Point]]:
    for part in shapely.get_parts(shape):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            yield [(round(x, 4), round(y, 4)) for x, y in part.exterior.coords]
