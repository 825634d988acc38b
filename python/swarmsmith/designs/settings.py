"""Everything that a design's result depends on, as JSON values."""

from collections.abc import Iterator
from typing import Any

from swarmsmith.designs.describing import describe, digest
from swarmsmith.files import slug
from swarmsmith.methods import Method, Problem
from swarmsmith.missions import Mission, Scenario
from swarmsmith.simulators import Simulator

Settings = dict[str, Any]


def design_settings(
    simulator: type[Simulator], mission: Mission | Scenario, noise: str, method: Method, problem: Problem
) -> Settings:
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
    }


def folder_name(settings: Settings) -> str:
    mission = slug(settings["mission"]["name"]) or "mission"
    return f"{mission}-{settings['method']['type'].lower()}-seed{settings['seed']}-{digest(settings)}"


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        values = f"was {old}, now {new}"
        yield f"{path} {values if len(values) < 80 else 'differs'}"
