"""The mean-field model of a Khepera's mission, and the bounds on the cost that follow from it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarmsmith.errors import whole_number
from swarmsmith.missions import MissionLike
from swarmsmith.missions.exploration import MICROSCOPIC_TICK, ExplorationMission
from swarmsmith.missions.loading import load_exploration
from swarmsmith.missions.rates import rates

_MOST_TICKS = 1_000_000


class Census(NamedTuple):
    """Mean numbers of robots."""

    roaming: float
    failed: float
    rescuing: float


@dataclass(frozen=True)
class MeanField:
    robots: int
    ticks: int
    failure: float  # per robot and tick
    encounter: float  # per roaming robot, broken robot and tick
    rescue_ticks: int

    @classmethod
    def of(cls, mission: MissionLike, speed: float | None = None) -> "MeanField":
        """For robots that drive at `speed`, by default the top speed."""
        loaded = load_exploration(mission, "the macroscopic model")
        model = rates(loaded, speed or loaded.khepera.top_speed)
        failure, encounter = (rate * MICROSCOPIC_TICK for rate in (loaded.khepera.failure_rate, model.distress_rate))
        rescue_ticks = max(1, round(model.rescue_time / MICROSCOPIC_TICK))
        return cls(loaded.swarm.robots, loaded.microscopic_ticks, failure, min(encounter, 1), rescue_ticks)

    @property
    def _survival(self) -> float:
        """The chance that a helper lasts until it arrives."""
        return (1 - self.failure) ** self.rescue_ticks

    def transient(self, ticks: int | None = None) -> NDArray[np.float64]:
        """The difference equations: a census at the start of each tick, with shape (ticks, 3)."""
        p, rows, begun = self.failure, [Census(self.robots, 0, 0)], []
        for k in range(whole_number("ticks", ticks or self.ticks, 1, _MOST_TICKS) - 1):
            roaming, failed, rescuing = rows[-1]
            begun.append(min(self.encounter * failed, 1 - p) * roaming)
            done = self._survival * begun[k - self.rescue_ticks] if k >= self.rescue_ticks else 0
            revived = min(done, failed)  # in a large team, more helpers can arrive than are still needed
            failed += p * (roaming + rescuing) - revived
            roaming += done + revived - p * roaming - begun[k]
            rows.append(Census(roaming, failed, rescuing + begun[k] - done - p * rescuing))
        return np.array(rows)

    def steady_state(self) -> Census:
        p, s = self.failure, self._survival
        if not p:
            return Census(self.robots, 0, 0)
        if (net := self.encounter * (2 * s - 1)) * self.robots <= p or self.robots == 1:
            return Census(0, self.robots, 0)
        roaming = (self.robots * net - p) / (self.encounter * s)
        return Census(roaming, p / net, roaming * (1 - s) / (2 * s - 1))

    def alive_alone(self) -> float:
        """The share of the time that a robot works, if nobody repairs it."""
        return (1 - (1 - self.failure) ** self.ticks) / (self.ticks * self.failure) if self.failure > 1e-12 else 1

    def alive_together(self) -> float:
        """At the steady state, but no less than alone: a team starts whole, even if it is bound to die out."""
        return max(1 - self.steady_state().failed / self.robots, self.alive_alone())


class Bound(NamedTuple):
    alive: float
    reports: float  # per robot
    cost: float


@dataclass(frozen=True)
class Bounds:
    """The mean cost of an ideal controller, which always drives at top speed and reports at once."""

    individualistic: Bound
    collaborative: Bound
    steady_state: Census

    def __str__(self) -> str:
        rows = [f"{'':16} {'alive':>8} {'reports':>8} {'cost':>8}"]
        for name in ("individualistic", "collaborative"):
            rows.append(f"{name:16}" + "".join(f" {value:8.4f}" for value in getattr(self, name)))
        census = ", ".join(f"{count:.3f} {name}" for name, count in self.steady_state._asdict().items())
        return "\n".join([*rows, f"Robots at the steady state: {census}"])


def bounds(mission: MissionLike = "exploration") -> Bounds:
    """The macroscopic model's lower bounds on the cost, without rescues and with them."""
    loaded = load_exploration(mission, "the macroscopic model")
    model = MeanField.of(loaded)
    alone, together = (bound(loaded, alive) for alive in (model.alive_alone(), model.alive_together()))
    return Bounds(alone, together, model.steady_state())


def bound(mission: ExplorationMission, alive: float) -> Bound:
    reports = alive * mission.duration * rates(mission, mission.khepera.top_speed).poi_rate
    return Bound(alive, reports, 1 - alive + math.exp(-reports / mission.cost.reports))
