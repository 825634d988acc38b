"""The machines that have one part less."""

from collections.abc import Iterator

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.operators import with_states, with_transition
from swarmsmith.architectures.machine.parts import State, Transition


def trimmed(machine: Machine) -> Machine:
    """Without the transitions that cannot fire, and the states that cannot be reached. It behaves the same."""
    live = Machine(tuple(state.leaving_by(t for t in state.transitions if t.question) for state in machine.states))
    return with_states(live, sorted(live.reachable()))


def simplifications(machine: Machine) -> Iterator[tuple[str, Machine]]:
    """Each after the words for what it lacks."""
    return ((words, trimmed(simpler)) for words, simpler in _with_one_part_less(machine))


def _with_one_part_less(machine: Machine) -> Iterator[tuple[str, Machine]]:
    names = [_text(state) for state in machine.states]
    for index, state in enumerate(machine.states):
        if index:
            yield f"the state {names[index]}", with_states(machine, [i for i in range(len(names)) if i != index])
        for successor in dict.fromkeys(transition.target for transition in state.transitions):
            yield f"the state {names[index]}, in favour of {names[successor]}", bypassed(machine, index, successor)
    for source, index, transition in machine.edges():
        words = f"the transition {_text(transition)} from {names[source]} to {names[transition.target]}"
        yield words, with_transition(machine, source, index, None)


def bypassed(machine: Machine, skipped: int, successor: int) -> Machine:
    """Without a state. What led to it leads to its successor, which also starts in its place."""
    for source, index, transition in reversed(list(machine.edges())):
        if transition.target == skipped:
            machine = with_transition(machine, source, index, None if source == successor else transition.to(successor))
    others = [index for index in range(len(machine.states)) if index != skipped]
    return with_states(machine, others if skipped else sorted(others, key=lambda index: index != successor))


def _text(part: State | Transition) -> str:
    return part.module.call_text(part.parameters)
