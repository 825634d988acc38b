"""One plain form for machines that behave alike, so that none is paid for twice."""

from collections.abc import Hashable
from typing import NamedTuple

from swarmsmith.architectures.machine.machine import Machine, reached
from swarmsmith.architectures.machine.parts import State, Transition


class MachineTraits(NamedTuple):
    structure: Hashable
    size: int  # transitions


def tidied(machine: Machine) -> Machine:
    """Without transitions that cannot fire or that repeat another, and without the states that are then unreachable."""
    exits = [_useful(state.transitions, machine) for state in machine.states]
    order = reached([t.target for t in own] for own in exits)

    def plain(index: int) -> State:
        state = machine.states[index]
        parameters = state.module.in_effect(state.parameters)
        transitions = [t.to(order.index(t.target)) for t in exits[index]]
        if parameters == state.parameters:
            return state.leaving_by(transitions)
        return State(state.behaviour, parameters, transitions, state.library)

    return Machine(tuple(map(plain, order)))


def _useful(transitions: tuple[Transition, ...], machine: Machine) -> list[Transition]:
    distinct = {(t.question, t.target): t for t in transitions if t.question}
    if len(distinct) < 2 or not machine.library.is_shuffled:
        return list(distinct.values())
    return sorted(distinct.values(), key=lambda t: (t.condition, machine.states[t.target].behaviour))


def traits(machine: Machine) -> MachineTraits:
    wiring = tuple((s.behaviour, *((t.condition, t.target) for t in s.transitions)) for s in machine.states)
    return MachineTraits(wiring, sum(machine.exits()))
