"""How much a swarm used each part of its controller."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Ticks = tuple["NDArray[Any]", "NDArray[Any]"]  # the state that ran in each, and the transition that left it, or -1


@dataclass(frozen=True)
class Usage:
    shares: tuple[float, ...]  # of the robots' time, by state
    firings: tuple[tuple[int, ...], ...]  # how often it was taken, by state and transition
    broken: float = 0  # the rest of their time

    @classmethod
    def of(cls, exits: Sequence[int], records: Iterable[Ticks]) -> "Usage":
        """`exits` is each state's number of transitions."""
        ticks = np.zeros(len(exits) + 1)  # the last is for broken robots
        taken = np.zeros((len(exits), max(exits)), int)
        for ran, transitions in records:
            ticks += np.bincount(ran.ravel(), minlength=len(ticks))
            np.add.at(taken, (ran[transitions >= 0], transitions[transitions >= 0]), 1)
        firings = (tuple(row[:count].tolist()) for row, count in zip(taken, exits, strict=True))
        return cls(tuple((ticks[:-1] / ticks.sum()).tolist()), tuple(firings), float(ticks[-1] / ticks.sum()))

    def share_text(self, state: int) -> str:
        share = self.shares[state]
        return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
