"""Noise models. A level is a number, or a range from which each run draws its own."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated

from swarmsmith.errors import plain_name
from swarmsmith.missions.schema import AsItIs, NumberOrRange, within
from swarmsmith.storage.toml_files import Schema

HIGHEST = {"wheels": 0.5, "proximity": 1, "light": 1, "ground": 1, "packet_loss": 1}


class Noise(Schema):
    """The defaults are the `simulation` model."""

    wheels: Annotated[NumberOrRange, within(0, HIGHEST["wheels"]), AsItIs] = (
        0.05  # standard deviation, relative to the speed
    )
    # These three are half the width of a uniform error.
    proximity: Annotated[NumberOrRange, within(0, HIGHEST["proximity"]), AsItIs] = 0.05
    light: Annotated[NumberOrRange, within(0, HIGHEST["light"]), AsItIs] = 0.05
    ground: Annotated[NumberOrRange, within(0, HIGHEST["ground"]), AsItIs] = 0.05
    packet_loss: Annotated[NumberOrRange, within(0, HIGHEST["packet_loss"]), AsItIs] = 0.85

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
