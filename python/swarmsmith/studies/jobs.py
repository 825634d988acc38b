"""What passes between a study and its workers. It is all that a worker gets: it reads and writes no file."""

from dataclasses import dataclass, field

from swarmsmith.designs import Design
from swarmsmith.designs.settings import Settings
from swarmsmith.designs.variation import Variation
from swarmsmith.methods import Method, Problem
from swarmsmith.missions import Mission
from swarmsmith.storage.identity import describe, has_users_code


@dataclass(frozen=True)
class Setup:
    """Jobs with the same setup can share a batch."""

    simulator: str
    model_version: int
    noise: str
    mission_key: str
    mission: Mission = field(compare=False, repr=False)
    label: str = ""  # of an assessment's variant
    variation_key: str = ""
    variation: Variation = field(default_factory=Variation, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class Job:
    name: str  # of its journal, within the study's folder
    setup: Setup
    method: Method
    problem: Problem
    settings: Settings | None = None  # if it is a design
    only_recheck: bool = False  # find out whether its journal, and its result if it has one, still hold
    result: Design | None = None

    @property
    def is_doubtful(self) -> bool:
        """Whether its stored work needs a recheck even on the very simulator that did it."""
        if self.setup.mission.scorer:
            return True
        return self.settings is not None and (self.result is None or has_users_code(describe(self.method)))


@dataclass
class Order:
    """Take on and give up these jobs, then work for about this long."""

    seconds: float
    threads: int = 1
    start: list[tuple[Job, bytes]] = field(default_factory=list)  # each with its journal so far
    drop: list[str] = field(default_factory=list)


@dataclass
class Progress:
    name: str
    runs: int = 0
    journal: bytes = b""  # the entries added since the last time
    finished: bool = False
    design: Design | None = None
    failure: str | None = None
    outdated: str | None = None  # what a recheck found to have changed
