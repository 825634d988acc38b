"""A mission's map, with its regions named."""

from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from swarmsmith.display.figures import INK
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.objectives import Crossings
from swarmsmith.missions.scenery import Scenery, outline, typical_regions

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TAG = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}
_DASHED: dict[str, Any] = {"linestyle": "--", "color": INK, "linewidth": 0.8}


def draw_mission(mission: Mission) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.6, 5.8), layout="constrained")
    axes = figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(f"{mission.name[:32]}: {mission.swarm.robots} robots, {mission.duration:g} s", parse_math=False)
    draw_map(mission, axes)
    return figure


def draw_map(mission: Mission, axes: "Axes", is_detailed: bool = True) -> None:
    """Without detail, nothing is named, and the start is the only outline."""
    Scenery.of(mission).draw(axes)
    arena, names = shapely.Polygon(mission.arena.corners()), _Names(axes, mission)
    for name, light in mission.wall_lights.items() if is_detailed else ():
        first = light.blocks(mission)[0]
        inside = shapely.LineString([first[len(first) // 2], arena.centroid.coords[0]]).interpolate(
            0.25, normalized=True
        )
        names.add(_name(mission, name) + " (any one)" * light.one_block, inside)
    areas: list[tuple[str, shapely.Geometry, bool]]
    areas = [(_name(mission, n), outline(r), bool(mission.colors_of(n))) for n, r in typical_regions(mission).items()]
    if not is_detailed:
        areas = [area for area in areas if area[0] in [start.start for start in mission.starts.values()]]
    for key, start in mission.starts.items():
        areas += [(f"{key}.ring", start.ring.extent(), False)] if start.ring else []
    for name, shape, is_painted in sorted(areas, key=lambda area: not area[2]):
        area = shapely.MultiPolygon(
            [part for part in shapely.get_parts(arena.intersection(shape)) if isinstance(part, shapely.Polygon)]
        )
        for edge in shapely.get_rings(shapely.get_parts(area)) if not is_painted else ():
            axes.plot(*shapely.get_coordinates(edge).T, **_DASHED)
        # A painted region is named in its middle, and any other on its line, so nested ones stay apart.
        if area.area and is_detailed:
            names.add(name, area.representative_point() if is_painted else area.boundary)
    for term in mission.objective:
        if isinstance(term, Crossings):
            _draw_crossing(term, axes)


class _Names:
    """Each goes to the first place along its line that is clear of the earlier ones."""

    def __init__(self, axes: "Axes", mission: Mission) -> None:
        self._axes, self._places = axes, [shapely.Point(1e6, 0)]
        self._clearance = 0.2 * max(np.ptp(mission.arena.corners(), axis=0))

    def add(self, name: str, where: Any) -> None:
        shares = (0.6 + np.arange(10) / 10) % 1
        places = (
            [where] if isinstance(where, shapely.Point) else [where.interpolate(s, normalized=True) for s in shares]
        )
        place = max(places, key=lambda each: min(self._clearance, *(each.distance(other) for other in self._places)))
        self._places.append(place)
        look = {"ha": "center", "va": "center", "fontsize": 8, "color": INK, "bbox": _TAG}
        self._axes.text(place.x, place.y, name, look, parse_math=False)


def _name(mission: Mission, name: str) -> str:
    """With its colours, if they change."""
    colors = [color for color in mission.colors_of(name) if color != "dark"]
    return f"{name} ({' or '.join(colors)})" if len(colors) > 1 else name


def _draw_crossing(term: Crossings, axes: "Axes") -> None:
    """The arrows point the way that counts upwards."""
    start, end = np.array(term.start), np.array(term.end)
    rightwards = np.array([end[1] - start[1], start[0] - end[0]]) * 0.25
    axes.plot(*zip(start, end, strict=True), color="#d7191c", linewidth=1)
    for place in (start + share * (end - start) for share in (0.2, 0.8)):
        arrow = {"arrowstyle": "-|>", "color": "#d7191c", "linewidth": 1.2}
        axes.annotate("", tuple(place + rightwards), tuple(place - rightwards), arrowprops=arrow)
