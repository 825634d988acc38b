"""One plain form for machines that behave alike, so that none is paid for twice."""

from collections.abc import Hashable
from typing import NamedTuple

from swarmsmith.architectures.machine.machine import Machine, reached
from swarmsmith.architectures.machine.parts import State, Transition


class MachineTraits(NamedTuple):
    structure: Hashable
    repertoire: Hashable
    size: int  # transitions


def tidied(machine: Machine) -> Machine:
    """Without transitions that cannot fire or that repeat another, and without the states that are then unreachable."""
    exits = [_useful(state.transitions, machine) for state in machine.states]
    order = reached([t.target for t in own] for own in exits)

    def renumbered(t: Transition) -> Transition:
        target = order.index(t.target)
        return t if target == t.target else Transition(target, t.condition, t.parameters, t.library)

    def plain(index: int) -> State:
        state = machine.states[index]
        parameters = state.module.in_effect(state.parameters)
        transitions = tuple(map(renumbered, exits[index]))
        unchanged = (parameters, transitions) == (state.parameters, state.transitions)
        return state if unchanged else State(state.behaviour, parameters, transitions, state.library)

    return Machine(tuple(map(plain, order)))


def _useful(transitions: tuple[Transition, ...], machine: Machine) -> list[Transition]:
    distinct = {(t.condition, t.target, _choices(t)): t for t in transitions if t.module.can_fire(t.parameters)}
    if not machine.library.is_shuffled:
        return list(distinct.values())
    return sorted(distinct.values(), key=lambda t: (t.condition, machine.states[t.target].behaviour))


def _choices(transition: Transition) -> tuple[float, ...]:
    """Another choice, such as the other side or another colour, makes it another question."""
    pairs = zip(transition.module.parameters, transition.parameters, strict=True)
    return tuple(value for parameter, value in pairs if parameter.choices)


def traits(machine: Machine) -> MachineTraits:
    wiring = tuple((s.behaviour, *((t.condition, t.target) for t in s.transitions)) for s in machine.states)
    return MachineTraits(wiring, frozenset(state.behaviour for state in machine.states), sum(machine.exits()))
