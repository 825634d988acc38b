"""No search: a controller that was written by hand, so that a study can set it beside designed ones."""

from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

from swarmsmith.errors import InputError
from swarmsmith.files import PathLike
from swarmsmith.machines import Machine, read_machine
from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.simulators import Run

_RUNS = 10


@dataclass(frozen=True)
class Manual:
    manual: PathLike | Machine | None = None
    default_budget: ClassVar[int] = _RUNS

    def __post_init__(self) -> None:
        if self.manual is None:
            raise InputError(
                "the method manual needs a controller; name its file with --manual, or a study's factor manual"
            )
        object.__setattr__(self, "manual", read_machine(self.manual))

    def search(self, problem: Problem) -> Search:
        machine = self.manual
        assert isinstance(machine, Machine)
        machine.require(problem.space.library, "the mission")
        scores = yield Request([Run(machine, problem.episode_seed(i)) for i in range(min(problem.budget, _RUNS))])
        yield Best(machine, fmean(scores))
