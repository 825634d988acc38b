"""F-race: candidates run seed by seed, and those that are significantly worse than the best drop out."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby
from statistics import fmean
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controller
from swarmsmith.methods.protocol import Best, Problem, Request
from swarmsmith.methods.racing.friedman import inferior, ranks_by_seed
from swarmsmith.simulators import Run

FIRST_TEST = 5  # seeds
# Machines that behave alike are never told apart. So that testing them does not take longer than running
# them, a long race is tested only after every further 1/32 of its length.
_TESTS_PER_LENGTH = 32
_OPENING_RUNS = 320
RIVALS = 8  # the runners-up that are reported


@dataclass(eq=False)
class Entrant:
    controller: Controller
    scores: dict[int, float] = field(default_factory=dict)  # by the seed's index

    @property
    def mean(self) -> float:
        return fmean(self.scores.values())


_Entrant = TypeVar("_Entrant", bound=Entrant)
_Turn = tuple[Entrant, int]


@dataclass
class Race:
    problem: Problem
    budget: int
    survivors: int = 1  # it ends when no more than this many are left
    patience: int | None = None  # or after this many tests in a row that drop nobody, counted from the second test
    spent: int = 0

    def run(
        self, entrants: Sequence[_Entrant], order: Sequence[int] = ()
    ) -> Generator[Request | Best, Sequence[float], list[_Entrant]]:
        """Return those that are left, the best first. Seeds go in `order`, and then on from the highest.

        An entrant that brings scores is safe until the others have run all of its seeds too.
        """
        alive, fruitless, done = list(entrants), 0, 0
        dropped: list[_Entrant] = []  # the latest first
        seeds = partial(_seed_indices, order)
        while True:
            wanted = max(FIRST_TEST - done, (done - len(order)) // _TESTS_PER_LENGTH, 1)
            step = max(1, min(wanted, (self.budget - self.spent) // len(alive)))
            turns = _missing(alive, seeds(done, done + step))
            if self.spent + len(turns) > self.budget:
                return _ranked(alive)
            if not any(entrant.scores for entrant in alive):
                turns = yield from self._open(turns)
            done += step
            yield from self._take(turns, partial(self._runs_on, alive, seeds(done, done + 8)))

            if done >= FIRST_TEST:
                worse = inferior(_table(alive, seeds(0, done)))
                safe = {entrant for entrant in alive if len(entrant.scores) > done}
                out = {entrant for entrant, is_worse in zip(alive, worse, strict=True) if is_worse} - safe
                dropped = [*_ranked([entrant for entrant in alive if entrant in out]), *dropped][:RIVALS]
                alive = [entrant for entrant in alive if entrant not in out]
                if done > FIRST_TEST and not safe:
                    fruitless = 0 if out else fruitless + 1
            best, *others = _ranked(alive)
            yield Best(best.controller, best.mean, rivals=[e.controller for e in [*others[: RIVALS - 1], *dropped]])
            if done >= FIRST_TEST and (len(alive) <= self.survivors or fruitless == self.patience):
                return [best, *others]

    def _open(self, turns: list[_Turn]) -> Generator[Request | Best, Sequence[float], list[_Turn]]:
        """The first step can be half of the budget, so leaders are named on the way, in case time runs out."""
        leaders: list[Entrant] = []
        while len(turns) > _OPENING_RUNS:
            now, turns = turns[:_OPENING_RUNS], turns[_OPENING_RUNS:]
            yield from self._take(now, partial(map, self._run, turns))
            leaders = [max([*leaders, *(entrant for entrant, _ in now)], key=lambda entrant: entrant.mean)]
            yield Best(leaders[0].controller, leaders[0].mean)
        return turns

    def _take(self, turns: list[_Turn], ahead: "partial[Iterator[Run]]") -> Generator[Request, Sequence[float], None]:
        scores = yield Request([self._run(turn) for turn in turns], ahead)
        self.spent += len(turns)
        for (entrant, index), score in zip(turns, scores, strict=True):
            entrant.scores[index] = score

    def _run(self, turn: _Turn) -> Run:
        return Run(turn[0].controller, self.problem.episode_seed(turn[1]))

    def _runs_on(self, entrants: Sequence[Entrant], seeds: Sequence[int]) -> Iterator[Run]:
        return map(self._run, chain.from_iterable(_missing(entrants, [index]) for index in seeds))


def _table(entrants: Sequence[Entrant], seeds: Sequence[int]) -> NDArray[np.float64]:
    return np.array([[entrant.scores[index] for entrant in entrants] for index in seeds]).reshape(-1, len(entrants))


def _ranked(entrants: Sequence[_Entrant]) -> list[_Entrant]:
    """Those with the most seeds first, so that a few lucky runs displace no elite; then by their sums of ranks."""
    ranked: list[_Entrant] = []
    for _, members in groupby(sorted(entrants, key=lambda e: -len(e.scores)), key=lambda e: len(e.scores)):
        group = list(members)
        shared = list(set(group[0].scores).intersection(*(entrant.scores for entrant in group)))
        ranked += [group[i] for i in np.argsort(ranks_by_seed(_table(group, shared)).sum(axis=0), kind="stable")]
    return ranked


def _missing(entrants: Sequence[Entrant], seeds: Sequence[int]) -> list[_Turn]:
    return [(entrant, index) for entrant in entrants for index in seeds if index not in entrant.scores]


def _seed_indices(order: Sequence[int], start: int, stop: int) -> list[int]:
    unused = max(order, default=-1) + 1 - len(order)
    return [order[position] if position < len(order) else unused + position for position in range(start, stop)]
