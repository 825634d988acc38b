"""What the tables of a mission file have in common."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _plain_word(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return {"grey": "gray", "maximize": "maximise", "minimize": "minimise"}.get(word, word)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def plain_tag(key: str) -> BeforeValidator:
    """For a choice among tables by one key, whose value may be in any letter case."""
    return BeforeValidator(
        lambda table: {**table, key: _plain_word(table[key])} if isinstance(table, dict) and key in table else table
    )


PlainWord = BeforeValidator(_plain_word)
OneOrMore = BeforeValidator(_listed)

Number = Annotated[float, Strict()]
Count = Annotated[int, Strict()]
Coordinate = Annotated[Number, Field(ge=-100, le=100)]
Length = Annotated[Number, Field(ge=0.001, le=200)]
Point = tuple[Coordinate, Coordinate]
