"""F-race: candidates run seed by seed, and those that are significantly worse than the best drop out."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from statistics import fmean
from typing import TypeVar

import numpy as np

from swarmsmith.machines import Machine
from swarmsmith.methods.protocol import Best, Problem, Request
from swarmsmith.methods.racing.friedman import friedman
from swarmsmith.simulators import Run

FIRST_TEST = 5  # seeds


@dataclass(eq=False)
class Entrant:
    machine: Machine
    scores: dict[int, float] = field(default_factory=dict)  # by the seed's index


_Entrant = TypeVar("_Entrant", bound=Entrant)


@dataclass
class Race:
    problem: Problem
    budget: int
    survivors: int = 1  # it ends when no more than this many are left
    patience: int | None = None  # or after this many tests in a row that drop nobody
    spent: int = 0

    def run(
        self, entrants: Sequence[_Entrant], order: Sequence[int] = ()
    ) -> Generator[Request | Best, Sequence[float], list[_Entrant]]:
        """Return those that are left, the best first. Seeds go in `order`, and then on from the highest.

        An entrant that brings scores is safe until the others have run all of its seeds too.
        """
        alive, fruitless = list(entrants), 0
        safe_until = {entrant: len(order) if entrant.scores else 0 for entrant in entrants}
        upcoming = partial(_seed_indices, order)
        for done in count(1):
            if done < FIRST_TEST and self.budget >= FIRST_TEST * len(alive):
                continue  # no test comes between these seeds, so they make one request
            seeds = upcoming(0, done)
            missing = self._missing(alive, seeds)
            if self.spent + len(missing) > self.budget:
                break
            runs = [self._run(*pair) for pair in missing]
            scores = yield Request(runs, partial(self._guess, alive, upcoming(done, done + 8)))
            self.spent += len(missing)
            for (entrant, index), score in zip(missing, scores, strict=True):
                entrant.scores[index] = score

            test = friedman(np.array([[entrant.scores[index] for entrant in alive] for index in seeds]))
            ranked = np.argsort(test.rank_sums, kind="stable")
            before = len(alive)
            alive = [
                alive[i] for i in ranked if not (test.inferior[i] and done >= max(FIRST_TEST, safe_until[alive[i]]))
            ]
            yield Best(alive[0].machine, fmean(alive[0].scores.values()), rivals=[e.machine for e in alive[1:16]])
            if done >= max(FIRST_TEST, len(order)):
                fruitless = fruitless + 1 if len(alive) == before else 0
            if done >= FIRST_TEST and (len(alive) <= self.survivors or fruitless == self.patience):
                break
        return alive

    def _missing(self, entrants: Sequence[Entrant], seeds: Sequence[int]) -> list[tuple[Entrant, int]]:
        return [(entrant, index) for entrant in entrants for index in seeds if index not in entrant.scores]

    def _run(self, entrant: Entrant, index: int) -> Run:
        return Run(entrant.machine, self.problem.episode_seed(index))

    def _guess(self, entrants: Sequence[Entrant], seeds: Sequence[int]) -> Iterator[Run]:
        return (self._run(*pair) for index in seeds for pair in self._missing(entrants, [index]))


def _seed_indices(order: Sequence[int], start: int, stop: int) -> list[int]:
    unused = max(order, default=-1) + 1 - len(order)
    return [order[position] if position < len(order) else unused + position for position in range(start, stop)]
