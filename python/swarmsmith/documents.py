"""From a TOML file that a user wrote to a checked model, or to a message that names the key at fault."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Strict, ValidationError
from pydantic_core import ErrorDetails

from swarmsmith.errors import InputError, suggestion


class Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True, revalidate_instances="always"
    )


_Model = TypeVar("_Model", bound=Table)


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


OneOrMore = BeforeValidator(listed)
Number = Annotated[float, Strict()]
Count = Annotated[int, Strict()]


def parse_toml(text: str, origin: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not TOML: {error}. Text needs straight quotes, and decimals a point") from None


def validated(model: type[_Model], table: Mapping[str, Any], origin: object) -> _Model:
    if isinstance(table.get("format"), int) and table["format"] > 1:
        raise InputError(f"{origin}: format: this Swarmsmith reads format 1, not {table['format']!r}; upgrade it")
    try:
        return model.model_validate(table)
    except ValidationError as error:
        # A misspelt key is also reported as a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise InputError(f"{origin}: {_explain(first, table, model)}") from None


def _explain(problem: ErrorDetails, table: Mapping[str, Any], model: type[Table]) -> str:
    key, kind, context = _key_path(problem, table), problem["type"], problem.get("ctx", {})
    if kind == "extra_forbidden":
        kin = [other for other in _tables(Table) if other.__module__.split(".")[:2] == model.__module__.split(".")[:2]]
        known = sorted({name for other in kin for name, field in other.model_fields.items() if not field.exclude})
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
