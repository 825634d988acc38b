"""Making challengers that have not been tried, with the operators that have done well."""

from random import Random

from swarmsmith.machines import Machine, Space
from swarmsmith.methods.sorbet.population import Individual, Population
from swarmsmith.methods.sorbet.tidying import tidied
from swarmsmith.methods.sorbet.variation import MUTATIONS, AllScales, crossed, newcomer

_CROSSOVER = len(MUTATIONS)  # its index among the operators
_CROSSOVER_ODDS = 3  # it stands for several kinds of change
_ANOTHER_CHANGE = 0.3
_ATTEMPTS = 20
_REMEMBERED = 20_000


class Breeder:
    def __init__(self, space: Space, population: Population, rng: Random) -> None:
        self._space, self._population, self._rng = AllScales(**vars(space)), population, rng
        self._tried: dict[str, None] = {}  # the oldest first
        self._success = [0.05] * (len(MUTATIONS) + 1)  # a moving average, by operator

    def challenger(self, at_random: bool) -> Individual | None:
        """None if the space seems to hold nothing new."""
        for _ in range(_ATTEMPTS):
            fresh = at_random or not self._population.members
            machine, origins = (newcomer(self._space, self._rng), []) if fresh else self._child()
            machine = tidied(machine)
            if str(machine) not in self._tried:
                self._tried[str(machine)] = None
                if len(self._tried) > _REMEMBERED:
                    self._tried = dict.fromkeys(list(self._tried)[_REMEMBERED // 2 :])
                return Individual(machine, origins)
        return None

    def credit(self, challenger: Individual, admitted: bool) -> None:
        for operator in challenger.origins:
            self._success[operator] += 0.01 * (admitted - self._success[operator])

    def _child(self) -> tuple[Machine, list[int]]:
        rng, machine, origins = self._rng, self._population.pick(self._rng).machine, []
        # Operators that change little succeed most, so the record may only tilt the odds.
        floor = sum(self._success) / len(self._success) / 2
        odds = [floor + rate for rate in self._success]
        odds[_CROSSOVER] *= _CROSSOVER_ODDS
        for operator in rng.choices(range(len(self._success)), odds, k=8):
            if operator == _CROSSOVER:
                changed = crossed(machine, rng.choice(self._population.members).machine, self._space, rng)
            else:
                changed = MUTATIONS[operator](machine, self._space, rng)
            if changed:
                machine = changed
                origins.append(operator)
                if rng.random() > _ANOTHER_CHANGE:
                    break
        return machine, origins
