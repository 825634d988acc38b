"""Swarmsmith designs control software for robot swarms.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swarmsmith.designs import Design, Observer, design, load_design
    from swarmsmith.diagnosis import doctor
    from swarmsmith.errors import InputError, RunFailed, SwarmsmithError
    from swarmsmith.evaluation import evaluate
    from swarmsmith.machines import Machine, Space, State, Transition, parse_machine, read_machines
    from swarmsmith.methods import IcePop
    from swarmsmith.missions import Mission, Trajectory, load_mission, mission_from

__all__ = [
    "Design",
    "IcePop",
    "InputError",
    "Machine",
    "Mission",
    "Observer",
    "RunFailed",
    "Space",
    "State",
    "SwarmsmithError",
    "Trajectory",
    "Transition",
    "design",
    "doctor",
    "evaluate",
    "load_design",
    "load_mission",
    "mission_from",
    "parse_machine",
    "read_machines",
]

# From the lightest to the heaviest.
_HOMES = ("errors", "machines", "missions", "methods", "designs", "evaluation", "diagnosis")


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"swarmsmith.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'swarmsmith' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
