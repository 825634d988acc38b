"""Cases and events: how a mission's world differs from run to run, and changes during a run."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from swarmsmith.missions.schema import AsItIs, NumberOrRange, PlainWord, RegionNames, ends_of, within
from swarmsmith.missions.swarm import Start
from swarmsmith.missions.trajectory import TICK
from swarmsmith.storage.toml_files import Number, Schema

FLOOR_COLORS = ("black", "gray", "white")
_AnyColor = Literal["black", "gray", "white", "dark", "red", "green", "blue", "yellow", "magenta", "cyan"]


def is_whole_ticks(seconds: float) -> bool:
    return abs(round(seconds / TICK) * TICK - seconds) <= 1e-6


class Change(Schema):
    # New colours, by the name of a region or a wall light.
    colors: Annotated[dict[str, Annotated[_AnyColor, PlainWord]], Field(max_length=400)] = Field(default_factory=dict)


class Case(Change, Start):
    """Each run has one of its mission's cases. A case's `start` and `ring` together replace the swarm's."""

    share: Annotated[Number, Field(gt=0, le=1e6)] = 1.0  # of the runs, relative to the other cases'


class WorldEvent(Change):
    """It happens once: at a time, which may be drawn from a range, or when a robot first enters one of the regions."""

    time: Annotated[NumberOrRange, within(TICK, 20_000), AsItIs] | None = None
    enters: RegionNames = ()

    @property
    def ticks(self) -> tuple[int, int]:
        """The first and the last that it can follow. Both are 0 if it waits for a robot."""
        first, last = ends_of(self.time or 0)
        return round(first / TICK), round(last / TICK)

    @model_validator(mode="after")
    def _has_one_cause(self) -> Self:
        if (self.time is None) == (not self.enters):
            raise ValueError("give either time or enters")
        if not all(map(is_whole_ticks, ends_of(self.time or 0))):
            raise ValueError(f"its time is not a whole number of {TICK} s ticks")
        return self
