"""A machine as two vectors: its structure in whole numbers, and its parameters in reals from 0 to 1."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from swarmsmith.machines import Machine, Space, State, Transition
from swarmsmith.machines.library import Library, Module
from swarmsmith.machines.machine import reached

_SLOTS = 2  # for each module's parameters; it ignores those that it has no use for

Shares = tuple[float, ...]


class Encoding:
    """The structure is each state's behaviour, and then a condition and a target for each of its transitions."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._never = {name for name, module in space.library.conditions.items() if "never" in module.traits}
        exits = [len(space.conditions), space.max_states] * space.max_transitions
        self.levels = [len(space.behaviours), *exits] * space.max_states
        self.reals = _SLOTS * (1 + space.max_transitions) * space.max_states

    def machine(self, structure: Sequence[float], reals: Sequence[float] | None = None) -> Machine:
        """Without transitions to their own state or that never fire, and without states that cannot be reached.

        With no `reals`, transitions are certain and the other parameters are in the middle of their ranges.
        """
        space, library = self._space, self._space.library
        choices, numbers = map(int, structure), iter(reals or ())
        rows = []
        for source in range(space.max_states):
            behaviour, own = space.behaviours[next(choices)], _take(numbers)
            exits = [
                (space.conditions[next(choices)], next(choices), _take(numbers)) for _ in range(space.max_transitions)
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


def _take(numbers: Iterator[float]) -> Shares:
    return tuple(islice(numbers, _SLOTS))


@lru_cache(8192)  # structures share most of their states
def _state(library: Library, behaviour: str, shares: Shares, exits: tuple[tuple[str, int, Shares], ...]) -> State:
    transitions = (Transition(to, name, _scaled(library.conditions[name], its), library) for name, to, its in exits)
    return State(behaviour, _scaled(library.behaviours[behaviour], shares), tuple(transitions), library)


def _scaled(module: Module, shares: Shares) -> tuple[float, ...]:
    shares = shares or tuple(1 if parameter.flag == "p" else 0.5 for parameter in module.parameters)
    pairs = zip(module.parameters, shares, strict=False)
    return tuple(p.clipped(p.searched[0] + share * (p.searched[1] - p.searched[0])) for p, share in pairs)
