"""No search: a controller that was written by hand, so that a study can set it beside designed ones."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import ClassVar

from swarmsmith.architectures import Controller, Controllers, read_controller
from swarmsmith.architectures.reading import file_of
from swarmsmith.errors import InputError
from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.simulators import Run

_RUNS = 10


@dataclass(frozen=True)
class Manual:
    manual: Controllers | None = None
    origin: Path | None = field(default=None, init=False, compare=False, repr=False)  # the file that it came from
    default_budget: ClassVar[int] = _RUNS

    def __post_init__(self) -> None:
        if self.manual is None:
            raise InputError(
                "the method manual needs a controller; name its file with --manual, or a study's factor manual"
            )
        object.__setattr__(self, "origin", file_of(self.manual))
        object.__setattr__(self, "manual", read_controller(self.manual))

    def search(self, problem: Problem) -> Search:
        assert isinstance(self.manual, Controller)
        self.manual.require(problem.space.library.robot, "the mission")
        controller = self.manual.in_library(problem.space.library)
        scores = yield Request([Run(controller, problem.episode_seed(i)) for i in range(min(problem.budget, _RUNS))])
        yield Best(controller, fmean(scores))
