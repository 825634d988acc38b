"""Sorbet from start to end: evolution with spells of tuning, a final race, and pruning."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.methods.pruning import FEWEST_RUNS, Pruning
from swarmsmith.methods.sorbet.evolution import Evolution
from swarmsmith.methods.sorbet.ledger import Ledger
from swarmsmith.methods.sorbet.population import Individual, Population

# Shares of the budget.
_FINAL_RACE = 0.04
_PRUNING = 0.03
_MOST_TUNING = 0.3

_TUNING_FROM = 2500  # the budget above which tuning gets a share, which grows with the logarithm
_LEAST_RUNS_TO_TUNE = 600
# When to tune, and the member of which rank. A small budget affords only the first few.
_TUNINGS = ((1, 0), (1, 1), (0.75, 0), (0.75, 1), (1, 2), (0.75, 2), (0.5, 0), (0.5, 1), (0.5, 2), (0.5, 3))

_PRUNING_CAUTION = 0.7  # in standard errors; its few runs could not show more
_PRUNING_TESTS = 7  # that its runs are enough for


@dataclass(frozen=True)
class Sorbet:
    """It has no settings, and knows nothing about any mission."""

    method_version: ClassVar[int] = 2
    seconds_per_run: ClassVar[float] = 0.001  # that its model takes, roughly, for a study's time estimate

    def search(self, problem: Problem) -> Search:
        budget, ledger = problem.budget, Ledger(problem)
        pruning = round(budget * _PRUNING) * (budget * _PRUNING >= 3 * FEWEST_RUNS)
        end = max(1, round(budget * (1 - _FINAL_RACE)) - pruning)
        evolution, tuned = Evolution(problem, ledger, end), list[Individual]()
        population = evolution.population

        for start, rank, runs in _tunings(budget, end):
            if not tuned or start > ledger.runs:
                yield from evolution.until(start)
                members = list(population.members)
            if rank < len(members):
                tuned.append((yield from evolution.tuned(members[rank], runs)))
        yield from evolution.until(end)

        if finalists := list(dict.fromkeys([*population.members, *tuned])):
            winner = yield from _race(finalists, population, ledger, budget - pruning)
            left = budget - ledger.runs
            runs = min(max(FEWEST_RUNS, left // _PRUNING_TESTS), 400)
            pruner = Pruning(winner.controller, runs, _PRUNING_CAUTION, first_seed=ledger.runs)
            yield from pruner.search(replace(problem, budget=left), [each.controller for each in finalists])


def _tunings(budget: int, end: int) -> list[tuple[int, int, int]]:
    """In order: after how many runs each starts, whom it tunes, and its runs."""
    total = int(budget * min(0.1 * math.log(budget / _TUNING_FROM), _MOST_TUNING))
    chosen = sorted(_TUNINGS[: max(0, total // _LEAST_RUNS_TO_TUNE)])
    runs = total // max(1, len(chosen))
    together = [sum(other == when for other, _ in chosen) for when, _ in chosen]
    return [
        (round(when * end) - count * runs, rank, runs) for (when, rank), count in zip(chosen, together, strict=True)
    ]


def _race(
    finalists: list[Individual], population: Population, ledger: Ledger, end: int
) -> Generator[Request | Best, Sequence[float], Individual]:
    """Successive halving."""
    rivals = [each.controller for each in finalists]
    while len(finalists) > 1:
        rounds = math.ceil(math.log2(len(finalists)))
        yield from ledger.run((), [finalists] * ((end - ledger.runs) // rounds // len(finalists)))
        finalists = sorted(finalists, key=population.proven_merit, reverse=True)[: math.ceil(len(finalists) / 2)]
        yield Best(finalists[0].controller, finalists[0].mean, rivals=rivals)
    return finalists[0]
