"""`mission`: a mission's map, or its file as a starting point."""

from swarmsmith.display.figures import FIGURE_FORMATS, save_figure
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.missions.loading import mission_toml
from swarmsmith.missions.map import draw_mission
from swarmsmith.storage.files import PathLike, output_path, write_text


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
