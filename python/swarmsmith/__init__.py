"""Swarmsmith designs control software for robot swarms.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swarmsmith.analysis.comparison import Comparison, compare
    from swarmsmith.architectures import Controller, read_machines
    from swarmsmith.architectures.machine import Machine, Space, State, Transition, parse_machine
    from swarmsmith.designs import Design, design, load_design
    from swarmsmith.designs.evaluation import evaluate
    from swarmsmith.designs.simplifying import Simplified, simplify
    from swarmsmith.errors import InputError, Note, RunFailed, SwarmsmithError
    from swarmsmith.exploration.calibration import Calibration, calibrate
    from swarmsmith.exploration.macroscopic import Bounds, MeanField, bounds
    from swarmsmith.exports.exporting import Export, export
    from swarmsmith.exports.remote import fleet
    from swarmsmith.libraries import Library, load_library
    from swarmsmith.libraries.loading import library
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
    from swarmsmith.robustness.outcome import Stress
    from swarmsmith.robustness.stressing import stress
    from swarmsmith.simulators import Command, Observer, Run
    from swarmsmith.simulators.diagnosis import doctor
    from swarmsmith.simulators.tracing import score, trace
    from swarmsmith.studies.outcome import Study
    from swarmsmith.studies.running import study
    from swarmsmith.studies.saving import load_study

__all__ = [
    "Best",
    "Bounds",
    "Calibration",
    "Chocolate",
    "Command",
    "Comparison",
    "Controller",
    "Design",
    "Event",
    "Export",
    "IcePop",
    "InputError",
    "Library",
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
    "Simplified",
    "Sorbet",
    "Space",
    "State",
    "Stress",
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
    "library",
    "load_design",
    "load_library",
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
    "simplify",
    "stress",
    "study",
    "trace",
]

_NAMES_BY_MODULE = {
    "errors": "InputError Note RunFailed SwarmsmithError",
    "libraries": "Library load_library",
    "libraries.loading": "library",
    "architectures": "Controller read_machines",
    "architectures.machine": "Machine Space State Transition parse_machine",
    "missions": "Event Mission Trajectory load_mission load_objective mission_from",
    "simulators": "Command Observer Run",
    "simulators.diagnosis": "doctor",
    "simulators.tracing": "score trace",
    "exploration.calibration": "Calibration calibrate",
    "exploration.macroscopic": "Bounds MeanField bounds",
    "methods": "Best Chocolate IcePop Manual MdpsoOcba Problem RandomSearch Request Sorbet TwoLevel Vanilla",
    "designs": "Design design load_design",
    "designs.evaluation": "evaluate",
    "designs.simplifying": "Simplified simplify",
    "robustness.outcome": "Stress",
    "robustness.stressing": "stress",
    "analysis.comparison": "Comparison compare",
    "reports.episode": "Replay replay",
    "reports.mission_map": "mission",
    "reports.plotting": "plot",
    "reports.portrait": "show",
    "studies.outcome": "Study",
    "studies.running": "study",
    "studies.saving": "load_study",
    "exports.exporting": "Export export",
    "exports.remote": "fleet",
}


def __getattr__(name: str) -> object:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            return getattr(import_module(f"swarmsmith.{module}"), name)
    raise AttributeError(f"module 'swarmsmith' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
