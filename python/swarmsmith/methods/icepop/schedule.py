"""The temperature: how it falls, and when it goes back up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

Cooling = Callable[[float], float]


@dataclass(frozen=True)
class Geometric:
    factor: float

    def __call__(self, temperature: float) -> float:
        return self.factor * temperature


@dataclass
class Thermostat:
    """One annealing's temperature, with what restarts need to know of its past."""

    initial: float
    cooling: Cooling
    length: int  # steps at each temperature
    budget: int
    runs: int = 0
    restarts: int = 0
    largest_gain: float = 0.0

    def __post_init__(self) -> None:
        self.temperature = self.temperature_at_largest_gain = self.initial
        self._steps = 0

    def finish_step(self, runs: int, gain: float) -> None:
        """`runs` is the total so far, and `gain` how much the step improved the incumbent."""
        self.runs = runs
        if gain > self.largest_gain:
            self.largest_gain, self.temperature_at_largest_gain = gain, self.temperature
        self._steps += 1
        if self._steps % self.length == 0:
            self.temperature = self.cooling(self.temperature)

    def restart(self, temperature: float) -> None:
        self.temperature, self._steps = temperature, 0
        self.restarts += 1


class Restart(Protocol):
    def __call__(self, thermostat: Thermostat, every: int) -> float | None:
        """The temperature to restart at, or None to carry on. `every` is the restart_every setting."""


def restart_fixed(thermostat: Thermostat, every: int) -> float | None:
    return thermostat.initial if thermostat.runs // every > thermostat.restarts else None


def restart_never(thermostat: Thermostat, every: int) -> float | None:
    return None


def restart_once(thermostat: Thermostat, every: int) -> float | None:
    return thermostat.initial if not thermostat.restarts and 2 * thermostat.runs >= thermostat.budget else None


def restart_reheat(thermostat: Thermostat, every: int) -> float | None:
    return None if restart_fixed(thermostat, every) is None else thermostat.temperature_at_largest_gain


RESTARTS: dict[str, Restart] = {
    "fixed": restart_fixed,
    "none": restart_never,
    "once": restart_once,
    "reheat": restart_reheat,
}
