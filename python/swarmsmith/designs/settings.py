"""Everything that a design's result depends on, as JSON values."""

import dataclasses
import functools
import hashlib
import inspect
import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from swarmsmith.machines import Machine
from swarmsmith.missions import Mission

Settings = dict[str, Any]


def describe(value: object, depth: int = 8) -> Any:
    """The same in every process for the same settings, including users' own components and functions."""
    inner = functools.partial(describe, depth=depth - 1)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Machine):
        return str(value)
    if isinstance(value, Mission):
        scorer = {"scorer": describe(value.scorer), "scorer_code": _code_digest(value.scorer)} if value.scorer else {}
        regions = {"painting_order": list(value.regions)}
        return value.model_dump(mode="json", exclude={"description"}) | regions | scorer
    if depth == 0:
        return type(value).__name__
    if isinstance(value, Mapping):
        return {str(key): inner(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [inner(item) for item in value]
    if isinstance(value, functools.partial):
        return inner([value.func, value.args, value.keywords])
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__qualname__
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
    else:
        fields = {name: item for name, item in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
    return {"type": type(value).__name__, **inner(fields)}


def _code_digest(function: Any) -> str:
    """Of a scoring function's instructions and of the plain values that it refers to.

    A method that changed is caught when its requests differ from the journal's. An objective is not.
    """
    function = inspect.unwrap(getattr(function, "func", function))
    function = getattr(function, "__func__", function) if inspect.isroutine(function) else type(function).__call__
    if not inspect.isfunction(function):
        return ""
    outer = inspect.getclosurevars(function)
    plain = (int, float, str, tuple, np.generic, np.ndarray)
    values = {name: v for name, v in {**outer.globals, **outer.nonlocals}.items() if isinstance(v, plain)}

    def instructions(code: Any) -> list[object]:
        constants = [instructions(c) if inspect.iscode(c) else describe(c) for c in code.co_consts]
        return [code.co_code.hex(), code.co_names, constants]

    return digest(
        describe([instructions(function.__code__), function.__defaults__, function.__kwdefaults__, values], 32)
    )


def digest(settings: object) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode()).hexdigest()[:8]


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        values = f"was {old}, now {new}"
        yield f"{path} {values if len(values) < 80 else 'differs'}"
