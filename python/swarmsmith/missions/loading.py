"""From a name or a file to a checked mission."""

import re
import warnings
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from swarmsmith.errors import InputError, Note, located, suggestion
from swarmsmith.missions.argos_scenario import scenario_table
from swarmsmith.missions.builtin import BUILTIN_MISSIONS, builtin_text
from swarmsmith.missions.exploration import ExplorationMission
from swarmsmith.missions.mission import Mission
from swarmsmith.robots import EPUCK, robot_named
from swarmsmith.storage.files import PathLike, as_path, read_text
from swarmsmith.storage.toml_files import parse_toml, validated

MissionLike = Mission | PathLike

_BY_ROBOT = {kind.robot_type: kind for kind in (Mission, ExplorationMission)}


def load_mission(source: MissionLike) -> Mission:
    """A built-in mission by name, a mission file, or an AutoMoDe scenario file.

    `FILE.argos:MISSION` is a scenario file whose loop functions are that mission, whatever their label.
    """
    if isinstance(source, Mission):
        return source
    file, named = _split(source)
    text = _text(file)
    if named and not _is_xml(text):
        raise InputError(f"{file} is no scenario file, so it takes no mission after a colon")
    if not _is_xml(text):
        return mission_from({"name": Path(file).stem} | parse_toml(text, file), str(file))
    try:
        table, notes = scenario_table(text, named, partial(_table_beside, as_path(file)))
    except (InputError, RecursionError) as error:
        raise InputError(f"{file}: {error}") from None
    mission = mission_from(table | {"name": Path(file).stem}, str(source))
    for note in notes:
        warnings.warn(note, Note, stacklevel=2)
    return _without_repeated_obstacles(mission)


def mission_toml(source: MissionLike, mission: Mission) -> str:
    """The mission as a file: its own text, comments and all, if it came from one."""
    if not isinstance(source, Mission) and not _is_xml(text := _text(_split(source)[0])):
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


def _split(source: PathLike) -> tuple[PathLike, str | None]:
    """A scenario file, and the mission that is named after it."""
    parts = None if as_path(source).exists() else re.fullmatch(r"(.+?\.(?:argos|xml)):(.+)", str(source), re.IGNORECASE)
    if not parts:
        return source, None
    return parts[1], parts[2].lower() if parts[2].lower() in BUILTIN_MISSIONS else parts[2]


def _table_beside(scenario: Path, name: str) -> dict[str, Any]:
    """A file is looked for beside the scenario, and then in the current folder."""
    beside = scenario.parent / as_path(name)
    source = beside if name not in BUILTIN_MISSIONS and beside.exists() else name
    table = parse_toml(_text(source), source)
    is_trusted = name in BUILTIN_MISSIONS and "robot" not in table
    if not is_trusted and mission_from({"name": name} | table, str(source)).robot_type is not EPUCK:
        raise InputError(f"{name} is no e-puck's mission")
    return table


def _without_repeated_obstacles(mission: Mission) -> Mission:
    """A scenario and the mission that is named for it may both have one."""
    distinct = tuple(dict.fromkeys(mission.obstacles))
    return mission if distinct == mission.obstacles else mission.model_copy(update={"obstacles": distinct})


def _is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def _text(source: PathLike) -> str:
    if isinstance(source, str) and source.lower() in BUILTIN_MISSIONS:
        return builtin_text(source.lower())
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
