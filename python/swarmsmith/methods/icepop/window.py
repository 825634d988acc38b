"""Common seeds: controllers are compared on a window of seeds that slides along with the steps."""

from collections.abc import Callable, Generator, Iterable, Sequence

from swarmsmith.architectures import Controller
from swarmsmith.methods.protocol import Problem, Request
from swarmsmith.simulators import Run

_SLIDE = 2

Guess = Callable[[], Iterable[Run]]
Scoring = Generator[Request, Sequence[float], dict[Controller, list[float]]]


class SeedWindow:
    def __init__(self, problem: Problem, size: int) -> None:
        self._problem, self._size, self._slide = problem, size, min(_SLIDE, size)
        self._scores: dict[Run, float] = {}  # of the last step's controllers, and of those screened since
        self.runs = 0

    def runs_at(self, step: int, controllers: Iterable[Controller]) -> list[Run]:
        return self._runs(step, controllers, self._size)

    def screening_runs_at(self, step: int, controllers: Iterable[Controller]) -> list[Run]:
        """On the seeds that leave the window next, so that luck in the screening lasts for one step only."""
        return self._runs(step, controllers, self._slide)

    def screen(self, step: int, controllers: Sequence[Controller], guess: Guess) -> Scoring:
        return self._fetch(self.screening_runs_at(step, controllers), guess)

    def score(self, step: int, controllers: Sequence[Controller], guess: Guess) -> Scoring:
        """Each controller's scores on this step's window, requesting those that are not known."""
        scores = yield from self._fetch(runs := self.runs_at(step, controllers), guess)
        self._scores = {run: self._scores[run] for run in runs}
        return scores

    def _runs(self, step: int, controllers: Iterable[Controller], count: int) -> list[Run]:
        seeds = [self._problem.episode_seed(step * self._slide + index) for index in range(count)]
        return [Run(controller, seed) for controller in dict.fromkeys(controllers) for seed in seeds]

    def _fetch(self, runs: list[Run], guess: Guess) -> Scoring:
        known = self._scores
        missing = [run for run in runs if run not in known]
        scores = yield Request(missing, lambda: (run for run in guess() if run not in known))
        self.runs += len(missing)
        self._scores = known | dict(zip(missing, scores, strict=True))
        by_controller: dict[Controller, list[float]] = {}
        for run in runs:
            by_controller.setdefault(run.controller, []).append(self._scores[run])
        return by_controller
