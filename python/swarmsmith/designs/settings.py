"""Everything that a design's result depends on, as JSON values."""

from collections.abc import Iterator
from typing import Any

from swarmsmith.methods import Method, Problem
from swarmsmith.missions import Mission, Scenario
from swarmsmith.simulators import Simulator
from swarmsmith.simulators.exploration import MicroscopicExploration
from swarmsmith.storage.files import slug
from swarmsmith.storage.identity import describe, digest

SETTINGS_FILE = "settings.json"

Settings = dict[str, Any]


def design_settings(
    simulator: type[Simulator], mission: Mission | Scenario, noise: str, method: Method, problem: Problem
) -> Settings:
    is_two_level = hasattr(method, "coarse_budget")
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
        **({"microscopic_model_version": MicroscopicExploration.model_version} if is_two_level else {}),
        **({"method_revision": method.revision} if hasattr(method, "revision") else {}),
    }


def folder_name(settings: Settings) -> str:
    mission = slug(settings["mission"]["name"]) or "mission"
    return f"{mission}-{settings['method']['type'].lower()}-seed{settings['seed']}-{digest(settings)}"


def lacking_in(mission: dict[str, Any]) -> set[str]:
    """What modules look for, and a described mission does not have. Of an external command's, nothing is known."""
    if "arena" not in mission:
        return set()
    colours = {region["color"] for region in mission["regions"].values()}
    return {"light", "black", "white"} - colours - ({"light"} if mission["lights"] else set())


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        values = f"was {old}, now {new}"
        yield f"{path} {values if len(values) < 80 else 'differs'}"
