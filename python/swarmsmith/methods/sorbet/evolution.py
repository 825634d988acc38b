"""Sorbet's generations. Every setting is relative to the budget or to the noise that it observes."""

import math
from collections.abc import Generator, Sequence

from swarmsmith.methods.protocol import Best, Problem, Request, Search
from swarmsmith.methods.sorbet.breeding import Breeder
from swarmsmith.methods.sorbet.ledger import Ledger
from swarmsmith.methods.sorbet.matrices import one_thread, squared_distances
from swarmsmith.methods.sorbet.population import Individual, Population, profiles_of
from swarmsmith.methods.sorbet.tuning import tune

# Shares of the runs.
_SAMPLING = 0.08  # on random controllers, at the start
_RESCORING = 0.1  # on members, so that a lucky one does not stay
_CONFIRMING = 0.06  # of a tuning's, on its result

_PANEL = 5  # members that try each new seed
_RANDOM_SHARE = 0.08  # of the later drafts
# For each challenger: at most, and at least. Drafts take time, and pay most where runs are few.
_DRAFTS = (12, 3)
_DRAFTING_BUDGET = 4000  # beyond which they become fewer, with the root of the budget

# From the start of the search to its end.
_POPULATION = (20, 5)
_FAVOURITISM = (1.2, 4.0)
_RUNS_TO_JOIN = (1.4, 10)  # for a budget of 10,000
_PATIENCE = 0.55  # the power by which the last of those grows with the budget
_NICHE = (0.6, 0.1)  # its radius, in typical distances between random controllers

# A challenger is dropped once its scores fall short of the bar by this many standard deviations in total.
_SHORTFALL = 0.8


class Evolution:
    def __init__(self, problem: Problem, ledger: Ledger, end: int) -> None:
        """`end` is the number of runs that the ledger has when the last generation is over."""
        self.population, self._ledger, self._end, self._budget = Population(), ledger, end, problem.budget
        self._rng = problem.random("sorbet")
        self._breeder = Breeder(problem, self.population, self._rng)
        self._challengers: list[Individual] = []
        self._generation = 32 * min(max(1, problem.budget // 12_000), 16)  # runs; it fills whole batches of lanes
        self._drafts = min(
            max(round(_DRAFTS[0] * math.sqrt(_DRAFTING_BUDGET / problem.budget)), _DRAFTS[1]), _DRAFTS[0]
        )
        self._spread = 0.0  # the typical distance between random controllers
        self._owed = 0.0  # runs, to the members

    def until(self, runs: int) -> Search:
        while (left := runs - self._ledger.runs) > 0:
            progress = self._ledger.runs / self._end
            patience = (self._budget / 10_000) ** (_PATIENCE * progress)
            to_join = max(1, round(_between(_RUNS_TO_JOIN, progress) * patience))
            panels = self._panels(room := min(self._generation, left))
            with one_thread():
                turns = self._turns(room - sum(map(len, panels)), to_join, progress)
            if not turns and not panels:
                return
            yield from self._ledger.run(turns, panels)
            with one_thread():
                self._spread = self._spread or (_typical_distance(turns) if turns else 0)
                self._select(to_join, progress)
            leader, *rivals = self.population.members or [max(self._challengers, key=self.population.merit)]
            yield Best(leader.controller, leader.mean, rivals=[member.controller for member in rivals])

    def tuned(self, member: Individual, budget: int) -> Generator[Request, Sequence[float], Individual]:
        """The result may join the population."""
        end = self._ledger.runs + budget
        controller = yield from tune(
            member.controller, self._breeder.space, self._ledger, round(budget * (1 - _CONFIRMING)), self._rng
        )
        result = self._breeder.adopt(controller)
        yield from self._ledger.run([result] * (end - self._ledger.runs))
        self.population.update([result])
        return result

    def _panels(self, room: int) -> list[list[Individual]]:
        """The members that run on new seeds in this generation."""
        self._owed += room * _RESCORING * bool(self.population.members)
        panels = []
        while min(self._owed, room) >= _PANEL:
            panels.append(self.population.panel(_PANEL, self._rng))
            self._owed, room = self._owed - _PANEL, room - _PANEL
        return panels

    def _turns(self, room: int, to_join: int, progress: float) -> list[Individual]:
        """The challengers that get this generation's other runs."""
        turns: list[Individual] = []
        for challenger in self._challengers:  # each round doubles its runs
            turns += [challenger] * max(1, min(challenger.runs, to_join - challenger.runs))
        if len(turns) >= room:
            return turns[:room]
        new = self._breeder.challengers(room - len(turns), 1 if progress < _SAMPLING else _RANDOM_SHARE, self._drafts)
        self._challengers += new
        return turns + new

    def _select(self, to_join: int, progress: float) -> None:
        """A sequential test: the hopeless cost one run, and only close rivals cost many."""
        population = self.population
        population.radius = self._spread * (_NICHE[0] + (_NICHE[1] - _NICHE[0]) * min(1, 1.5 * progress))
        leads = (
            (c, population.merit(c) - bar)
            for c, bar in zip(self._challengers, population.bars(self._challengers), strict=True)
        )
        hopeful = [c for c, lead in leads if lead * c.runs > -_SHORTFALL * population.noise]
        admitted = [c for c in hopeful if c.runs >= to_join]
        population.size = round(_between(_POPULATION, progress))
        population.favouritism = _between(_FAVOURITISM, progress)
        population.update(admitted)
        for challenger in self._challengers:
            if challenger not in hopeful or challenger in admitted:
                self._breeder.credit(challenger, challenger in population.members)
        self._challengers = [c for c in hopeful if c not in admitted]


def _typical_distance(individuals: Sequence[Individual]) -> float:
    profiles = profiles_of(individuals)
    return math.sqrt(squared_distances(profiles, profiles).mean())


def _between(ends: tuple[float, float], progress: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** progress)
