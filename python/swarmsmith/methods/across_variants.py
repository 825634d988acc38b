"""Any method, searching over several variants of a mission. It is told one score where there were several runs.

The simulator picks a run's variant by its seed modulo their number.
"""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean

import numpy as np

from swarmsmith.errors import InputError
from swarmsmith.methods.protocol import Best, Method, Prelude, Problem, Request, Search, prelude_of
from swarmsmith.simulators import Run

# The random controllers that find each mission's scale.
_PILOT_SHARE = 0.1  # of the budget
_FEWEST_PILOTS, _MOST_PILOTS = 10, 200

Scale = tuple[float, float]  # an offset, and a factor


@dataclass(frozen=True)
class AcrossVariants:
    method: Method
    # For each variant: its name, the first variant with the same mission, and -1 if its goal is not the first one's.
    labels: Sequence[str]
    alike: Sequence[int]
    signs: Sequence[int]
    quantile: float | None = None  # without one, the mean counts
    scales: Sequence[Scale] = ()  # those that an earlier search found
    found: list[Scale] = field(default_factory=list, init=False, compare=False, repr=False)

    @property
    def runs_per_score(self) -> int:
        """The lowest of k runs lies at the quantile 1 / (k + 1), on average. Every variant gets as many."""
        if self.quantile is None:
            return 1
        count = len(self.alike)
        return count * math.ceil(max(2, 1 / self.quantile - 1 - 1e-9) / count)

    def own_budget(self, budget: int) -> int:
        """The number of scores that the method may ask for."""
        pilot_runs = self._pilots(budget) * len(set(self.alike))
        if budget < pilot_runs + self.runs_per_score:
            least = _FEWEST_PILOTS * len(set(self.alike)) * bool(pilot_runs) + self.runs_per_score
            raise InputError(f"--budget {budget} is too small for these variants, whose first score takes {least} runs")
        return (budget - pilot_runs) // self.runs_per_score

    def prelude(self, budget: int) -> Prelude | None:
        own = prelude_of(self.method, self.own_budget(budget))
        return own and own._replace(runs=own.runs * self.runs_per_score)

    def search(self, problem: Problem) -> Search:
        search = self.method.search(replace(problem, budget=self.own_budget(problem.budget)))
        message = next(search, None)  # before the pilot runs, so that the method refuses at once what cannot work
        scales = self.found[:] = self.scales or (yield from self._pilot(problem))
        while message:
            scores: Sequence[float] = ()
            if isinstance(message, Best):
                yield message
            else:
                runs, guesses = list(self._runs(problem, message.runs)), partial(self._guesses, problem, message)
                raw = yield Request(runs, guesses, message.model)
                own_scales = (scales[run.seed % len(scales)] for run in runs)
                scores = self._combined([a + b * score for (a, b), score in zip(own_scales, raw, strict=True)])
            try:
                message = search.send(scores)
            except StopIteration:
                return

    def _runs(self, problem: Problem, wanted: Iterable[Run]) -> Iterator[Run]:
        for run in wanted:
            seeds = [run.seed] if self.quantile is None else problem.seed_block(run.seed, self.runs_per_score)
            yield from (Run(run.controller, seed) for seed in seeds)

    def _guesses(self, problem: Problem, request: Request) -> Iterator[Run]:
        return self._runs(problem, request.ahead())

    def _combined(self, scores: list[float]) -> Sequence[float]:
        if self.quantile is None or not scores:
            return scores
        rows = np.reshape(scores, (-1, self.runs_per_score))
        return list(np.quantile(rows, self.quantile, axis=1, method="weibull").tolist())

    def _pilots(self, budget: int) -> int:
        if (missions := len(set(self.alike))) == 1 or self.scales:
            return 0
        return min(max(int(budget * _PILOT_SHARE) // missions, _FEWEST_PILOTS), _MOST_PILOTS)

    def _pilot(self, problem: Problem) -> Generator[Request, Sequence[float], list[Scale]]:
        """Scores are brought to the first mission's scale: random controllers then do alike in every variant.

        Variants that differ only in their noise share a scale, for a loss to noise is a real one.
        """
        if not (count := self._pilots(problem.budget)):
            return [(0.0, 1.0)] * len(self.alike)
        rng, space, firsts = problem.random("pilot"), problem.space.at_any_scale(), sorted(set(self.alike))
        pilots = [
            (space.sparse_controller(rng), problem.seed_block(problem.episode_seed(-1 - i), len(self.alike)))
            for i in range(count)
        ]
        scores = yield Request([Run(controller, seeds[first]) for first in firsts for controller, seeds in pilots])
        marks = {}
        for place, first in enumerate(firsts):
            own = sorted(self.signs[first] * score for score in scores[place * count : (place + 1) * count])
            if own[0] == own[-1]:
                raise InputError(
                    f"{count} random controllers all score the same with {self.labels[first]}, so its scores cannot be "
                    "set against the others'; raise --budget, or leave that variant out"
                )
            marks[first] = fmean(own), fmean(own[-max(2, count // 10) :]) - fmean(own)
        factors = {first: marks[0][1] / span for first, (_, span) in marks.items()}
        return [
            (marks[0][0] - factors[first] * marks[first][0], factors[first] * self.signs[first]) for first in self.alike
        ]
