"""A machine's numbers as a vector, for tuning them while its structure stays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parts import State, Transition

_Part = TypeVar("_Part", State, Transition)


def numbers_of(machine: Machine) -> list[float]:
    parts: list[State | Transition] = []
    for state in machine.states:
        parts += [*state.transitions, state]
    pairs = (pair for part in parts for pair in zip(part.module.parameters, part.parameters, strict=True))
    return [parameter.share(value) for parameter, value in pairs if not parameter.choices]


def with_numbers(machine: Machine, numbers: Sequence[float]) -> Machine:
    shares = iter(numbers)

    def tuned(part: _Part) -> _Part:
        pairs = zip(part.module.parameters, part.parameters, strict=True)
        values = tuple(value if parameter.choices else parameter.at_share(next(shares)) for parameter, value in pairs)
        return replace(part, parameters=values) if values else part

    return Machine(tuple(tuned(state.leaving_by(map(tuned, state.transitions))) for state in machine.states))
