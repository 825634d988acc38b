"""Single settings of a mission, named by their path in its file: duration, swarm.robots, lights.0.intensity."""

from collections.abc import Iterable, Mapping
from typing import Any

from swarmsmith.errors import InputError, choose, located, plain_name
from swarmsmith.missions.loading import mission_from
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.noise import VARIED


def setting_of(mission: Mission, path: str) -> Any:
    """None if this mission has no such setting."""
    try:
        holder, key = _place(_table(mission, [path]), path)
    except InputError:
        return None
    return holder[key]


def path_in(mission: Mission, path: str) -> str:
    """As the mission spells it. Raises InputError if it has no such setting."""
    table, steps = _table(mission, [path]), path.split(".")
    with located(f"{mission.name}: {path}"):
        return ".".join(str(_place(table, ".".join(steps[: n + 1]))[1]) for n in range(len(steps)))


def with_settings(mission: Mission, settings: Mapping[str, Any]) -> Mission:
    # What changes nothing is left out, so that such a mission is the same as the plain one.
    changes = {path: value for path, value in settings.items() if setting_of(mission, path) != value}
    if not changes:
        return mission
    table = _table(mission, changes)
    for path, value in changes.items():
        with located(f"{mission.name}: {path}"):
            holder, key = _place(table, path)
        holder[key] = value
    return mission_from({**table, "scorer": mission.scorer}, mission.name)


def _table(mission: Mission, paths: Iterable[str]) -> dict[str, Any]:
    """With the standard noise models written out. `varied` is there only if needed, for it would change identities."""
    noise = {name: model.model_dump(mode="json") for name, model in mission.noise_models.items()}
    if VARIED not in mission.noise and not any(plain_name(path).startswith(f"noise.{VARIED}") for path in paths):
        noise.pop(VARIED, None)
    return mission.model_dump(mode="json") | {"noise": noise}


def _place(value: Any, path: str) -> tuple[Any, str | int]:
    key: str | int = ""
    holder = None
    for step in path.split("."):
        holder = value
        if isinstance(holder, list):
            key = int(choose("position", step, map(str, range(len(holder)))))
        else:
            key = choose("key", step, holder if isinstance(holder, dict) else ())
        value = holder[key]
    return holder, key
