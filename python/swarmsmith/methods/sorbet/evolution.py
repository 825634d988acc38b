"""Sorbet's loop. Every setting is relative to the budget or to the noise that it observes."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.methods.sorbet.breeding import Breeder
from swarmsmith.methods.sorbet.population import Individual, Population
from swarmsmith.simulators import Run

# Shares of the budget.
_SAMPLING = 0.06  # on random controllers, at the start
_FINAL_RACE = 0.04
_RESCORING = 0.16  # on members, so that a lucky one does not stay

# From the start of the search to its end.
_POPULATION = (40, 6)
_FAVOURITISM = (1.2, 4.0)
_RUNS_TO_JOIN = (2, 14)  # for a budget of 10,000
_PATIENCE = 0.35  # the power by which the last of those grows with the budget

# A challenger is dropped once its scores fall short of the bar by this many standard deviations in total.
_SHORTFALL = 0.8


@dataclass(frozen=True)
class Sorbet:
    """It has no settings, and knows nothing about any mission."""

    def search(self, problem: Problem) -> Search:
        rng, population, ledger = problem.random("sorbet"), Population(), _Ledger(problem)
        breeder = Breeder(problem.space, population, rng)
        searching = max(1, round(problem.budget * (1 - _FINAL_RACE)))
        generation = 32 * min(max(1, problem.budget // 12_000), 16)  # runs; it fills whole batches of lanes
        challengers: list[Individual] = []

        while (left := searching - ledger.runs) > 0:
            progress = ledger.runs / searching
            to_join = round(_between(_RUNS_TO_JOIN, progress) * (problem.budget / 10_000) ** (_PATIENCE * progress))
            room = min(generation, left)
            turns = [population.pick(rng) for _ in range(round(room * _RESCORING)) if population.members]
            for challenger in challengers:  # each round doubles its runs
                turns += [challenger] * max(1, min(challenger.runs, to_join - challenger.runs))
            del turns[room:]
            while len(turns) < room and (new := breeder.challenger(at_random=progress < _SAMPLING)):
                challengers.append(new)
                turns.append(new)
            if not turns:
                break
            yield from ledger.run(turns)

            hopeful = [c for c in challengers if _is_hopeful(c, population)]
            admitted = [c for c in hopeful if c.runs >= to_join]
            population.update(admitted, round(_between(_POPULATION, progress)), _between(_FAVOURITISM, progress))
            for challenger in challengers:
                if challenger not in hopeful or challenger in admitted:
                    breeder.credit(challenger, challenger in population.members)
            challengers = [c for c in hopeful if c not in admitted]
            leader = population.members[0] if population.members else max(challengers, key=population.merit)
            yield Best(leader.controller, leader.mean, rivals=[member.controller for member in population.members[1:]])

        yield from _final_race(population, ledger, problem.budget)


class _Ledger:
    """Gives every run a seed of its own, so that nothing is fitted to a seed."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self.runs = problem, 0

    def run(self, turns: Sequence[Individual]) -> Generator[Request, Sequence[float], None]:
        seeds = (self._problem.episode_seed(self.runs + i) for i in range(len(turns)))
        scores = yield Request([Run(turn.controller, seed) for turn, seed in zip(turns, seeds, strict=True)])
        self.runs += len(turns)
        for turn, score in zip(turns, scores, strict=True):
            turn.add(score)


def _between(ends: tuple[float, float], progress: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** progress)


def _is_hopeful(challenger: Individual, population: Population) -> bool:
    """A sequential test: the hopeless cost one run, and only close rivals cost many."""
    lead = population.merit(challenger) - population.bar(challenger)
    return lead * challenger.runs > -_SHORTFALL * population.noise


def _final_race(population: Population, ledger: _Ledger, budget: int) -> Search:
    """Successive halving among the members."""
    finalists = population.members
    while len(finalists) > 1:
        rounds = math.ceil(math.log2(len(finalists)))
        yield from ledger.run(finalists * ((budget - ledger.runs) // rounds // len(finalists)))
        finalists = sorted(finalists, key=population.proven_merit, reverse=True)[: math.ceil(len(finalists) / 2)]
        yield Best(
            finalists[0].controller, finalists[0].mean, rivals=[member.controller for member in population.members]
        )
