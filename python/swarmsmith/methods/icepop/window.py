"""Common seeds: machines are compared on a window of seeds that slides along with the steps."""

from collections.abc import Callable, Generator, Iterable, Sequence

from swarmsmith.machines import Machine
from swarmsmith.methods.protocol import Problem, Request
from swarmsmith.simulators import Run

_SLIDE = 2


class SeedWindow:
    def __init__(self, problem: Problem, size: int) -> None:
        self._problem, self._size = problem, size
        self._scores: dict[Run, float] = {}  # of the last step's machines
        self.runs = 0

    def runs_at(self, step: int, machines: Iterable[Machine]) -> list[Run]:
        first = step * min(_SLIDE, self._size)
        seeds = [self._problem.episode_seed(index) for index in range(first, first + self._size)]
        return [Run(machine, seed) for machine in dict.fromkeys(machines) for seed in seeds]

    def score(
        self, step: int, machines: Sequence[Machine], guess: Callable[[], Iterable[Run]]
    ) -> Generator[Request, Sequence[float], dict[Machine, list[float]]]:
        """Each machine's scores on this step's window, requesting those that are not known."""
        runs = self.runs_at(step, machines)
        missing = [run for run in runs if run not in self._scores]
        known = self._scores
        scores = yield Request(missing, lambda: (run for run in guess() if run not in known))
        self.runs += len(missing)
        known = known | dict(zip(missing, scores, strict=True))
        self._scores = {run: known[run] for run in runs}
        return {machine: [known[run] for run in runs if run.machine == machine] for machine in machines}
