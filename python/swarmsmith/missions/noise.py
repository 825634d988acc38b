"""Noise models. A level is a number, or a range from which each run draws its own."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter

from swarmsmith.errors import plain_name
from swarmsmith.storage.toml_files import Number, Schema

Level = float | tuple[float, float]
_AS_IT_IS = PlainSerializer(lambda level: level)
HIGHEST = {"wheels": 0.5, "proximity": 1, "light": 1, "ground": 1, "packet_loss": 1}


@cache
def _number(highest: float) -> TypeAdapter[float]:
    return TypeAdapter(Annotated[Number, Field(ge=0, le=highest, allow_inf_nan=False)])


def _level(source: str, value: Any) -> Level:
    checked = _number(HIGHEST[source]).validate_python
    if not isinstance(value, list | tuple):
        return checked(value)
    ends = [checked(end) for end in value]
    if len(ends) != 2 or ends[0] > ends[1]:
        raise ValueError(f"a range is [lowest, highest], not {list(value)}")
    return ends[0] if ends[0] == ends[1] else (ends[0], ends[1])


def _checked(source: str) -> PlainValidator:
    return PlainValidator(partial(_level, source))


class Noise(Schema):
    """The defaults are the `simulation` model."""

    wheels: Annotated[Level, _checked("wheels"), _AS_IT_IS] = 0.05  # standard deviation, relative to the speed
    # These three are half the width of a uniform error.
    proximity: Annotated[Level, _checked("proximity"), _AS_IT_IS] = 0.05
    light: Annotated[Level, _checked("light"), _AS_IT_IS] = 0.05
    ground: Annotated[Level, _checked("ground"), _AS_IT_IS] = 0.05
    packet_loss: Annotated[Level, _checked("packet_loss"), _AS_IT_IS] = 0.85

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The sources whose level differs from run to run."""
        return {source: level for source, level in self if isinstance(level, tuple)}

    def lowest(self) -> dict[str, float]:
        return dict(self) | {source: low for source, (low, _) in self.ranges.items()}

    def highest(self) -> dict[str, float]:
        return dict(self) | {source: high for source, (_, high) in self.ranges.items()}


VARIED = "varied"


def drawn_column(source: str) -> str:
    """Where a table gives the level that each run drew."""
    return f"drawn_{source}"


@cache
def _standard_models() -> dict[str, Noise]:
    return {
        "simulation": Noise(),
        "pseudo-reality": Noise(wheels=0.15, light=0.9, packet_loss=0.9),
        VARIED: Noise(wheels=(0.02, 0.2), proximity=(0, 0.2), light=(0, 0.9), ground=(0, 0.1), packet_loss=(0.5, 0.95)),
    }


def noise_models(own: Mapping[str, Noise]) -> dict[str, Noise]:
    """The standard models, and then a mission's own, which replace those of the same names."""
    models = _standard_models() | dict(own)
    if VARIED not in own and VARIED in map(plain_name, own):  # older missions may have it in another letter case
        del models[VARIED]
    return models
