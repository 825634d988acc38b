"""Finishing on another simulator: a race among the machines that the search thought best."""

from collections.abc import Sequence
from typing import Any

from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError
from swarmsmith.methods import Problem, Search
from swarmsmith.methods.racing.race import FIRST_TEST, Entrant, Race

_MOST_FINALISTS = 8
_RUNS_PER_FINALIST = 40


def finishing_budget(budget: int, runs_per_score: int) -> int:
    """The part of a design's budget that is kept for the race."""
    if runs_per_score > 1 and budget < (least := 5 * 2 * FIRST_TEST * runs_per_score):
        raise InputError(f"--finish-on with this --quantile needs a --budget of {least:,}, to race two finalists")
    return min(_MOST_FINALISTS * _RUNS_PER_FINALIST * runs_per_score, budget // 5)


class Finish:
    def __init__(self, controllers: Sequence[Controller], first_seed: int) -> None:
        """The search's favourite comes first. `first_seed` is an index past the search's seeds."""
        self._entrants, self._first_seed = [Entrant(controller) for controller in controllers], first_seed

    def search(self, problem: Problem) -> Search:
        del self._entrants[min(max(1, problem.budget // FIRST_TEST), _MOST_FINALISTS) :]
        yield from Race(problem, problem.budget).run(self._entrants, [self._first_seed])

    def finalists(self, sign: int, runs_per_score: int) -> list[dict[str, Any]]:
        return [
            {"controller": str(e.controller), "runs": len(e.scores) * runs_per_score, "mean": sign * e.mean}
            for e in self._entrants
        ]
