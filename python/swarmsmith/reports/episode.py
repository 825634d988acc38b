"""`replay`: one episode, to watch."""

import html
from dataclasses import dataclass, field

from swarmsmith.architectures import Controllers, read_controller
from swarmsmith.designs.provenance import note_other_library, note_other_objectives
from swarmsmith.errors import InputError
from swarmsmith.libraries import LibraryLike
from swarmsmith.missions import MissionLike, load_mission
from swarmsmith.missions.variants import Variant, Vary, crossed
from swarmsmith.reports.recording import Recording
from swarmsmith.reports.replay_gif import write_gif
from swarmsmith.reports.replay_page import page_html
from swarmsmith.simulators import Run, open_spatial
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.storage.csv_writing import TABLE_FORMATS, write_table
from swarmsmith.storage.files import PathLike, output_path, write_text


@dataclass(frozen=True)
class Replay:
    """In a notebook it plays."""

    score: float  # NaN if the mission has no objective
    recording: Recording = field(repr=False)

    def _repr_html_(self) -> str:
        page = html.escape(page_html(self.recording))
        return f'<iframe sandbox="allow-scripts" srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'


def replay(
    mission: MissionLike,
    controllers: Controllers,
    *,
    library: LibraryLike | None = None,
    out: PathLike | None = None,
    controller: int = 0,
    seed: int = 1,
    noise: str = "simulation",
    vary: Vary | None = None,
    simulator: str | None = None,
    overwrite: bool = False,
) -> Replay:
    """Run the controller at position `controller` once. `out` gets a page (HTML), a GIF, or the table (CSV)."""
    run = Run(read_controller(controllers, controller, library), consecutive_seeds(seed, 1)[0])
    variant, *others = crossed(Variant(load_mission(mission), noise), vary)
    if others:
        raise InputError("a replay is one run; give each key in --vary a single value")
    with open_spatial(simulator, variant.mission, variant.noise, jobs=1) as engine:
        path = None if out is None else output_path(out, overwrite, (".html", ".htm", ".gif", *TABLE_FORMATS))
        if engine.mission.has_objective:
            note_other_objectives(controllers, engine)
        note_other_library(controllers, library)
        recording = Recording.of(engine, run)
    if path and path.suffix.lower() in TABLE_FORMATS:
        write_table(path, recording.trajectory.to_frame())
    elif path and path.suffix.lower() == ".gif":
        write_gif(recording, path)
    elif path:
        write_text(path, page_html(recording))
    return Replay(recording.scores[-1], recording)
