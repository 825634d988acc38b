"""A machine's profile: what it would do on a few imagined walks, as a vector. Alike machines have near profiles.

A walk is a series of situations. In each, the machine is a Markov chain, so no simulation is needed.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.libraries import Library, Module
from swarmsmith.libraries.modules import Values
from swarmsmith.libraries.situations import Situations

# A stage of a walk lasts 2 to this power ticks.
_MOMENT, _BRIEFLY, _A_WHILE, _LONG = 2, 4, 7, 8
_STEPS = 256  # to which a profile's numbers are rounded, so that distances are exact on every processor
_PAIRS_AT_A_TIME = 50_000  # of states; each takes about a kilobyte

Array = NDArray[np.float64]


class Profiler:
    def __init__(self, library: Library, modules: Sequence[Module], lacking: frozenset[str]) -> None:
        self._library, self._situations = library, Situations(library, lacking)
        self._walks = list(_walks(self._situations))
        self._behaviours = _Columns([module for module in modules if module.driving])
        # The walks say little about these conditions, so they count by themselves.
        self._opaque = _Columns(
            [module for module in modules if not module.driving and module.name in self._situations.opaque]
        )

    def __call__(self, machines: Sequence[Machine]) -> Array:
        """A row for each. For each stage of each walk: the time in each behaviour, and how often it is left."""
        size = max(1, _PAIRS_AT_A_TIME // max(len(machine.states) for machine in machines) ** 2)
        return np.concatenate(
            [self._profiles(machines[first : first + size]) for first in range(0, len(machines), size)]
        )

    def _profiles(self, machines: Sequence[Machine]) -> Array:
        doing, leaving, opaque = self._tables(machines)
        count, states = doing.shape[:2]
        step = leaving + np.eye(states) * (1 - leaving.sum(axis=-1, keepdims=True))
        mean: Array = np.broadcast_to(np.eye(states), step.shape)
        lasting = {}  # by duration: the mean of the steps' powers, and the last
        for power in range(1, _LONG + 1):
            mean, step = (mean + mean @ step) / 2, step @ step
            lasting[power] = mean, step
        times, exits = [], []
        for walk in self._walks:
            now = np.broadcast_to(np.eye(1, states), (count, 1, states))
            for situation, power in walk:
                times.append(now @ lasting[power][0][situation])
                if power >= _A_WHILE:
                    exits.append(times[-1] * leaving[situation].sum(axis=-1)[:, None])
                now = now @ lasting[power][1][situation]
        # Roots, because a little of a behaviour is far from none.
        parts = (
            np.concatenate(times, axis=1) @ doing,
            np.concatenate(exits, axis=1) @ doing[..., : self._behaviours.count],
        )
        roots: Array = np.sqrt(np.concatenate([*(part.reshape(count, -1) for part in parts), opaque], axis=1))
        return np.floor(roots * _STEPS + 0.4321) / _STEPS  # no simple fraction lies on the edge of a step

    def _tables(self, machines: Sequence[Machine]) -> tuple[Array, Array, Array]:
        """What each state does; its chance per tick of going to each other, by situation; and the opaque conditions."""
        states = max(len(machine.states) for machine in machines)
        doing = np.zeros((len(machines), states, self._behaviours.width))
        opaque = np.zeros((len(machines), self._opaque.width))
        places, rates = [], []
        for number, machine in enumerate(machines):
            for source, state in enumerate(machine.states):
                doing[number, source] = self._behaviours.row(state.behaviour, state.parameters)
                for transition in state.transitions:
                    places.append((number * states + source) * states + transition.target)
                    rates.append(self._situations.rates(transition.condition, transition.parameters))
                    if transition.condition in self._opaque.modules:
                        opaque[number] += self._opaque.row(transition.condition, transition.parameters)
        firing: Array = np.zeros((len(machines) * states * states, len(self._situations)))
        np.add.at(firing, places, np.reshape(rates, (-1, len(self._situations))))
        firing = firing.T.reshape(-1, len(machines), states, states)
        total = firing.sum(axis=-1, keepdims=True)
        # No state is left on its first tick.
        return doing, firing / np.maximum(total, 1) / (1 + np.minimum(total, 1)), opaque


class _Columns:
    """One for each module, and then one for each of their parameters."""

    def __init__(self, modules: Sequence[Module]) -> None:
        self.modules = {module.name: module for module in modules}
        names = [*self.modules, *((module.name, each.name) for module in modules for each in module.parameters)]
        self._places = {name: place for place, name in enumerate(names)}
        self.count, self.width = len(modules), len(names)
        self.row = lru_cache(4096)(self._row)

    def _row(self, name: str, values: Values) -> Array:
        row = np.zeros(self.width)
        row[self._places[name]] = 1
        for parameter, value in zip(self.modules[name].parameters, values, strict=True):
            row[self._places[name, parameter.name]] = parameter.share(value)
        return row


def _walks(situations: Situations) -> Iterator[list[tuple[int, int]]]:
    """Each event comes first in one walk, and is followed by the next. In other surroundings, it lasts."""
    usual, events = [(situations.number(0), _BRIEFLY), (situations.number(0), _A_WHILE)], range(situations.events)
    yield usual
    for first in events:
        met = [situations.number(0, event) for event in dict.fromkeys([first, (first + 1) % len(events)])]
        yield [usual[1], *(stage for each in met for stage in [(each, _MOMENT), (each, _BRIEFLY), *usual])]
    for other in range(1, situations.surroundings):
        yield [(situations.number(other), _A_WHILE)]
        for event in events:
            yield [(situations.number(other, event), _BRIEFLY), (situations.number(other, event), _LONG)]
