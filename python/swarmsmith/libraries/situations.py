"""How readily a library's conditions fire in the situations that its robot typically meets."""

from collections import defaultdict
from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from swarmsmith import _core
from swarmsmith.libraries.graph import ZERO
from swarmsmith.libraries.library import Library
from swarmsmith.libraries.modules import Module, Values

_SAMPLES = 256  # ticks of each situation
_UNKNOWN_RATE = 0.01  # the least for an opaque condition
_PROBES = 33  # values of a condition's parameters


class Situations:
    """Each of the robot's surroundings, first alone and then with each event that the mission can have."""

    def __init__(self, library: Library, lacking: frozenset[str]) -> None:
        robot = library.robot
        reads = {percept for module in library.conditions.values() for percept in module.reads}
        signals = {name: event for name, (about, event) in robot.signals.items() if reads.intersection(about)}
        events = [event for name, event in {**robot.events, **signals}.items() if name not in lacking]
        self.surroundings, self.events = len(robot.surroundings), len(events)
        layers = [layer for usual in robot.surroundings for layer in [(usual,), *((usual, each) for each in events)]]
        percepts: dict[str, list[float]] = defaultdict(lambda: [0.0] * (len(layers) * _SAMPLES))
        for number, layer in enumerate(layers):
            for situation in layer:
                rng = Random(0)
                for tick, rank in enumerate(rng.sample(range(_SAMPLES), _SAMPLES)):
                    for name, value in situation((rank + 0.5) / _SAMPLES, rng).items():
                        percepts[name][number * _SAMPLES + tick] = value
        ages = list(range(1, _SAMPLES + 1)) * len(layers)
        self._library, self._tester = library, _core.ConditionTester(_core.Library(library.compiled), percepts, ages)
        self._numbers = {name: number for number, name in enumerate(library.conditions)}
        # The conditions that these samples say little about: those that depend on the past, or seldom fire here.
        self.opaque = {
            name
            for name, module in library.conditions.items()
            if module.form_without(lacking)["result:0"] != ZERO
            and (module.depends_on_the_past or self._is_mute(module))
        }
        self.rates = lru_cache(50_000)(self._rates)

    def __len__(self) -> int:
        return self.surroundings * (1 + self.events)

    def number(self, surroundings: int, event: int | None = None) -> int:
        return surroundings * (1 + self.events) + (0 if event is None else 1 + event)

    def _is_mute(self, module: Module) -> bool:
        rng = Random(0)
        probes = ([parameter.draw(rng) for parameter in module.parameters] for _ in range(_PROBES))
        heard = sum(self._tester.chances(self._numbers[module.name], values).sum() >= 1 for values in probes)
        return bool(2 * heard < _PROBES)

    def _rates(self, condition: str, values: Values) -> NDArray[np.float64]:
        """Firings per tick, in each situation."""
        module = self._library.conditions[condition]
        chances = self._tester.chances(self._numbers[condition], values).reshape(-1, _SAMPLES)
        rates: NDArray[np.float64] = chances.sum(axis=1) / _SAMPLES
        if "ticks_in_state" in module.reads:  # a timer's rate is one over the time that it waits
            waiting = np.cumprod(1 - chances, axis=1)
            rates = 1 / (1 + waiting.sum(axis=1) + waiting[:, -1] / np.maximum(rates, 1e-9))
        return np.maximum(rates, _UNKNOWN_RATE) if condition in self.opaque else rates
