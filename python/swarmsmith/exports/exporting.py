"""`export`: a folder for one target."""

import html
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from swarmsmith.architectures import Controller, Controllers, read_controller
from swarmsmith.architectures.reading import CONTROLLER_FILE
from swarmsmith.designs import Design
from swarmsmith.designs.provenance import design_of, note_other_library, other_objective
from swarmsmith.designs.settings import mission_in
from swarmsmith.errors import InputError, choose, whole_number
from swarmsmith.exports.argos import PLUGIN, argos_files
from swarmsmith.exports.contents import Contents, from_template
from swarmsmith.exports.fleet_file import FLEET_FILE, fleet_template, parse_fleet
from swarmsmith.exports.overo import overo_files
from swarmsmith.exports.pi_puck import pi_puck_files
from swarmsmith.libraries import LIBRARY_FILE, LibraryLike
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.robots import EPUCK
from swarmsmith.simulators import MAX_SEED
from swarmsmith.storage.files import PathLike, as_path, output_folder, output_path, read_text, replacing
from swarmsmith.storage.json_files import EXPORT_FORMAT, record_text

EXPORT_FILE = "export.json"
_FLEET_SCRIPT = "fleet"


@dataclass(frozen=True)
class Export:
    target: str
    folder: Path
    controller: Controller
    mission: str
    files: list[str]
    remark: str = ""  # if its mission does not score as the design's did

    def __str__(self) -> str:
        steps = f"List your robots in {self.folder / FLEET_FILE}, and see README.md beside it."
        if self.target == "argos":
            steps = f"Run it with: cd {shlex.quote(str(self.folder))} && argos3 -c experiment.argos"
            steps += "" if PLUGIN in self.files else "\nFirst build its plugin, as its README.md says."
        return (
            f"Wrote {self.folder} for {self.target}, with the mission {self.mission}.\n{steps}\n{self.remark}".rstrip()
        )


def export(
    controllers: Controllers,
    target: str,
    out: PathLike,
    *,
    library: LibraryLike | None = None,
    mission: MissionLike | None = None,
    controller: int = 0,
    noise: str = "simulation",
    seed: int = 1,
    fleet: PathLike | None = None,
    overwrite: bool = False,
) -> Export:
    """Write what `target` needs to run a controller: "argos", "overo" or "pi-puck".

    The mission is by default a design's own, or else aac. `noise` and `seed` are for ARGoS, and `fleet`, a fleet
    file, for robots. A fleet file that is already in `out` is kept, unless `fleet` names another.
    """
    target = choose("target", target, ["argos", "overo", "pi-puck"])
    chosen, folder = read_controller(controllers, controller, library), output_folder(out)
    chosen.require(EPUCK, "export")
    design = design_of(controllers)
    note_other_library(controllers, library)
    loaded = _designed_for(design, target) if mission is None else load_mission(mission)
    chosen.require(loaded.robot_type, f"the mission {loaded.name}")
    remark = _remark(design, loaded) if target == "argos" or (mission is not None and loaded.has_objective) else ""
    if target == "argos":
        contents = argos_files(chosen, loaded, noise, whole_number("--seed", seed, 1, MAX_SEED), folder)
    else:
        contents = _robot_files(target, chosen, loaded, folder, fleet)
    if remark:
        contents["README.md"] = f"{contents['README.md']!s}\n{html.escape(remark, quote=False)}\n"
    contents[CONTROLLER_FILE] = f"{chosen}\n"
    if chosen.library.digest:
        contents[LIBRARY_FILE] = chosen.library.text
    sent = [name for name in contents if name not in (FLEET_FILE, _FLEET_SCRIPT)]
    contents[EXPORT_FILE] = record_text({"target": target, "files": sent}, EXPORT_FORMAT)
    _write(folder, contents, overwrite)
    return Export(target, folder, chosen, loaded.name, list(contents), remark)


def _designed_for(design: Design | None, target: str) -> Mission:
    if design is None:
        return load_mission("aac")
    table = design.settings["mission"]
    if "arena" not in table or ("scorer" in table and table["objective"] and target == "argos"):
        origin = design.folder or "this design"
        raise InputError(f"{origin} was designed with an external command or a Python objective; name a --mission")
    return mission_in(table)


def _remark(design: Design | None, mission: Mission) -> str:
    if not mission.has_objective:
        return "ARGoS prints no score, for it cannot call an objective in Python."
    other = design and other_objective(design, mission)
    return f"Note: {other}." if other else ""


def _robot_files(target: str, chosen: Controller, mission: Mission, folder: Path, fleet: PathLike | None) -> Contents:
    path = folder / FLEET_FILE if fleet is None else as_path(fleet)
    text = read_text(path, megabytes=1) if fleet or path.exists() else fleet_template(target, mission.swarm.robots)
    robots = parse_fleet(text, path)
    if (
        robots.ssh_config
        and not Path(robots.ssh_config).expanduser().is_absolute()
        and path.parent.resolve() != folder.resolve()
    ):
        raise InputError(f"{path}: ssh_config needs its full path, for this file is copied to {folder}")
    contents = overo_files(chosen, mission, robots) if target == "overo" else pi_puck_files(chosen, mission)
    if not path.exists() or path.resolve() != (folder / FLEET_FILE).resolve():
        contents[FLEET_FILE] = text
    return contents | {_FLEET_SCRIPT: from_template("fleet.sh", interpreter=shlex.quote(sys.executable))}


def _write(folder: Path, contents: Contents, overwrite: bool) -> None:
    """A file that would not change is left alone, so that `make` does not build again."""
    encoded = {folder / name: text.encode() if isinstance(text, str) else text for name, text in contents.items()}
    changed = {path: data for path, data in encoded.items() if not path.is_file() or path.read_bytes() != data}
    for path in sorted(changed, key=lambda path: not path.exists()):
        output_path(path, overwrite)
    for path, data in changed.items():
        with replacing(path) as temporary:
            temporary.write_bytes(data)
            if path.name == _FLEET_SCRIPT:
                temporary.chmod(temporary.stat().st_mode | 0o111)
