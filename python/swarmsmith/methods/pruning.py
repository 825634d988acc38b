"""Removing the parts of a controller that fresh seeds show to be of no use."""

import math
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.architectures.space import Profiler
from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.simulators import Run

FEWEST_RUNS = 8
# A loss is negligible below both of these.
_SHARE_OF_SCORE = 0.02
_SHARE_OF_DEVIATION = 0.25  # of a single run's score


@dataclass
class Pruning:
    """Every simpler controller is set against the original, on the same seeds, so small losses cannot add up."""

    controller: Controller
    runs: int  # of each controller that is not plainly worse
    caution: float  # in standard errors, by which the loss must be below a negligible one
    first_seed: int = 0  # an index past the seeds that have been used
    removed: list[str] = field(default_factory=list, init=False, compare=False)  # in words
    _left: int = field(default=0, init=False, compare=False)  # of the budget

    def search(self, problem: Problem, rivals: Sequence[Controller] = ()) -> Search:
        space, self._left = problem.space, problem.budget
        current, profiles = space.trimmed(self.controller), space.profiler(problem.lacking)
        self.removed[:] = ["what could never run"] * (current != self.controller)
        if self._left < 2 * self.runs:
            return
        seeds = [problem.episode_seed(self.first_seed + index) for index in range(self.runs)]
        original = yield from self._scores(self.controller, seeds)
        yield Best(current, fmean(original), rivals=rivals)
        worse: set[Controller] = set()
        failures: Counter[str] = Counter()
        simpler = _by_likeness(current, space, profiles)
        while self._left >= self.runs and (simpler := [pair for pair in simpler if pair[1] not in worse]):
            words, candidate = min(simpler, key=lambda pair: failures[pair[0]])  # what was needed before comes last
            if scores := (yield from self._if_no_worse(candidate, original, seeds)):
                current, simpler = candidate, _by_likeness(candidate, space, profiles)
                self.removed.append(words)
                if _loss_bound(original, scores, 2) < 0:  # a clear gain must not be spent on later removals
                    original = scores
                yield Best(current, fmean(scores), rivals=rivals)
            else:
                worse.add(candidate)
                failures[words] += 1

    def _if_no_worse(
        self, candidate: Controller, original: Sequence[float], seeds: Sequence[int]
    ) -> Generator[Request, Sequence[float], list[float]]:
        """Its scores, or none. Most removals do plain harm, and a few runs show that."""
        deviation = stdev(original)
        negligible = min(_SHARE_OF_SCORE * abs(fmean(original)), _SHARE_OF_DEVIATION * deviation)
        scores: list[float] = []
        for count in (max(2, self.runs // 16), self.runs // 3, self.runs):
            scores += yield from self._scores(candidate, seeds[len(scores) : count])
            if fmean(original[:count]) - fmean(scores) - 2.5 * deviation / math.sqrt(count) > negligible:
                return []
        return scores if _loss_bound(original, scores, self.caution) <= negligible else []

    def _scores(self, controller: Controller, seeds: Sequence[int]) -> Generator[Request, Sequence[float], list[float]]:
        self._left -= len(seeds)
        return list((yield Request([Run(controller, seed) for seed in seeds]))) if seeds else []


def _loss_bound(before: Sequence[float], after: Sequence[float], errors: float) -> float:
    """The mean loss on the same seeds, plus so many standard errors."""
    losses = [old - new for old, new in zip(before, after, strict=True)]
    return fmean(losses) + errors * stdev(losses) / math.sqrt(len(losses))


def _by_likeness(controller: Controller, space: SearchSpace[Any], profiles: Profiler) -> list[tuple[str, Controller]]:
    """Its simplifications. What changes the behaviour least is likeliest to be of no use, and comes first."""
    simpler = list(space.simplifications(controller))
    rows = profiles([controller, *(each for _, each in simpler)])
    return [simpler[index] for index in ((rows[1:] - rows[0]) ** 2).sum(axis=1).argsort(kind="stable")]
