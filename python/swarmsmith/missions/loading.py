"""From a name or a file to a checked mission."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w

from swarmsmith.errors import InputError, located, suggestion
from swarmsmith.missions.argos_scenario import scenario_table
from swarmsmith.missions.exploration import ExplorationMission
from swarmsmith.missions.mission import Mission
from swarmsmith.robots import EPUCK, robot_named
from swarmsmith.storage.files import PathLike, as_path, read_text
from swarmsmith.storage.toml_files import parse_toml, validated

MissionLike = Mission | PathLike

_BY_ROBOT = {kind.robot_type: kind for kind in (Mission, ExplorationMission)}
_BUILTIN = files("swarmsmith.missions").joinpath("builtin")
BUILTIN_MISSIONS = tuple(sorted(file.name.removesuffix(".toml") for file in _BUILTIN.iterdir()))


def load_mission(source: MissionLike) -> Mission:
    """A built-in mission by name, a mission file, or an AutoMoDe scenario file."""
    if isinstance(source, Mission):
        return source
    text = _text(source)
    table = _from_scenario(text, source) if _is_xml(text) else parse_toml(text, source)
    if _is_xml(text) or "name" not in table:
        table["name"] = Path(source).stem
    return mission_from(table, str(source))


def mission_toml(source: MissionLike, mission: Mission) -> str:
    """The mission as a file: its own text, comments and all, if it came from one."""
    if not isinstance(source, Mission) and not _is_xml(text := _text(source)):
        return text
    table = _without_none(mission.canonical())
    if not mission.scorer:
        return tomli_w.dumps(table)
    del table["objective"]
    table.pop("score", None)
    if not mission.is_scored_by_positions:
        del table["goal"]  # its file can only have that of its own cost
    advice = f"--objective FILE.py:NAME --goal {mission.goal}"
    return f"# Its objective was a Python function. To score by that, add {advice}\n{tomli_w.dumps(table)}"


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    return list(map(_without_none, value)) if isinstance(value, list) else value


def _from_scenario(text: str, source: PathLike) -> dict[str, Any]:
    try:
        return scenario_table(text, lambda name: parse_toml(_text(name), name))
    except (InputError, RecursionError) as error:
        raise InputError(f"{source}: {error}") from None


def _is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def _text(source: PathLike) -> str:
    if isinstance(source, str) and source.lower() in BUILTIN_MISSIONS:
        return _BUILTIN.joinpath(f"{source.lower()}.toml").read_text(encoding="utf-8")
    path = as_path(source)
    if not path.exists() and not path.suffix:
        hint = suggestion(path.name, BUILTIN_MISSIONS)
        raise InputError(f"'{source}' is neither a file nor a built-in mission; {hint}")
    return read_text(path, megabytes=4)


def mission_from(table: Mapping[str, Any], origin: str = "mission") -> Mission:
    """A mission from the keys and values of a mission file."""
    with located(origin):
        kind = _BY_ROBOT[robot_named(table.get("robot", EPUCK.name))]
    keys = {key: value for key, value in table.items() if key != "robot"}
    for robot, other in _BY_ROBOT.items():
        if strays := [key for key in keys if key in other.model_fields and key not in kind.model_fields]:
            needed = f'robot = "{robot.name}"'
            raise InputError(f"{origin}: {strays[0]} is for a mission that has {needed} above its first table")
    return validated(kind, keys, origin)


def load_exploration(source: MissionLike, purpose: str) -> ExplorationMission:
    mission = load_mission(source)
    if not isinstance(mission, ExplorationMission):
        raise InputError(f"{purpose} is for a khepera's mission, such as exploration; {mission.name} is for the e-puck")
    return mission
