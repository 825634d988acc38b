"""Which simulator runs, when the user has or has not said."""

from swarmsmith.errors import InputError, choose
from swarmsmith.missions import Mission
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.base import Simulator


def simulator_name(wanted: str | None) -> str:
    """ARGoS where it is installed, and the built-in simulator elsewhere."""
    if wanted is None:
        return "argos" if find_installation().usable else "builtin"
    name = choose("simulator", wanted, ["argos", "builtin"])
    if name == "argos" and not (installation := find_installation()).usable:
        raise InputError(f"--simulator argos: {installation.status}. {installation.remedy} Or use --simulator builtin.")
    return name


def open_simulator(
    wanted: str | None, mission: Mission, noise: str = "simulation", jobs: int | None = None
) -> Simulator:
    if simulator_name(wanted) == "argos":
        from swarmsmith.simulators.argos.pool import Argos

        return Argos(mission, noise, jobs)
    from swarmsmith.simulators.builtin import Builtin

    return Builtin(mission, noise, jobs)
