"""The controllers that have proved themselves, kept diverse."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from swarmsmith.architectures import Controller
from swarmsmith.architectures.space import Traits
from swarmsmith.methods.tally import Tally

_PER_REPERTOIRE = 5
# In standard deviations of a run's score.
_CAUTION = 0.7
_COST_PER_TRANSITION = 0.05


@dataclass(eq=False)
class Individual(Tally):
    controller: Controller
    traits: Traits
    origins: Sequence[int] = ()  # the operators that made it


class Population:
    """The best first. No two members have the same structure, and only a few the same set of behaviours."""

    def __init__(self) -> None:
        self.members: list[Individual] = []
        self.size = 1
        self.favouritism = 1.0  # at 1, all members are picked alike
        self.noise = 0.0  # the standard deviation of a member's score on one run

    def merit(self, individual: Individual) -> float:
        """Its mean, less a little for every transition, so that useless ones go."""
        return individual.mean - self.noise * _COST_PER_TRANSITION * individual.traits.size

    def proven_merit(self, individual: Individual) -> float:
        return self.merit(individual) - self.noise * _CAUTION / math.sqrt(individual.runs)

    def bar(self, challenger: Individual) -> float:
        """The merit of the member whose place it would take."""
        alike = [member for member in self.members if member.traits.repertoire == challenger.traits.repertoire]
        rivals = [member for member in alike if member.traits.structure == challenger.traits.structure]
        if not rivals and len(alike) >= _PER_REPERTOIRE:
            rivals = alike
        if not rivals and len(self.members) >= self.size:
            rivals = self.members
        return self.merit(rivals[-1]) if rivals else -math.inf

    def update(self, admitted: Sequence[Individual], size: int, favouritism: float) -> None:
        everyone, self.members, self.size = [*self.members, *admitted], [], size
        self.favouritism = favouritism
        structures: set[object] = set()
        repertoires: Counter[object] = Counter()
        for individual in sorted(everyone, key=self.proven_merit, reverse=True):
            crowded = (
                individual.traits.structure in structures
                or repertoires[individual.traits.repertoire] >= _PER_REPERTOIRE
            )
            if not crowded and len(self.members) < size:
                self.members.append(individual)
                structures.add(individual.traits.structure)
                repertoires[individual.traits.repertoire] += 1
        if freedom := sum(member.runs - 1 for member in self.members):
            self.noise = math.sqrt(sum(member.squares for member in self.members) / freedom)

    def pick(self, rng: Random) -> Individual:
        """The better, the likelier."""
        return self.members[int(len(self.members) * rng.random() ** self.favouritism)]
