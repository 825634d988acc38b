"""How much a swarm used each part of its machine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarmsmith.machines import Machine
from swarmsmith.machines.machine import MAX_TRANSITIONS
from swarmsmith.missions import Trajectory

Ticks = tuple[NDArray[Any], NDArray[Any]]  # the state that ran in each, and the transition that left it, or -1


@dataclass(frozen=True)
class Usage:
    shares: tuple[float, ...]  # of the robots' time, by state
    firings: tuple[tuple[int, ...], ...]  # how often it was taken, by state and transition
    broken: float = 0  # the rest of their time

    @classmethod
    def of(cls, machine: Machine, trajectories: Iterable[Trajectory]) -> "Usage":
        return cls.of_ticks(machine, ((each.states[:-1], each.transitions[1:]) for each in trajectories))

    @classmethod
    def of_ticks(cls, machine: Machine, records: Iterable[Ticks]) -> "Usage":
        ticks = np.zeros(len(machine.states) + 1)  # the last is for broken robots
        taken = np.zeros((len(machine.states), MAX_TRANSITIONS), int)
        for ran, transitions in records:
            ticks += np.bincount(ran.ravel(), minlength=len(ticks))
            np.add.at(taken, (ran[transitions >= 0], transitions[transitions >= 0]), 1)
        firings = (tuple(row[: len(s.transitions)].tolist()) for row, s in zip(taken, machine.states, strict=True))
        return cls(tuple((ticks[:-1] / ticks.sum()).tolist()), tuple(firings), float(ticks[-1] / ticks.sum()))

    def share_text(self, state: int) -> str:
        share = self.shares[state]
        return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
