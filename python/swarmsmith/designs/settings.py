"""Everything that a design's result depends on, as JSON values."""

from collections.abc import Iterator
from typing import Any

from swarmsmith.designs.variation import Variation
from swarmsmith.libraries import Library, load_library
from swarmsmith.methods import Method, Problem
from swarmsmith.methods.protocol import prelude_of, version_of
from swarmsmith.methods.registry import start_of
from swarmsmith.missions import Mission, Scenario, mission_from
from swarmsmith.missions.mission import lacking_landmarks
from swarmsmith.simulators import Simulator
from swarmsmith.storage.files import slug
from swarmsmith.storage.identity import describe, digest

SETTINGS_FILE = "settings.json"
METHOD_VERSION = "method_revision"  # its key in stored settings, which leave out version 1

Settings = dict[str, Any]


def design_settings(
    simulator: type[Simulator],
    mission: Mission | Scenario,
    noise: str,
    method: Method,
    problem: Problem,
    variation: Variation,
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
        **({METHOD_VERSION: version_of(method)} if version_of(method) != 1 else {}),
        **({"variation": describe(variation)} if variation else {}),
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


def mission_in(described: dict[str, Any]) -> Mission:
    """The mission that stored settings describe, without its Python objective."""
    return mission_from({key: value for key, value in described.items() if key not in ("painting_order", "scorer")})


def lacking_in(mission: dict[str, Any]) -> frozenset[str]:
    """What modules look for, and a described mission does not have. Of an external command's, nothing is known."""
    if "arena" not in mission:
        return frozenset()
    tables = [table for key in ("regions", "wall_lights", "cases", "events") for table in mission.get(key, {}).values()]
    colors = (color for table in tables for color in (table.get("color"), *table.get("colors", {}).values()))
    return lacking_landmarks(colors, len(mission["lights"]))


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        values = f"was {old}, now {new}"
        yield f"{path} {values if len(values) < 80 else 'differs'}"
