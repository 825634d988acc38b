"""Common seeds: machines are compared on a window of seeds that slides along with the steps."""

from collections.abc import Callable, Generator, Iterable, Sequence

from swarmsmith.machines import Machine
from swarmsmith.methods.protocol import Problem, Request
from swarmsmith.simulators import Run

_SLIDE = 2

Guess = Callable[[], Iterable[Run]]
Scoring = Generator[Request, Sequence[float], dict[Machine, list[float]]]


class SeedWindow:
    def __init__(self, problem: Problem, size: int) -> None:
        self._problem, self._size, self._slide = problem, size, min(_SLIDE, size)
        self._scores: dict[Run, float] = {}  # of the last step's machines, and of those screened since
        self.runs = 0

    def runs_at(self, step: int, machines: Iterable[Machine]) -> list[Run]:
        return self._runs(step, machines, self._size)

    def screening_runs_at(self, step: int, machines: Iterable[Machine]) -> list[Run]:
        """On the seeds that leave the window next, so that luck in the screening lasts for one step only."""
        return self._runs(step, machines, self._slide)

    def screen(self, step: int, machines: Sequence[Machine], guess: Guess) -> Scoring:
        return self._fetch(self.screening_runs_at(step, machines), guess)

    def score(self, step: int, machines: Sequence[Machine], guess: Guess) -> Scoring:
        """Each machine's scores on this step's window, requesting those that are not known."""
        scores = yield from self._fetch(runs := self.runs_at(step, machines), guess)
        self._scores = {run: self._scores[run] for run in runs}
        return scores

    def _runs(self, step: int, machines: Iterable[Machine], count: int) -> list[Run]:
        seeds = [self._problem.episode_seed(step * self._slide + index) for index in range(count)]
        return [Run(machine, seed) for machine in dict.fromkeys(machines) for seed in seeds]

    def _fetch(self, runs: list[Run], guess: Guess) -> Scoring:
        known = self._scores
        missing = [run for run in runs if run not in known]
        scores = yield Request(missing, lambda: (run for run in guess() if run not in known))
        self.runs += len(missing)
        self._scores = known | dict(zip(missing, scores, strict=True))
        by_machine: dict[Machine, list[float]] = {}
        for run in runs:
            by_machine.setdefault(run.machine, []).append(self._scores[run])
        return by_machine
