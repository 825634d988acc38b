"""How much a swarm used each part of its machine."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from swarmsmith.machines import Machine
from swarmsmith.machines.machine import MAX_TRANSITIONS
from swarmsmith.missions import Trajectory


@dataclass(frozen=True)
class Usage:
    shares: tuple[float, ...]  # of the robots' time, by state
    firings: tuple[tuple[int, ...], ...]  # how often it was taken, by state and transition

    @classmethod
    def of(cls, machine: Machine, trajectories: Iterable[Trajectory]) -> "Usage":
        ticks = np.zeros(len(machine.states))
        taken = np.zeros((len(machine.states), MAX_TRANSITIONS), int)
        for trajectory in trajectories:
            ran, transitions = trajectory.states[:-1], trajectory.transitions[1:]
            ticks += np.bincount(ran.ravel(), minlength=len(ticks))
            np.add.at(taken, (ran[transitions >= 0], transitions[transitions >= 0]), 1)
        firings = (tuple(row[: len(s.transitions)].tolist()) for row, s in zip(taken, machine.states, strict=True))
        return cls(tuple((ticks / ticks.sum()).tolist()), tuple(firings))

    def share_text(self, state: int) -> str:
        share = self.shares[state]
        return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
