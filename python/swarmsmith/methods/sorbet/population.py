"""The controllers that have proved themselves, kept diverse."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controller
from swarmsmith.architectures.space import Traits
from swarmsmith.methods.sorbet.matrices import squared_distances
from swarmsmith.methods.tally import Tally

# In standard deviations of a run's score.
_CAUTION = 0.7
_COST_PER_TRANSITION = 0.05


@dataclass(eq=False)
class Individual(Tally):
    controller: Controller
    traits: Traits
    profile: NDArray[np.float64]
    origins: Sequence[int] = ()  # the operators that made it
    seeds: set[int] = field(default_factory=set)  # that it has run on


class Population:
    """The best first. Each member has a niche to itself: no other has its structure, or a profile near its own."""

    def __init__(self) -> None:
        self.members: list[Individual] = []
        self.size = 1
        self.favouritism = 1.0  # at 1, all members are picked alike
        self.radius = 0.0  # of a niche
        self.noise = 0.0  # the standard deviation of a member's score on one run

    def merit(self, individual: Individual) -> float:
        """Its mean, less a little for every transition, so that useless ones go."""
        return individual.mean - self.noise * _COST_PER_TRANSITION * individual.traits.size

    def proven_merit(self, individual: Individual) -> float:
        return self.merit(individual) - self.noise * _CAUTION / math.sqrt(individual.runs)

    def bars(self, challengers: Sequence[Individual]) -> list[float]:
        """For each, the merit of the member whose place it would take."""
        merits = [self.merit(member) for member in self.members]
        lowest = merits[-1] if len(merits) >= self.size else -math.inf
        return [merits[row.argmax()] if row.any() else lowest for row in self._share_niche(challengers, self.members)]

    def update(self, admitted: Sequence[Individual]) -> None:
        everyone = sorted([*self.members, *admitted], key=self.proven_merit, reverse=True)
        kept: list[int] = []
        for index, row in enumerate(self._share_niche(everyone, everyone)):
            if len(kept) < self.size and not row[kept].any():
                kept.append(index)
        self.members = [everyone[index] for index in kept]
        if freedom := sum(member.runs - 1 for member in self.members):
            self.noise = math.sqrt(sum(member.squares for member in self.members) / freedom)

    def pick(self, rng: Random) -> Individual:
        """The better, the likelier."""
        return self.members[int(len(self.members) * rng.random() ** self.favouritism)]

    def panel(self, size: int, rng: Random) -> list[Individual]:
        """So many different members, picked likewise."""
        left = list(self.members)
        return [left.pop(int(len(left) * rng.random() ** self.favouritism)) for _ in range(min(size, len(left)))]

    def _share_niche(self, some: Sequence[Individual], others: Sequence[Individual]) -> NDArray[np.bool_]:
        if not some or not others:
            return np.zeros((len(some), len(others)), bool)
        alike = np.array([[one.traits.structure == other.traits.structure for other in others] for one in some])
        shared: NDArray[np.bool_] = alike | (squared_distances(profiles_of(some), profiles_of(others)) < self.radius**2)
        return shared


def profiles_of(individuals: Sequence[Individual]) -> NDArray[np.float64]:
    return np.array([individual.profile for individual in individuals])
