"""Sorbet's runs and their seeds.

Where noise or the mission varies from seed to seed, some seeds are hard for every controller. So members try each new
seed first, which shows how hard it is. Challengers then run on the latest of those seeds, and are marked accordingly.
"""

import math
from collections import deque
from collections.abc import Generator, Sequence
from statistics import fmean
from typing import NamedTuple

from swarmsmith.architectures import Controller
from swarmsmith.methods.protocol import Problem, Request
from swarmsmith.methods.sorbet.population import Individual
from swarmsmith.simulators import Run

_KEPT = 48  # seeds
_FEWEST_TO_JUDGE = 6
_HARDEST = 0.3  # a seed's ease is taken to be at least this


class _Trial(NamedTuple):
    """How some members did on a new seed."""

    seed: int
    surprise: float  # what they scored beyond their means, as a share of those
    chance: float  # the variance that this would have if all seeds were alike


class Ledger:
    def __init__(self, problem: Problem) -> None:
        self._problem, self.runs, self._seeds = problem, 0, 0
        self._trials: deque[_Trial] = deque(maxlen=_KEPT)
        self._floor = math.inf  # the lowest score so far, from which shares are measured

    def run(
        self, challengers: Sequence[Individual], panels: Sequence[Sequence[Individual]] = ()
    ) -> Generator[Request, Sequence[float], None]:
        """A run for each of `challengers`, and for each panel of members a new seed."""
        turns = [(each, self._next_seed(each)) for each in challengers]
        new_seeds = [self._new_seed() for _ in panels]
        turns += [(member, seed) for panel, seed in zip(panels, new_seeds, strict=True) for member in panel]
        scores = yield from self._scores([Run(each.controller, seed) for each, seed in turns])
        self._floor = min([self._floor, *scores])
        theirs = iter(scores[len(challengers) :])
        trials = [
            self._trial(seed, panel, [next(theirs) for _ in panel])
            for panel, seed in zip(panels, new_seeds, strict=True)
        ]
        ease = self._ease([*self._trials, *filter(None, trials)])
        self._trials.extend(filter(None, trials))
        for (each, seed), score in zip(turns, scores, strict=True):
            each.seeds.add(seed)
            each.add(score + (score - self._floor) * (1 / ease.get(seed, 1) - 1))

    def in_pairs(self, controllers: Sequence[Controller]) -> Generator[Request, Sequence[float], Sequence[float]]:
        """The scores as they are. Each two in a row share a new seed."""
        seeds = [self._new_seed() for _ in controllers[::2]]
        return (yield from self._scores([Run(each, seeds[index // 2]) for index, each in enumerate(controllers)]))

    def _scores(self, runs: list[Run]) -> Generator[Request, Sequence[float], Sequence[float]]:
        scores = yield Request(runs)
        self.runs += len(runs)
        return scores

    def _new_seed(self) -> int:
        self._seeds += 1
        return self._problem.episode_seed(self._seeds - 1)

    def _next_seed(self, challenger: Individual) -> int:
        known = (trial.seed for trial in reversed(self._trials) if trial.seed not in challenger.seeds)
        challenger.seeds.add(seed := next(known, None) or self._new_seed())
        return seed

    def _trial(self, seed: int, panel: Sequence[Individual], scores: list[float]) -> _Trial | None:
        expected = fmean(member.mean for member in panel) - self._floor
        if len(panel) < 2 or expected <= 0:
            return None
        surprises = [(score - member.mean) / expected for member, score in zip(panel, scores, strict=True)]
        return _Trial(seed, fmean(surprises), _variance(surprises) / len(panel))

    def _ease(self, trials: list[_Trial]) -> dict[int, float]:
        """By seed, 1 for an average one. It stays near 1 unless seeds differ by more than chance explains."""
        surprises = [trial.surprise for trial in trials]
        if len(trials) < _FEWEST_TO_JUDGE or not (spread := _variance(surprises)):
            return {}
        trust, usual = max(0, 1 - fmean(trial.chance for trial in trials) / spread), fmean(surprises)
        return {trial.seed: max(1 + trust * (trial.surprise - usual), _HARDEST) for trial in trials}


def _variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
