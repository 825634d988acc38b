"""Which simulator runs, when the user has or has not said."""

from swarmsmith.errors import InputError, choose
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.argos.pool import Argos
from swarmsmith.simulators.base import Simulator
from swarmsmith.simulators.builtin import Builtin
from swarmsmith.simulators.external import Command, External
from swarmsmith.simulators.spatial import SpatialSimulator

SIMULATORS: dict[str, type[SpatialSimulator]] = {"argos": Argos, "builtin": Builtin}


def simulator_name(wanted: str | None) -> str:
    """ARGoS where it is installed, and the built-in simulator elsewhere."""
    if wanted is None:
        return "argos" if find_installation().usable else "builtin"
    name = choose("simulator", wanted, SIMULATORS)
    if name == "argos" and not (installation := find_installation()).usable:
        raise InputError(f"--simulator argos: {installation.status}. {installation.remedy} Or use --simulator builtin.")
    return name


def open_spatial(
    wanted: str | None, mission: MissionLike, noise: str = "simulation", jobs: int | None = None
) -> SpatialSimulator:
    loaded = load_mission(mission)
    return SIMULATORS[simulator_name(wanted)](loaded, noise, jobs)


def open_simulator(
    wanted: str | Command | None, mission: MissionLike, noise: str = "simulation", jobs: int | None = None
) -> Simulator:
    if not isinstance(wanted, Command):
        return open_spatial(wanted, mission, noise, jobs)
    if isinstance(mission, Mission):
        raise InputError("an external command needs the path of its own scenario file as the mission")
    return External(wanted, mission, noise, jobs)
