"""One plain form for machines that behave alike, so that none is paid for twice."""

from swarmsmith.machines import Machine, State, Transition
from swarmsmith.machines.machine import reached


def tidied(machine: Machine) -> Machine:
    """Without transitions that cannot fire or that repeat another, and without the states that are then unreachable."""
    exits = [_useful(state.transitions, machine) for state in machine.states]
    order = reached([t.target for t in own] for own in exits)

    def renumbered(t: Transition) -> Transition:
        target = order.index(t.target)
        return t if target == t.target else Transition(target, t.condition, t.parameters, t.library)

    def plain(index: int) -> State:
        state = machine.states[index]
        parameters = (int(state.parameters[0]),) if "rounds_down" in state.module.traits else state.parameters
        transitions = tuple(map(renumbered, exits[index]))
        unchanged = (parameters, transitions) == (state.parameters, state.transitions)
        return state if unchanged else State(state.behaviour, parameters, transitions, state.library)

    return Machine(tuple(map(plain, order)))


def _useful(transitions: tuple[Transition, ...], machine: Machine) -> list[Transition]:
    distinct = {
        (t.condition, t.target): t for t in transitions if t.parameters[0] > 0 and "never" not in t.module.traits
    }
    if machine.library.is_ordered:
        return list(distinct.values())
    return sorted(distinct.values(), key=lambda t: (t.condition, machine.states[t.target].behaviour))


def wiring(machine: Machine) -> object:
    """A tidied machine without its numbers."""
    return tuple((s.behaviour, *((t.condition, t.target) for t in s.transitions)) for s in machine.states)


def repertoire(machine: Machine) -> object:
    return frozenset(state.behaviour for state in machine.states)
