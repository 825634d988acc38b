"""A space of machines as conditional, typed parameters, laid out as Chocolate's are for irace."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parts import State, Transition
from swarmsmith.architectures.space import Chooser
from swarmsmith.libraries import Module, Parameter

if TYPE_CHECKING:
    from swarmsmith.architectures.machine.space import Space


def count_parameters(space: Space) -> int:
    def numbers(names: Sequence[str], modules: dict[str, Module]) -> int:
        return len({parameter for name in names for parameter in modules[name].parameters})

    per_transition = 2 + numbers(space.conditions, space.library.conditions)
    transitions = 1 + space.max_transitions * per_transition if space.max_states > 1 else 0
    return 1 + space.max_states * (1 + numbers(space.behaviours, space.library.behaviours) + transitions)


def build_machine(space: Space, chooser: Chooser) -> Machine:
    library = space.library

    def value(key: Hashable, parameter: Parameter) -> float:
        low, high = parameter.searched
        if parameter.choices:
            return parameter.choices[chooser.category(key, len(parameter.choices))]
        if parameter.integer:
            return chooser.integer(key, int(low), int(high))
        return chooser.real(key, low, high, parameter.decimals)

    def call(key: Hashable, names: Sequence[str], modules: dict[str, Module]) -> tuple[str, tuple[float, ...]]:
        name = names[chooser.category(key, len(names))]
        return name, tuple(value((key, parameter), parameter) for parameter in modules[name].parameters)

    def transition(s: int, t: int) -> Transition:
        other = chooser.integer(("target", s, t), 0, count - 2)
        return Transition(
            other + (other >= s), *call(("condition", s, t), space.conditions, library.conditions), library
        )

    def state(s: int) -> State:
        behaviour = call(("behaviour", s), space.behaviours, library.behaviours)
        exits = chooser.integer(("transitions", s), 1, space.max_transitions) if count > 1 else 0
        return State(*behaviour, [transition(s, t) for t in range(exits)], library)

    count = chooser.integer("states", 1, space.max_states)
    return Machine(tuple(state(s) for s in range(count)))
