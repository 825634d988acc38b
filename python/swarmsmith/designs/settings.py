"""Everything that a design's result depends on, as JSON values."""

from collections.abc import Iterator
from typing import Any

from swarmsmith.libraries import Library, load_library
from swarmsmith.methods import Method, Problem
from swarmsmith.methods.protocol import prelude_of
from swarmsmith.methods.registry import start_of
from swarmsmith.missions import Mission, Scenario
from swarmsmith.simulators import Simulator
from swarmsmith.storage.files import slug
from swarmsmith.storage.identity import describe, digest

SETTINGS_FILE = "settings.json"

Settings = dict[str, Any]


def design_settings(
    simulator: type[Simulator], mission: Mission | Scenario, noise: str, method: Method, problem: Problem
) -> Settings:
    prelude, library = prelude_of(method, problem.budget), problem.space.library
    models = [simulator.model_class(prelude.model, mission)] if prelude else []
    return {
        "budget": problem.budget,
        "seed": problem.seed,
        "simulator": simulator.name,
        "model_version": simulator.model_version,
        "finish_on": None,
        "noise": noise,
        "time_limit": None,
        "method": describe(method),
        "space": describe(problem.space),
        "mission": describe(mission),
        **({} if library.is_default else {"library": describe(library)}),
        **{f"{model.name}_model_version": model.model_version for model in models},
        **({"method_revision": method.revision} if hasattr(method, "revision") else {}),
    }


def library_for(mission: Mission | Scenario, chosen: Library | None, method: Method) -> Library:
    """If none is chosen: that of the controller which the method starts from, or else the robot's own."""
    robot, start = mission.robot_type, start_of(method)
    if start:
        start.require(robot, "the mission")
    library = chosen or (start.library if start else load_library(robot.default_library))
    library.require(robot, f"the mission {mission.name}")
    return library


def folder_name(settings: Settings) -> str:
    mission = slug(settings["mission"]["name"]) or "mission"
    return f"{mission}-{settings['method']['type'].lower()}-seed{settings['seed']}-{digest(settings)}"


def lacking_in(mission: dict[str, Any]) -> set[str]:
    """What modules look for, and a described mission does not have. Of an external command's, nothing is known."""
    if "arena" not in mission:
        return set()
    colours = {region["color"] for region in mission["regions"].values()}
    return {f"{colour} floor" for colour in {"black", "white"} - colours} | (set() if mission["lights"] else {"light"})


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        values = f"was {old}, now {new}"
        yield f"{path} {values if len(values) < 80 else 'differs'}"
