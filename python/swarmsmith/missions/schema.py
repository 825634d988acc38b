"""What the tables of a mission file have in common."""

import re
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator, TypeAdapter

from swarmsmith.storage.toml_files import Number, OneOrMore


def _plain_word(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return {"grey": "gray", "maximize": "maximise", "minimize": "minimise"}.get(word, word)


def plain_tag(key: str) -> BeforeValidator:
    """For a choice among tables by one key, whose value may be in any letter case."""
    return BeforeValidator(
        lambda table: {**table, key: _plain_word(table[key])} if isinstance(table, dict) and key in table else table
    )


@cache
def _number(lowest: float, highest: float) -> TypeAdapter[float]:
    return TypeAdapter(Annotated[Number, Field(ge=lowest, le=highest, allow_inf_nan=False)])


def within(lowest: float, highest: float) -> PlainValidator:
    """For a NumberOrRange."""

    def checked(value: Any) -> float | tuple[float, float]:
        number = _number(lowest, highest).validate_python
        if not isinstance(value, list | tuple):
            return number(value)
        ends = [number(end) for end in value]
        if len(ends) != 2 or ends[0] > ends[1]:
            raise ValueError(f"a range is [lowest, highest], not {list(value)}")
        return ends[0] if ends[0] == ends[1] else (ends[0], ends[1])

    return PlainValidator(checked)


def ends_of(value: float | tuple[float, float]) -> tuple[float, float]:
    return value if isinstance(value, tuple) else (value, value)


def _simple_names(named: dict[str, Any]) -> dict[str, Any]:
    for name in named:
        if not re.fullmatch(r"[^\W\d_][\w-]{0,59}", name):
            raise ValueError(f"'{name[:60]}' must start with a letter, and have up to 60 letters, digits and hyphens")
    return named


PlainWord = BeforeValidator(_plain_word)
SimpleNames = AfterValidator(_simple_names)
NumberOrRange = float | tuple[float, float]
AsItIs = PlainSerializer(lambda value: value)
RegionNames = Annotated[tuple[str, ...], Field(max_length=200), OneOrMore]

Coordinate = Annotated[Number, Field(ge=-100, le=100)]
Length = Annotated[Number, Field(ge=0.001, le=200)]
Point = tuple[Coordinate, Coordinate]
