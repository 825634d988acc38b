"""From a TOML file that a user wrote to a checked model, or to a message that names the key at fault."""

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Strict, ValidationError
from pydantic_core import ErrorDetails

from swarmsmith.errors import InputError, suggestion
from swarmsmith.storage.released_keys import is_released


class Schema(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True, revalidate_instances="always"
    )

    def kept_beside(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Its keys, but for those that the changes make meaningless."""
        return dict(self)

    def canonical(self) -> dict[str, Any]:
        """Its keys as JSON values, without the later ones that have their defaults."""
        return dict(_without_defaults(self, self.model_dump(mode="json")))


_Model = TypeVar("_Model", bound=Schema)
_TAGS = {"shape", "kind"}  # the keys that choose among tables


def _without_defaults(value: Any, dumped: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_without_defaults, value, dumped))
    if isinstance(value, dict):
        return {key: _without_defaults(value[key], each) for key, each in dumped.items()}
    if not isinstance(value, Schema):
        return dumped

    def counts(key: str) -> bool:
        field = type(value).model_fields[key]
        is_kept = field.is_required() or key in _TAGS or is_released(type(value), key)
        return is_kept or getattr(value, key) != field.get_default(call_default_factory=True)

    return {key: _without_defaults(getattr(value, key), each) for key, each in dumped.items() if counts(key)}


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


def updated(old: Schema | dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Its keys with the changes, where a dictionary changes only the keys that it names, at any depth."""
    table = old.kept_beside(changes) if isinstance(old, Schema) else dict(old)
    for key, change in changes.items():
        is_partial = isinstance(change, Mapping) and change and isinstance(table.get(key), Schema | dict)
        table[key] = updated(table[key], change) if is_partial else change
    # None takes away a named entry, such as a region.
    return table if isinstance(old, Schema) else {key: value for key, value in table.items() if value is not None}


def _explain(problem: ErrorDetails, table: Mapping[str, Any], model: type[Schema]) -> str:
    key, kind, context = _key_path(problem, table), problem["type"], problem.get("ctx", {})
    if kind == "extra_forbidden":
        name, beside = str(problem["loc"][-1]), _keys_at(model, problem["loc"][:-1])
        homes = [home for home, keys in _headings(model) if name in keys]
        if homes and not get_close_matches(name.lower(), beside, cutoff=0.8) and len(set(homes)) <= 2:
            return f"{key}: unknown key here; it belongs {' or '.join(dict.fromkeys(homes))}"
        return f"{key}: unknown key; {suggestion(name, beside)}"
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


def _tables_in(annotation: Any) -> list[type[Schema]]:
    """Whether it is one, or a list, a dictionary or a choice of them."""
    if get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, Schema):
        return [annotation]
    return [table for argument in get_args(annotation) for table in _tables_in(argument)]


def _keys(tables: list[type[Schema]]) -> list[str]:
    fields = (item for table in tables for item in table.model_fields.items())
    return list(dict.fromkeys(name for name, field in fields if not field.exclude))


def _keys_at(model: type[Schema], steps: tuple[int | str, ...]) -> list[str]:
    """Those of the table that pydantic's steps lead to."""
    if not steps:
        return _keys([model])
    field = model.model_fields[str(steps[0])]
    choices = _tables_in(field.annotation)
    rest = steps[2:] if get_origin(field.annotation) in (dict, tuple) else steps[1:]  # past an entry's name or number
    if len(choices) == 1 and rest and rest[0] in choices[0].model_fields:
        return _keys_at(choices[0], rest)
    tagged = [
        table
        for table in choices
        if any(steps[-1] in get_args(table.model_fields[tag].annotation) for tag in _TAGS & table.model_fields.keys())
    ]
    return _keys(tagged or choices)


def _headings(model: type[Schema]) -> Iterator[tuple[str, list[str]]]:
    """Where keys can stand, in words, and which."""
    yield "above the first heading", _keys([model])
    for name, field in model.model_fields.items():
        yield f"under the heading {name}", _keys(_tables_in(field.annotation))


def flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key, which TOML has turned into nested tables."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
