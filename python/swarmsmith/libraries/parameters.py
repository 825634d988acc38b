"""A module's parameter: the values that it may have, and those that a search tries."""

import math
from dataclasses import dataclass
from functools import cached_property
from random import Random

from swarmsmith.errors import InputError, real_number

LARGEST = 1e9


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`."""
    return repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Parameter:
    name: str
    integer: bool
    searched: tuple[float, float]
    valid: tuple[float, float] = (-LARGEST, LARGEST)
    choices: tuple[float, ...] = ()  # if there are any, the only values that a search tries
    default: float | None = None  # a controller's text may then leave it out
    rounded_down: bool = False  # before the module sees it
    offered: tuple[float, ...] = ()  # if there are any, the only values that it may have

    def checked(self, value: float, name: str) -> float:
        number = real_number(name, value, *self.valid) + 0.0  # the sum turns -0.0 into 0.0
        if self.offered and number not in self.offered:
            offered = ", ".join(map(format_number, self.offered))
            raise InputError(f"{name} must be one of {offered}, not {format_number(number)}")
        return int(number) if self.integer else number

    def in_effect(self, value: float) -> float:
        return math.floor(value) if self.rounded_down else value

    @cached_property
    def decimals(self) -> int:
        """Of the reals that a search tries: enough for a hundred different ones."""
        return max(2, 2 - math.floor(math.log10(self.searched[1] - self.searched[0])))

    def clipped(self, value: float) -> float:
        """The nearest value that a search may use."""
        low, high = self.searched
        inside = min(max(value, low), high)
        return round(inside) if self.integer else min(max(round(inside, self.decimals), low), high)

    def at(self, share: float) -> float:
        """The value at so much of the way from the first that is searched to the last."""
        if self.choices:
            return self.choices[min(int(share * len(self.choices)), len(self.choices) - 1)]
        return self.clipped(self.searched[0] + share * (self.searched[1] - self.searched[0]))

    def share(self, value: float) -> float:
        """From 0 for the first value that is searched to 1 for the last, in the logarithm, as `nudged` moves."""
        if self.choices:
            nearest = min(self.choices, key=lambda choice: abs(choice - value))
            return self.choices.index(nearest) / max(1, len(self.choices) - 1)
        low, high, own = (math.log(each + self._offset) for each in (*self.searched, max(value, self.searched[0])))
        return (own - low) / (high - low) if high > low else 0.0

    def at_share(self, share: float) -> float:
        """The inverse of `share`, for a parameter without choices."""
        low, high = (math.log(bound + self._offset) for bound in self.searched)
        return self.clipped(math.exp(low + share * (high - low)) - self._offset)

    def draw(self, rng: Random) -> float:
        low, high = self.searched
        if self.choices:
            return rng.choice(self.choices)
        return rng.randint(int(low), int(high)) if self.integer else self.clipped(rng.uniform(low, high))

    def draw_at_any_scale(self, rng: Random) -> float:
        """A uniform draw seldom gives a rare transition or a short turn, so some are uniform in the logarithm."""
        if self.choices or rng.random() >= 0.4:
            return self.draw(rng)
        low, high = (math.log(bound + self._offset) for bound in self.searched)
        return self.clipped(math.exp(rng.uniform(low, high)) - self._offset)

    def nudged(self, value: float, rng: Random) -> float:
        """Rates and durations matter by their ratio, so a step is a factor. It often ends at a bound, as optima do."""
        if self.choices:
            return self.draw(rng)
        return self.clipped((value + self._offset) * math.exp(rng.gauss(0, rng.choice((0.3, 0.6, 1.5)))) - self._offset)

    @property
    def _offset(self) -> float:
        """Added before taking ratios, so that zero and negative values are within reach."""
        low, high = self.searched
        return (0.5 if self.integer else 0.01 * (high - low)) - min(low, 0)
