"""From a name or a file to a checked mission, or to a message that names the key at fault."""

import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from swarmsmith.errors import InputError, suggestion
from swarmsmith.files import PathLike, read_text
from swarmsmith.missions.argos_scenario import scenario_table
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.schema import Table

MissionLike = Mission | PathLike

_BUILTIN = files("swarmsmith.missions").joinpath("builtin")
BUILTIN_MISSIONS = tuple(sorted(file.name.removesuffix(".toml") for file in _BUILTIN.iterdir()))


def load_mission(source: MissionLike) -> Mission:
    """A built-in mission by name, a mission file, or an AutoMoDe scenario file."""
    if isinstance(source, Mission):
        return source
    text = _text(source)
    try:
        table = scenario_table(text, lambda name: tomllib.loads(_text(name))) if _is_xml(text) else tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not TOML: {error}. Text needs straight quotes, and decimals a point") from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if _is_xml(text) or "name" not in table:
        table["name"] = Path(source).stem
    return mission_from(table, str(source))


def mission_toml(source: MissionLike, mission: Mission) -> str:
    """The mission as a file: its own text, comments and all, if it came from one."""
    if not isinstance(source, Mission) and not _is_xml(text := _text(source)):
        return text
    return tomli_w.dumps(mission.model_dump(mode="json", exclude_none=True))


def _is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def _text(source: PathLike) -> str:
    if isinstance(source, str) and source.lower() in BUILTIN_MISSIONS:
        return _BUILTIN.joinpath(f"{source.lower()}.toml").read_text(encoding="utf-8")
    path = Path(source)
    if not path.exists() and not path.suffix:
        hint = suggestion(path.name, BUILTIN_MISSIONS)
        raise InputError(f"'{source}' is neither a file nor a built-in mission; {hint}")
    return read_text(path, megabytes=4)


def mission_from(table: Mapping[str, Any], origin: str = "mission") -> Mission:
    """A mission from the keys and values of a mission file."""
    if table.get("format", 1) != 1:
        raise InputError(f"{origin}: format: this Swarmsmith reads format 1, not {table['format']!r}; upgrade it")
    try:
        return Mission.model_validate(table)
    except ValidationError as error:
        # A misspelt key is also reported as a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise InputError(f"{origin}: {_explain(first, table)}") from None


def _explain(problem: ErrorDetails, table: Mapping[str, Any]) -> str:
    key, kind, context = _key_path(problem, table), problem["type"], problem.get("ctx", {})
    if kind == "extra_forbidden":
        known = sorted({name for model in _tables(Table) for name in model.model_fields} - {"scorer"})
        name = str(problem["loc"][-1])
        hint = "it belongs under another heading" if name in known else suggestion(name, known)
        return f"{key}: unknown key; {hint}"
    if kind == "missing":
        return f"{key} is missing"
    if kind == "union_tag_not_found":
        return f"{key}.{context['discriminator'].strip(chr(39))} is missing"
    if kind == "union_tag_invalid":
        tag = context["discriminator"].strip("'")
        return f"{key}.{tag}: '{context['tag']}' is not one of {context['expected_tags']}"
    if kind == "value_error":
        return f"{key}: {context['error']}" if key else str(context["error"])
    message = problem["msg"].replace("Input should", "should").replace("Tuple", "the list").replace("tuple", "list")
    return f"{key}: {message}" + ("" if kind.startswith("too_") else f", not {str(problem['input'])[:60]!r}")


def _key_path(problem: ErrorDetails, value: Any) -> str:
    """The problem's place as the file spells it, without the steps that only pydantic takes."""
    path, steps = "", problem["loc"]
    for position, step in enumerate(steps):
        if isinstance(step, int) and isinstance(value, list | tuple):
            path, value = f"{path}[{step}]", value[step] if step < len(value) else None
        elif isinstance(value, Mapping) and step in value:
            path, value = f"{path}.{step}", value[step]
        elif problem["type"] == "missing" and position == len(steps) - 1:
            path = f"{path}.{step}"
    return path.removeprefix(".")


def _tables(base: type[Table]) -> Iterator[type[Table]]:
    for model in base.__subclasses__():
        yield model
        yield from _tables(model)
