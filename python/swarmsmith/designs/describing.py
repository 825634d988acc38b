"""Any setting as JSON values, so that two can be compared. A user's own code becomes a digest."""

import dataclasses
import functools
import hashlib
import inspect
import json
import sys
from collections.abc import Mapping
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from swarmsmith.machines import Machine
from swarmsmith.missions import Mission


def describe(value: object, within: tuple[int, ...] = ()) -> Any:
    """The same in every process for the same settings."""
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
        for name, module in [pair for pair in outer.items() if inspect.ismodule(pair[1]) and _is_users(pair[1])]:
            outer[name] = {key: vars(module)[key] for key in _names(value.__code__) if key in vars(module)}
        parts = [value.__code__, value.__defaults__, value.__kwdefaults__, inspect.getclosurevars(value).nonlocals]
        return f"{value.__qualname__} {digest(inner([*parts, outer]))}"
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__qualname__
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
    elif hasattr(value, "__array__"):
        fields = {"values": np.asarray(value)}
    elif _is_users(type(value)):
        fields = dict(getattr(value, "__dict__", {}))
    else:
        fields = {} if " at 0x" in repr(value) else {"value": repr(value)}
    if _is_users(type(value)):
        inherited = {
            name: item for kind in reversed(type(value).__mro__) if _is_users(kind) for name, item in vars(kind).items()
        }
        members = {name: item for name, item in inherited.items() if name == "__call__" or name[:2] != "__"}
        fields["code"] = digest(inner(members))
    return {"type": type(value).__name__, **inner(fields)}


def _is_users(thing: Any) -> bool:
    """Neither ours, nor Python's, nor a numerical library's."""
    package = str(thing.__name__ if inspect.ismodule(thing) else thing.__module__).partition(".")[0]
    return package not in {"swarmsmith", "numpy", "scipy", "pandas", "shapely", *sys.stdlib_module_names}


def _names(code: CodeType) -> list[str]:
    nested = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant)]
    return [*code.co_names, *nested]


def digest(settings: object, digits: int = 8) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode()).hexdigest()[:digits]
