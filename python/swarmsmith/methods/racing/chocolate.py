"""AutoMoDe-Chocolate: elitist iterated F-race, with irace's default settings."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any, ClassVar

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.errors import InputError
from swarmsmith.methods.protocol import Problem, Search
from swarmsmith.methods.racing.one_shot import check_size
from swarmsmith.methods.racing.race import FIRST_TEST, Race
from swarmsmith.methods.racing.sampling import Candidate, sample

_TESTS_WITHOUT_ELIMINATION = 2
_MOST_CANDIDATES = 1024  # of one race; a larger budget goes into more races


@dataclass(frozen=True)
class Chocolate:
    """Races follow one another, and each one's elites are the parents of the next one's candidates."""

    method_version: ClassVar[int] = 2

    def search(self, problem: Problem) -> Search:
        space, rng, left = problem.space, problem.random("chocolate"), problem.budget
        parameters = space.parameter_count
        planned = survivors = int(2 + math.log2(parameters))
        elites: list[Candidate] = []
        for iteration in count(1):
            planned = max(planned, iteration)  # what the planned races leave is spent on further ones
            share = left // (planned - iteration + 1)
            old = sorted({index for elite in elites for index in elite.scores})
            size = race_size(share, iteration, len(elites), len(old))
            if size <= survivors or (size - len(elites)) * FIRST_TEST + len(elites) > share:
                if elites:
                    return
                raise InputError(
                    f"chocolate needs a --budget of {planned * (survivors + 1) * (FIRST_TEST + 1)} at least"
                )

            check_size(size, space)
            shrink = (size - len(elites)) ** (-1 / parameters)
            for elite in elites:
                elite.narrow(space, (iteration - 1) / planned, shrink)
            entrants: dict[Controller, Candidate] = {}
            for candidate in [*elites, *_children(space, elites, size - len(elites), shrink, rng)]:
                entrants.setdefault(candidate.controller, candidate)
            # A new seed comes first, and then those of the elites, shuffled.
            order = [max(old, default=-1) + 1, *rng.sample(old, len(old))]
            race = Race(problem, share, survivors, _TESTS_WITHOUT_ELIMINATION)
            elites = (yield from race.run(list(entrants.values()), order))[:survivors]
            left -= race.spent
            if not race.spent or (iteration == planned and 10 * len(entrants) < size):  # nothing new is being found
                return


def race_size(share: int, iteration: int, elites: int, seeds: int) -> int:
    """How many candidates race on `share` runs, if `elites` of them have already run `seeds` seeds."""
    return min((share + elites * seeds) // max(FIRST_TEST + min(5, iteration), seeds + 1), _MOST_CANDIDATES)


def _children(
    space: SearchSpace[Any], elites: list[Candidate], size: int, shrink: float, rng: Random
) -> list[Candidate]:
    if not elites:
        return [sample(space, rng) for _ in range(size)]
    parents = rng.choices(elites, weights=range(len(elites), 0, -1), k=size)
    children = [sample(space, rng, parent) for parent in parents]
    copies = Counter(candidate.controller for candidate in [*elites, *children])
    family = zip([*elites, *parents], [*elites, *children], strict=True)
    converged = dict.fromkeys(parent for parent, member in family if copies[member.controller] > 1)
    for parent in converged:
        parent.widen(shrink)
    return [sample(space, rng, parent) for parent in parents] if converged else children
