"""Swarmsmith designs control software for robot swarms.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swarmsmith.analysis.comparison import Comparison, compare
    from swarmsmith.calibration import Calibration, calibrate
    from swarmsmith.designs import Design, design, load_design
    from swarmsmith.diagnosis import doctor
    from swarmsmith.errors import InputError, Note, RunFailed, SwarmsmithError
    from swarmsmith.evaluation import evaluate
    from swarmsmith.exports.exporting import Export, export
    from swarmsmith.exports.remote import fleet
    from swarmsmith.machines import Machine, Space, State, Transition, parse_machine, read_machines
    from swarmsmith.methods import (
        Best,
        Chocolate,
        IcePop,
        Manual,
        MdpsoOcba,
        Problem,
        RandomSearch,
        Request,
        Sorbet,
        TwoLevel,
        Vanilla,
    )
    from swarmsmith.missions import Event, Mission, Trajectory, load_mission, load_objective, mission_from
    from swarmsmith.reports.episode import Replay, replay
    from swarmsmith.reports.mission_map import mission
    from swarmsmith.reports.plotting import plot
    from swarmsmith.reports.portrait import show
    from swarmsmith.simulators import Command, Observer, Run
    from swarmsmith.simulators.macroscopic import Bounds, MeanField, bounds
    from swarmsmith.studies.outcome import Study
    from swarmsmith.studies.running import study
    from swarmsmith.studies.saving import load_study
    from swarmsmith.tracing import score, trace

__all__ = [
    "Best",
    "Bounds",
    "Calibration",
    "Chocolate",
    "Command",
    "Comparison",
    "Design",
    "Event",
    "Export",
    "IcePop",
    "InputError",
    "Machine",
    "Manual",
    "MdpsoOcba",
    "MeanField",
    "Mission",
    "Note",
    "Observer",
    "Problem",
    "RandomSearch",
    "Replay",
    "Request",
    "Run",
    "RunFailed",
    "Sorbet",
    "Space",
    "State",
    "Study",
    "SwarmsmithError",
    "Trajectory",
    "Transition",
    "TwoLevel",
    "Vanilla",
    "bounds",
    "calibrate",
    "compare",
    "design",
    "doctor",
    "evaluate",
    "export",
    "fleet",
    "load_design",
    "load_mission",
    "load_objective",
    "load_study",
    "mission",
    "mission_from",
    "parse_machine",
    "plot",
    "read_machines",
    "replay",
    "score",
    "show",
    "study",
    "trace",
]

# From the lightest to the heaviest.
_HOMES = ("errors", "machines", "missions", "simulators", "tracing", "diagnosis", "methods", "designs", "evaluation")
_OWN_HOMES = {
    "reports.mission_map": ("mission",),
    "calibration": ("Calibration", "calibrate"),
    "simulators.macroscopic": ("Bounds", "MeanField", "bounds"),
    "reports.portrait": ("show",),
    "reports.episode": ("Replay", "replay"),
    "reports.plotting": ("plot",),
    "analysis.comparison": ("Comparison", "compare"),
    "studies.outcome": ("Study",),
    "studies.saving": ("load_study",),
    "exports.exporting": ("Export", "export"),
    "exports.remote": ("fleet",),
    "studies.running": ("study",),
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'swarmsmith' has no attribute '{name}'")
    homes = [home for home, names in _OWN_HOMES.items() if name in names] or _HOMES
    modules = (import_module(f"swarmsmith.{home}") for home in homes)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
