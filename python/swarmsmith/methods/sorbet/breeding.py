"""Making challengers that have not been tried, with the operators that have done well."""

from random import Random
from typing import Any

from swarmsmith.architectures import Controller, SearchSpace
from swarmsmith.methods.sorbet.population import Individual, Population

_CROSSOVER_ODDS = 3  # it stands for several kinds of change
_ANOTHER_CHANGE = 0.3
_ATTEMPTS = 20
_REMEMBERED = 20_000


class Breeder:
    def __init__(self, space: SearchSpace[Any], population: Population, rng: Random) -> None:
        self._space, self._population, self._rng = space.at_any_scale(), population, rng
        self._tried: dict[str, None] = {}  # the oldest first
        self._success = [0.05] * (len(space.mutations) + 1)  # a moving average, by mutation and then crossover

    def challenger(self, at_random: bool) -> Individual | None:
        """None if the space seems to hold nothing new."""
        for _ in range(_ATTEMPTS):
            fresh = at_random or not self._population.members
            controller, origins = (self._space.sparse_controller(self._rng), []) if fresh else self._child()
            controller = self._space.tidied(controller)
            if str(controller) not in self._tried:
                self._tried[str(controller)] = None
                if len(self._tried) > _REMEMBERED:
                    self._tried = dict.fromkeys(list(self._tried)[_REMEMBERED // 2 :])
                return Individual(controller, self._space.traits(controller), origins)
        return None

    def credit(self, challenger: Individual, admitted: bool) -> None:
        for operator in challenger.origins:
            self._success[operator] += 0.01 * (admitted - self._success[operator])

    def _child(self) -> tuple[Controller, list[int]]:
        rng, controller, origins = self._rng, self._population.pick(self._rng).controller, []
        # Operators that change little succeed most, so the record may only tilt the odds.
        floor = sum(self._success) / len(self._success) / 2
        odds = [floor + rate for rate in self._success]
        odds[-1] *= _CROSSOVER_ODDS
        for operator in rng.choices(range(len(self._success)), odds, k=8):
            if operator == len(self._space.mutations):
                changed = self._space.crossover(controller, rng.choice(self._population.members).controller, rng)
            else:
                changed = self._space.mutations[operator](controller, self._space, rng)
            if changed:
                controller = changed
                origins.append(operator)
                if rng.random() > _ANOTHER_CHANGE:
                    break
        return controller, origins
