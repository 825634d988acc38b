"""Scoring given controllers as a method, so that it is journalled and resumed as a design is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from swarmsmith.architectures import Controller
from swarmsmith.methods import Problem, Request, Search
from swarmsmith.simulators import Run


@dataclass(frozen=True)
class Scoring(Sequence[Run]):
    """Each controller on each seed. The runs are made only as they are wanted, for there may be millions."""

    controllers: Sequence[Controller]
    seeds: range
    scores: list[float] = field(default_factory=list, compare=False, repr=False)  # once the search has ended

    def search(self, problem: Problem) -> Search:
        self.scores[:] = yield Request(self)

    def __len__(self) -> int:
        return len(self.controllers) * len(self.seeds)

    def __getitem__(self, index: Any) -> Any:
        count, positions = len(self.seeds), range(len(self))[index]
        if isinstance(positions, int):
            return Run(self.controllers[positions // count], self.seeds[positions % count])
        return [Run(self.controllers[each // count], self.seeds[each % count]) for each in positions]
