"""The terms whose weighted sum is a mission's score. They name regions, and look at robots' centres."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from swarmsmith.missions.arena import Segment
from swarmsmith.missions.schema import Length, PlainWord, RegionNames, plain_tag
from swarmsmith.storage.toml_files import Count, Number, OneOrMore, Schema

SomeRegions = Annotated[tuple[str, ...], Field(min_length=1, max_length=200), OneOrMore]
When = Annotated[Literal["every-tick", "end"], PlainWord]
Amount = Annotated[Number, Field(ge=-1e12, le=1e12)]
_REGION_KEYS = ("regions", "sources", "nests", "inside", "outside")


class Score(Schema):
    """What is done to the sum of the terms."""

    offset: Amount = 0.0
    lowest: Amount | None = None


class _Term(Schema):
    weight: Amount = 1.0
    exponent: Annotated[Count, Field(ge=1, le=8)] = 1
    # It counts only after one event, up to another, and in one case.
    after: str | None = None
    before: str | None = None
    case: str | None = None

    def named_regions(self) -> list[tuple[str, str]]:
        """Each after its key."""
        return [(key, name) for key in _REGION_KEYS for name in getattr(self, key, ())]


class Headcount(_Term):
    """The robots in any of the regions (`presence`), or in the one that holds most (`fullest`)."""

    kind: Literal["presence", "fullest"]
    regions: SomeRegions
    when: When = "every-tick"
    share: bool = False  # of the swarm, rather than a number of robots


class Foraging(_Term):
    """Items brought home. A robot carries one item, that of the last source that it was on, and a nest scores it."""

    kind: Literal["foraging"]
    sources: SomeRegions
    nests: SomeRegions
    values: dict[str, Amount] = Field(default_factory=dict)  # of each source's items, if not 1

    @model_validator(mode="after")
    def _values_are_of_sources(self) -> Self:
        for name in self.values:
            if name not in self.sources:
                raise ValueError(f"values has '{name}', which is not among its sources")
        return self


class Coverage(_Term):
    """The share of the floor's square cells, or of the regions' cells, that some robot has entered."""

    kind: Literal["coverage"]
    cell: Annotated[Number, Field(ge=0.01, le=100)] = 0.1
    regions: RegionNames = ()


class Crossings(_Term, Segment):
    """Crossings of the line from its left to its right, less those the other way."""

    kind: Literal["crossings"]


class Motion(_Term):
    """The robots that are still, or those that are moving, summed over ticks."""

    kind: Literal["motion"]
    robots: Annotated[Literal["still", "moving"], PlainWord]
    threshold: Annotated[Number, Field(ge=1e-6, le=0.02)] = 0.0005  # m in a tick; a robot drives 0.012 at most
    rule: Annotated[Literal["length", "both-axes"], PlainWord] = "length"


class Time(_Term):
    """The ticks up to an event, or all of them if it does not happen."""

    kind: Literal["time"]
    event: str
    per_robot: bool = False  # each tick then counts once for each robot


class Spread(_Term):
    """What is measured at fixed points of the regions, or of the whole floor."""

    regions: RegionNames = ()
    when: When = "end"
    points: Annotated[Count, Field(ge=1, le=100_000)] | None = None
    # The robots that count are in one of `inside`, and in none of `outside`. `link` keeps their largest group.
    inside: RegionNames = ()
    outside: RegionNames = ()
    link: Length | None = None


class Distance(Spread):
    """The mean distance from a point to the nearest robot."""

    kind: Literal["distance"]
    cap: Length
    over: Annotated[Literal["area", "rim", "radius"], PlainWord] = "area"


class Covered(Spread):
    """The area within a radius of some robot."""

    kind: Literal["covered"]
    radius: Length
    share: bool = False  # of the regions' area, rather than square metres


Term = Annotated[
    Headcount | Foraging | Coverage | Crossings | Motion | Time | Distance | Covered,
    Field(discriminator="kind"),
    plain_tag("kind"),
]
