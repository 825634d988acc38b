"""The keys of a study file."""

from typing import Annotated, Any, Literal

from pydantic import Field

from swarmsmith.simulators import MAX_SEED
from swarmsmith.storage.toml_files import Count, OneOrMore, Schema

MAX_ASSESSMENT_RUNS = 1_000_000

Names = Annotated[tuple[str, ...], Field(max_length=100), OneOrMore]
Parts = Annotated[tuple[dict[str, Any], ...], Field(min_length=1, max_length=100), OneOrMore]  # each is crossed alone


class Assessment(Schema):
    runs: Annotated[Count, Field(ge=1, le=MAX_ASSESSMENT_RUNS)] = 10  # per design, noise model and simulator
    noise: Annotated[Names, Field(min_length=1)] = ("simulation", "pseudo-reality")
    vary: dict[str, Any] = Field(default_factory=dict)  # values of the mission's keys, each tried alone
    simulator: Names = ()  # by default the one that each design used


class StudyFile(Schema):
    format: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=200)] = "study"
    description: Annotated[str, Field(max_length=10_000)] = ""
    designs: Annotated[Count, Field(ge=1, le=10_000)] = 20  # per cell
    seed: Annotated[Count, Field(ge=0, le=MAX_SEED - 10_000)] = 1
    common_seeds: bool = False
    split: Names = ()
    factors: dict[str, Any] = Field(default_factory=dict)
    experiments: Annotated[dict[str, Parts], Field(max_length=100)] = Field(default_factory=dict)
    assessment: Assessment = Field(default_factory=Assessment)
