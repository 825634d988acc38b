"""Everything that a design's result depends on, as JSON values."""

import dataclasses
import functools
import hashlib
import inspect
import json
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from swarmsmith.files import slug
from swarmsmith.machines import Machine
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


def describe(value: object, within: tuple[int, ...] = ()) -> Any:
    """The same in every process for the same settings. A user's own code is described by a digest."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist() if value.size < 100 and value.dtype.kind in "biuf" else digest(value.tolist())
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if np.isfinite(value) else str(value)
    if isinstance(value, Machine):
        return str(value)
    if isinstance(value, Mission):
        scorer = {"scorer": describe(value.scorer)} if value.scorer else {}
        regions = {"painting_order": list(value.regions)}
        return value.model_dump(mode="json", exclude={"description"}) | regions | scorer
    if id(value) in within or len(within) > 16 or inspect.ismodule(value):
        return type(value).__name__
    return _describe_composite(value, functools.partial(describe, within=(*within, id(value))))


def _describe_composite(value: Any, inner: "functools.partial[Any]") -> Any:
    if isinstance(value, Mapping):
        return {str(key): inner(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=str)
    if isinstance(value, functools.partial):
        return inner([value.func, value.args, value.keywords])
    if inspect.ismethod(value):
        return inner([value.__func__, value.__self__])
    if isinstance(value, CodeType):
        return inner([value.co_code.hex(), value.co_names, value.co_consts])
    if isinstance(value, FunctionType) and _is_users(value):
        outer = {name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__}
        parts = [value.__code__, value.__defaults__, value.__kwdefaults__, inspect.getclosurevars(value).nonlocals]
        return f"{value.__qualname__} {digest(inner([*parts, outer]))}"
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__qualname__
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
    elif hasattr(value, "__array__"):
        fields = {"values": np.asarray(value)}
    elif _is_users(type(value)):
        fields = {name: item for name, item in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
    else:
        fields = {} if " at 0x" in repr(value) else {"value": repr(value)}
    if _is_users(type(value)):
        members = {name: item for name, item in vars(type(value)).items() if name == "__call__" or name[:2] != "__"}
        fields["code"] = digest(inner(members))
    return {"type": type(value).__name__, **inner(fields)}


def _is_users(thing: Any) -> bool:
    """Neither ours, nor Python's, nor a numerical library's."""
    package = str(thing.__module__).partition(".")[0]
    return package not in {"swarmsmith", "numpy", "scipy", "pandas", "shapely", *sys.stdlib_module_names}


def _names(code: CodeType) -> list[str]:
    nested = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant)]
    return [*code.co_names, *nested]


def digest(settings: object, digits: int = 8) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode()).hexdigest()[:digits]


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        values = f"was {old}, now {new}"
        yield f"{path} {values if len(values) < 80 else 'differs'}"
