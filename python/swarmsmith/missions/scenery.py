"""A mission seen from above, as filled outlines that any canvas can draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import shapely

from swarmsmith.missions.exploration import ExplorationMission
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.schema import Point
from swarmsmith.missions.shapes import Disc, Region, Shape, moved_to, regular_polygon, zone_of
from swarmsmith.missions.world_state import WorldState

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLOOR = {"black": "#24272b", "gray": "#c4c7cc", "white": "#ffffff"}
_WALL, _LIGHT, _LIGHT_RIM = "#7a5c3e", "#ffd83d", "#b58900"
_POINT = "#d7191c"
LED_COLOURS = {
    "dark": "#4a4038",
    "red": "#f01818",
    "green": "#00b82e",
    "blue": "#1f4fff",
    "yellow": "#ffe600",
    "magenta": "#ff1fe0",
    "cyan": "#00e0f0",
}


@dataclass(frozen=True)
class Scenery:
    layers: list[tuple[str, list[Point]]]  # a colour and an outline, from the bottom up
    bounds: tuple[float, float, float, float]  # left, bottom, right, top

    @classmethod
    def of(cls, mission: Mission, world: WorldState | None = None, time: float = 0) -> "Scenery":
        """As it is at that time of a run. Without a run, all that can have a colour shows its first."""
        arena = shapely.Polygon(mission.arena.corners())
        size = max(np.ptp(mission.arena.corners(), axis=0))
        colors = _colors_at(mission, world, time) if world else _first_colors(mission)
        regions = world.regions if world else typical_regions(mission)
        layers: list[tuple[str, shapely.Geometry]]
        layers = [(_WALL, arena.buffer(0.008 * size, join_style="mitre")), (_FLOOR["gray"], arena)]
        layers += [(_FLOOR[colors[n]], outline(r).intersection(arena)) for n, r in regions.items() if n in colors]
        layers += [(_WALL, shapely.Polygon(solid.corners())) for solid in mission.solids]
        for point in mission.points_of_interest if isinstance(mission, ExplorationMission) else ():
            layers.append((_POINT, shapely.LineString([point.start, point.end]).buffer(0.01 * size, cap_style="flat")))
        for light in mission.lights:
            for colour, radius in ((_LIGHT_RIM, 0.02), (_LIGHT, 0.016)):
                layers.append((colour, shapely.Point(light.position[:2]).buffer(radius * size)))
        bounds = shapely.total_bounds([shape for _, shape in layers]) + 0.02 * size * np.array([-1, -1, 1, 1])
        for name, wall_light in mission.wall_lights.items():
            for index, block in enumerate(wall_light.blocks(mission)):
                color = colors[name] if index == (world.blocks.get(name, 0) if world else 0) else "dark"
                radius = size * (0.007 if color == "dark" else 0.014)
                layers += [(LED_COLOURS[color], shapely.Point(led).buffer(radius, quad_segs=4)) for led in block]
        return cls([(colour, ring) for colour, shape in layers for ring in rings(shape)], tuple(bounds.tolist()))

    def draw(self, axes: "Axes") -> None:
        for colour, ring in self.layers:
            axes.fill(*zip(*ring, strict=True), facecolor=colour, linewidth=0)
        left, bottom, right, top = self.bounds
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")


def typical_regions(mission: Mission) -> dict[str, Region]:
    """One whose centre is drawn lies in the middle of its zone."""
    regions = dict(mission.regions)
    for name in mission.drawn_regions:
        middle = mission.extent(str(zone_of(regions[name]))).representative_point()
        regions[name] = moved_to(regions[name], (middle.x, middle.y))
    return regions


def _first_colors(mission: Mission) -> dict[str, str]:
    lit = ((n, c) for n in (*mission.regions, *mission.wall_lights) for c in mission.colors_of(n) if c != "dark")
    return dict(reversed(list(lit)))


def _colors_at(mission: Mission, world: WorldState, time: float) -> dict[str, str]:
    colors: dict[str, str] = {name: region.color for name, region in mission.regions.items() if region.color}
    colors |= {name: light.color for name, light in mission.wall_lights.items()}
    colors |= mission.cases[world.case].colors if world.case else {}
    for _, name in sorted((when, name) for name, when in world.events.items() if when and when <= time):
        colors |= mission.events[name].colors
    return colors


def outline(shape: Shape) -> shapely.Polygon:
    smooth = regular_polygon(shape.center, shape.radius, 96) if isinstance(shape, Disc) else shape.corners()
    return shapely.Polygon(smooth)


def rings(shape: shapely.Geometry) -> Iterator[list[Point]]:
    for part in shapely.get_parts(shape):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            yield [(round(x, 4), round(y, 4)) for x, y in part.exterior.coords]
