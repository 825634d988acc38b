"""A machine as two vectors: its structure in whole numbers, and its parameters in reals from 0 to 1."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from swarmsmith.architectures.machine.machine import Machine, reached
from swarmsmith.architectures.machine.parts import State, Transition
from swarmsmith.libraries import Library, Module

if TYPE_CHECKING:
    from swarmsmith.architectures.machine.space import Space

_FEWEST_SLOTS = 2

Shares = tuple[float, ...]


class MachineEncoding:
    """The structure is each state's behaviour, and then a condition and a target for each of its transitions."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._never = {name for name, module in space.library.conditions.items() if module.never_fires}
        # Each module has as many reals as the one with the most parameters, and ignores those that it has no use for.
        self._slots = max(_FEWEST_SLOTS, *(len(module.parameters) for module in space.modules))
        exits = [len(space.conditions), space.max_states] * space.max_transitions
        self.levels = [len(space.behaviours), *exits] * space.max_states
        self.reals = self._slots * (1 + space.max_transitions) * space.max_states

    def decode(self, structure: Sequence[float], reals: Sequence[float] | None = None) -> Machine:
        """Without transitions to their own state or that never fire, and without states that cannot be reached.

        With no `reals`, a parameter has its default, or else is in the middle of its range.
        """
        space, library = self._space, self._space.library
        choices, numbers = map(int, structure), iter(reals or ())
        rows = []
        for source in range(space.max_states):
            behaviour, own = space.behaviours[next(choices)], self._take(numbers)
            exits = [
                (space.conditions[next(choices)], next(choices), self._take(numbers))
                for _ in range(space.max_transitions)
            ]
            rows.append((behaviour, own, [e for e in exits if e[1] != source and e[0] not in self._never]))
        order = sorted(reached([target for _, target, _ in row[2]] for row in rows))
        kept = (rows[source] for source in order)
        return Machine(
            tuple(
                _state(library, b, own, tuple((c, order.index(to), its) for c, to, its in exits))
                for b, own, exits in kept
            )
        )

    def _take(self, numbers: Iterator[float]) -> Shares:
        return tuple(islice(numbers, self._slots))


@lru_cache(8192)  # structures share most of their states
def _state(library: Library, behaviour: str, shares: Shares, exits: tuple[tuple[str, int, Shares], ...]) -> State:
    transitions = (Transition(to, name, _scaled(library.conditions[name], its), library) for name, to, its in exits)
    return State(behaviour, _scaled(library.behaviours[behaviour], shares), tuple(transitions), library)


def _scaled(module: Module, shares: Shares) -> tuple[float, ...]:
    if not shares:
        return tuple(p.at(0.5) if p.default is None else p.default for p in module.parameters)
    return tuple(parameter.at(share) for parameter, share in zip(module.parameters, shares, strict=False))
