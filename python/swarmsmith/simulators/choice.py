"""Which simulator runs, when the user has or has not said."""

from swarmsmith.errors import InputError, choose
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.robots import EPUCK, KHEPERA, Robot
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.argos.pool import Argos
from swarmsmith.simulators.base import Simulator
from swarmsmith.simulators.builtin import Builtin
from swarmsmith.simulators.exploration import MicroscopicExploration, SpatialExploration
from swarmsmith.simulators.external import Command, External
from swarmsmith.simulators.spatial import SpatialSimulator

# By robot, and then by name. The first that is installed is the default.
_SIMULATORS: dict[Robot, dict[str, type[SpatialSimulator]]] = {
    EPUCK: {"argos": Argos, "builtin": Builtin},
    KHEPERA: {"builtin": SpatialExploration, "microscopic": MicroscopicExploration},
}
SIMULATOR_NAMES = list(dict.fromkeys(name for each in _SIMULATORS.values() for name in each))


def simulator_class(wanted: str | None, robot: Robot) -> type[SpatialSimulator]:
    """Installed or not, for a cluster's workers may have what this machine lacks."""
    own = _SIMULATORS[robot]
    if wanted is None:
        return next(kind for kind in own.values() if kind is not Argos or find_installation().usable)
    if (name := choose("simulator", wanted, SIMULATOR_NAMES)) not in own:
        raise InputError(f"--simulator {name} cannot run the {robot.name}'s missions; use {' or '.join(own)}")
    return own[name]


def require_installed(name: str) -> None:
    if name == "argos" and not (installation := find_installation()).usable:
        raise InputError(f"--simulator argos: {installation.status}. {installation.remedy} Or use --simulator builtin.")


def open_spatial(
    wanted: str | None, mission: MissionLike, noise: str = "simulation", jobs: int | None = None
) -> SpatialSimulator:
    loaded = load_mission(mission)
    kind = simulator_class(wanted, loaded.robot_type)
    require_installed(kind.name)
    return kind(loaded, noise, jobs)


def open_simulator(
    wanted: str | Command | None, mission: MissionLike, noise: str = "simulation", jobs: int | None = None
) -> Simulator:
    if not isinstance(wanted, Command):
        return open_spatial(wanted, mission, noise, jobs)
    if isinstance(mission, Mission):
        raise InputError("an external command needs the path of its own scenario file as the mission")
    return External(wanted, mission, noise, jobs)
