"""Any setting as JSON values, so that two can be compared and a folder can be named after them.

The identity is canonical: it depends on what was set, and not on which other keys exist. The names of our classes and
functions are part of it. A class can give its own, from a method `_identity_`.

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

from swarmsmith.storage.released_keys import is_released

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
    if "_identity_" in vars(type(value)) or (hasattr(type(value), "_identity_") and not _is_users(type(value))):
        return inner(value._identity_())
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
        counted = (field for field in dataclasses.fields(value) if field.compare and not _is_implied(value, field))
        fields = {field.name: getattr(value, field.name) for field in counted}
    elif _is_users(type(value)):
        fields = _constants(getattr(value, "__dict__", {}))
    else:
        fields = {} if " at 0x" in repr(value) else {"value": repr(value)}
    if _is_users(type(value)):
        entry_points = [getattr(type(value), name) for name in ("search", "__call__") if hasattr(value, name)]
        fields[USER_CODE] = digest(inner(entry_points))
    return {"type": type(value).__name__, **inner(fields)}


def _is_implied(owner: object, field: "dataclasses.Field[Any]") -> bool:
    """Whether it has its default, or the value under "implied" in its metadata, which older folders stand for."""
    if _is_users(type(owner)) or is_released(type(owner), field.name):
        return False
    default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    return bool(getattr(owner, field.name) == field.metadata.get("implied", default))


def _constants(values: Mapping[Any, object]) -> dict[Any, object]:
    """Not lists, dictionaries or other objects, which code may fill as it runs."""

    def is_constant(value: object) -> bool:
        is_controller = hasattr(type(value), "_identity_") and hasattr(value, "library")
        return isinstance(value, Real | str | tuple | PurePath | Enum) or inspect.isfunction(value) or is_controller

    return {key: value for key, value in values.items() if is_constant(value)}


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
