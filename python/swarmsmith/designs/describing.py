"""Any setting as JSON values, so that two can be compared and a folder can be named after them.

A user's code is only labelled here. Whether it still does what it did is for `rechecking` to find out.
"""

import dataclasses
import functools
import hashlib
import inspect
import json
import sys
from collections.abc import Mapping
from enum import Enum
from numbers import Real
from pathlib import PurePath
from types import CodeType
from typing import Any

import numpy as np

from swarmsmith.machines import Machine
from swarmsmith.missions import Mission

USER_CODE = "user_code"  # the key that marks a user's code
_DEEPEST = 16  # so that what contains itself comes to an end


def describe(value: Any, depth: int = 0) -> Any:
    """The same in every process for the same settings."""
    inner = functools.partial(describe, depth=depth + 1)
    if isinstance(value, np.generic | np.ndarray):
        return inner(value.tolist()) if value.size < 100 else digest(value.tolist())
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if np.isfinite(value) else str(value)
    if isinstance(value, Machine):
        return str(value)
    if isinstance(value, Mission):
        scorer = {"scorer": inner(value.scorer)} if value.scorer else {}
        return value.model_dump(mode="json", exclude={"description"}) | {"painting_order": list(value.regions)} | scorer
    if depth > _DEEPEST:
        return type(value).__name__
    if isinstance(value, Mapping):
        return {str(key): inner(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=str)
    if isinstance(value, CodeType):
        return inner([value.co_code.hex(), value.co_names, value.co_consts])
    if isinstance(value, functools.partial) or inspect.isroutine(value) or inspect.isclass(value):
        return _describe_function(value, inner)
    return _describe_object(value, inner)


def _describe_function(value: Any, inner: "functools.partial[Any]") -> Any:
    if isinstance(value, functools.partial):
        parts = [value.func, _constants(dict(enumerate(value.args)) | value.keywords)]
    elif inspect.ismethod(value):
        parts = [value.__func__, value.__self__]
    elif inspect.isfunction(function := inspect.unwrap(value)) and _is_users(function):
        defaults = {name: each.default for name, each in inspect.signature(function).parameters.items()}
        parts = [function.__code__, _constants({**defaults, **inspect.getclosurevars(function).nonlocals})]
    else:
        return value.__qualname__
    return {"type": name_of(value), USER_CODE: digest(inner(parts))}


def _describe_object(value: Any, inner: "functools.partial[Any]") -> Any:
    if dataclasses.is_dataclass(value):
        # A setting that came later is left out at the value that older folders imply, so that they still match.
        fields = {
            field.name: getattr(value, field.name)
            for field in dataclasses.fields(value)
            if field.compare
            and not ("implied" in field.metadata and getattr(value, field.name) == field.metadata["implied"])
        }
    elif _is_users(type(value)):
        fields = _constants(getattr(value, "__dict__", {}))
    else:
        fields = {} if " at 0x" in repr(value) else {"value": repr(value)}
    if _is_users(type(value)):
        entry_points = [getattr(type(value), name) for name in ("search", "__call__") if hasattr(value, name)]
        fields[USER_CODE] = digest(inner(entry_points))
    return {"type": type(value).__name__, **inner(fields)}


def _constants(values: Mapping[Any, object]) -> dict[Any, object]:
    """Not lists, dictionaries or other objects, which code may fill as it runs."""
    kinds = (Real, str, tuple, Machine, PurePath, Enum)
    return {key: value for key, value in values.items() if isinstance(value, kinds) or inspect.isfunction(value)}


def _is_users(thing: Any) -> bool:
    package = str(thing.__module__).partition(".")[0]
    return package not in {"swarmsmith", "numpy", "scipy", "pandas", *sys.stdlib_module_names}


def name_of(code: object) -> str:
    """What the user calls a function or an object."""
    while isinstance(code, functools.partial):
        code = code.func
    return str(getattr(code, "__qualname__", type(code).__name__))


def has_users_code(described: object) -> bool:
    if isinstance(described, dict):
        return USER_CODE in described or any(map(has_users_code, described.values()))
    return isinstance(described, list) and any(map(has_users_code, described))


def digest(settings: object, digits: int = 8) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode()).hexdigest()[:digits]
