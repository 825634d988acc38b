"""Making challengers that have not been tried, with the operators that have done well."""

from collections.abc import Callable, Iterable
from functools import partial
from random import Random

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controller
from swarmsmith.methods.protocol import Problem
from swarmsmith.methods.sorbet.population import Individual, Population
from swarmsmith.methods.sorbet.surrogate import Surrogate, worth_remembering

_CROSSOVER_ODDS = 3  # it stands for several kinds of change
_ANOTHER_CHANGE = 0.45
_ROUNDS = 3  # of breeding for each choice; the later ones breed from the most promising of the earlier
_FIRST_FIT = 48  # controllers
_ATTEMPTS = 10
_REMEMBERED = 100_000

Draft = tuple[Controller, list[int]]  # with the operators that made it


class Breeder:
    def __init__(self, problem: Problem, population: Population, rng: Random) -> None:
        self.space, self._population, self._rng = (
            problem.space.at_any_scale().without(problem.lacking),
            population,
            rng,
        )
        self._profiles = self.space.profiler(problem.lacking)
        self._sizes: dict[int, int] = {}  # the smallest controller that was run, by its profile's hash
        self._tried: list[Individual] = []
        self._success = [0.05] * (len(self.space.mutations) + 1)  # a moving average, by mutation and then crossover

    def challengers(self, count: int, random_share: float, drafts: int) -> list[Individual]:
        """The most promising of so many `drafts` for each. There are fewer if the space seems to hold nothing new."""
        draft = partial(self._draft, random_share)
        if len(self._tried) < _FIRST_FIT:
            chosen = self._new(draft, count, {})
        else:
            surrogate, seen = Surrogate(worth_remembering(self._tried)), dict[int, int]()
            for _ in range(_ROUNDS):
                surrogate.add(self._new(draft, -(-count * drafts // _ROUNDS), seen))
                if not (chosen := surrogate.choose(count)):
                    break
                draft = partial(self._child, partial(self._rng.choice, chosen))
        self._remember(chosen)
        return chosen

    def adopt(self, controller: Controller) -> Individual:
        """One that was made elsewhere, and is about to be run."""
        self._remember([made := Individual(controller, self.space.traits(controller), self._profiles([controller])[0])])
        return made

    def credit(self, challenger: Individual, admitted: bool) -> None:
        for operator in challenger.origins:
            self._success[operator] += 0.01 * (admitted - self._success[operator])

    def _remember(self, chosen: Iterable[Individual]) -> None:
        for each in chosen:
            self._sizes[_key(each.profile)] = each.traits.size
            self._tried.append(each)
        if len(self._sizes) > _REMEMBERED:
            self._sizes = dict(list(self._sizes.items())[_REMEMBERED // 2 :])
        if len(self._tried) > 2000:
            self._tried = worth_remembering(self._tried)

    def _new(self, draft: Callable[[], Draft], count: int, seen: dict[int, int]) -> list[Individual]:
        """A controller with a known profile is new only if it is smaller."""
        found: list[Individual] = []
        for _ in range(_ATTEMPTS):
            drafts = [
                (self.space.tidied(made), origins) for made, origins in (draft() for _ in range(count - len(found)))
            ]
            for (made, origins), profile in zip(drafts, self._profiles([made for made, _ in drafts]), strict=True):
                traits, key = self.space.traits(made), _key(profile)
                if traits.size < seen.get(key, self._sizes.get(key, traits.size + 1)):
                    seen[key] = traits.size
                    found.append(Individual(made, traits, profile.copy(), origins))
            if 2 * len(found) > count:
                break
        return found

    def _draft(self, random_share: float) -> Draft:
        if self._rng.random() < random_share or not self._population.members:
            return self.space.sparse_controller(self._rng), []
        return self._child(partial(self._population.pick, self._rng))

    def _child(self, parent: Callable[[], Individual]) -> Draft:
        rng, controller, origins = self._rng, parent().controller, []
        # Operators that change little succeed most, so the record may only tilt the odds.
        floor = sum(self._success) / len(self._success) / 2
        odds = [floor + rate for rate in self._success]
        odds[-1] *= _CROSSOVER_ODDS
        for operator in rng.choices(range(len(self._success)), odds, k=8):
            if operator == len(self.space.mutations):
                donor = rng.choice(self._population.members) if self._population.members else parent()
                changed = self.space.crossover(controller, donor.controller, rng)
            else:
                changed = self.space.mutations[operator](controller, self.space, rng)
            if changed:
                controller = changed
                origins.append(operator)
                if rng.random() > _ANOTHER_CHANGE:
                    break
        return controller, origins


def _key(profile: NDArray[np.float64]) -> int:
    return hash(profile.tobytes())
