"""The terms whose weighted sum is a mission's score. They name regions, and look at robots' centres."""

from typing import Annotated, Literal

from pydantic import Field

from swarmsmith.missions.schema import PlainWord, plain_tag
from swarmsmith.storage.toml_files import Number, OneOrMore, Schema

RegionNames = Annotated[tuple[str, ...], Field(min_length=1, max_length=200), OneOrMore]


class _Term(Schema):
    weight: Annotated[Number, Field(ge=-1e12, le=1e12)] = 1.0


class Headcount(_Term):
    """The robots in any of the regions (`presence`), or in the one that holds most (`fullest`)."""

    kind: Literal["presence", "fullest"]
    regions: RegionNames
    when: Annotated[Literal["every-tick", "end"], PlainWord] = "every-tick"
    share: bool = False  # of the swarm, rather than a number of robots


class Foraging(_Term):
    """Items brought home. A source gives a robot one item at most, and a nest scores it."""

    kind: Literal["foraging"]
    sources: RegionNames
    nests: RegionNames


class Coverage(_Term):
    """The share of the floor's square cells, or of the regions' cells, that some robot has entered."""

    kind: Literal["coverage"]
    cell: Annotated[Number, Field(ge=0.01, le=100)] = 0.1
    regions: Annotated[tuple[str, ...], Field(max_length=200), OneOrMore] = ()


Term = Annotated[Headcount | Foraging | Coverage, Field(discriminator="kind"), plain_tag("kind")]
