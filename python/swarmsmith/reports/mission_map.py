"""`mission`: a mission's map, or its file as a starting point."""

from typing import TYPE_CHECKING

import shapely

from swarmsmith.files import PathLike, output_path, write_text
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.missions.loading import mission_toml
from swarmsmith.reports.figures import FIGURE_FORMATS, INK, save_figure
from swarmsmith.reports.scenery import Scenery, outline, rings

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def mission(source: MissionLike, *, out: PathLike | None = None, overwrite: bool = False) -> Mission:
    """Load and check a mission. `out` gets its map (SVG, PNG or PDF) or its mission file (TOML)."""
    loaded = load_mission(source)
    if out is not None:
        path = output_path(out, overwrite, (*FIGURE_FORMATS, ".toml"))
        if path.suffix.lower() in FIGURE_FORMATS:
            save_figure(draw_mission(loaded), path)
        else:
            write_text(path, mission_toml(source, loaded))
    return loaded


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
