"""What the tables of a mission file have in common."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from swarmsmith.storage.toml_files import Number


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


PlainWord = BeforeValidator(_plain_word)

Coordinate = Annotated[Number, Field(ge=-100, le=100)]
Length = Annotated[Number, Field(ge=0.001, le=200)]
Point = tuple[Coordinate, Coordinate]
