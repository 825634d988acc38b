"""IcePop's eleven ways to change a machine. Each returns None where it does not apply.

No operator takes a state's last way in or out, unless it leaves a single state.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, TypeVar

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parts import State, Transition
from swarmsmith.architectures.space import Operator

if TYPE_CHECKING:
    from swarmsmith.architectures.machine.space import Space

_Part = TypeVar("_Part", State, Transition)


def add_state(machine: Machine, space: Space, rng: Random) -> Machine | None:
    new = len(machine.states)
    sources = states_with_room(machine, space)
    if new >= space.max_states or not sources:
        return None
    state = space.random_state(rng, [space.random_transition(rng, rng.randrange(new))])
    return with_added(Machine((*machine.states, state)), rng.choice(sources), space.random_transition(rng, new))


def remove_state(machine: Machine, space: Space, rng: Random) -> Machine | None:
    removable = [state for state in range(1, len(machine.states)) if _is_removable(machine, state)]
    if not removable:
        return None
    removed = rng.choice(removable)
    return with_states(machine, [state for state in range(len(machine.states)) if state != removed])


def add_transition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    sources = states_with_room(machine, space)
    if len(machine.states) == 1 or not sources:
        return None
    source = rng.choice(sources)
    return with_added(machine, source, space.random_transition(rng, rng.choice(_others(machine, source))))


def remove_transition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    ways_in = _ways_in(machine)
    spare = [
        (source, index)
        for source, index, transition in machine.edges()
        if len(machine.states[source].transitions) > 1 and ways_in[transition.target] > 1
    ]
    return with_transition(machine, *rng.choice(spare), None) if spare else None


def change_initial_state(machine: Machine, space: Space, rng: Random) -> Machine | None:
    if len(machine.states) == 1:
        return None
    first = rng.choice(_others(machine, 0))
    return with_states(machine, [first, *_others(machine, first)])


def move_source(machine: Machine, space: Space, rng: Random) -> Machine | None:
    with_room = states_with_room(machine, space)
    moves = [
        (source, index, transition, new_source)
        for source, index, transition in machine.edges()
        for new_source in with_room
        if len(machine.states[source].transitions) > 1 and new_source not in (source, transition.target)
    ]
    if not moves:
        return None
    source, index, transition, new_source = rng.choice(moves)
    return with_added(with_transition(machine, source, index, None), new_source, transition)


def move_target(machine: Machine, space: Space, rng: Random) -> Machine | None:
    ways_in = _ways_in(machine)
    movable = [edge for edge in machine.edges() if ways_in[edge[2].target] > 1]
    if len(machine.states) < 3 or not movable:
        return None
    source, index, transition = rng.choice(movable)
    target = rng.choice(_others(machine, source, transition.target))
    return with_transition(machine, source, index, transition.to(target))


def change_behaviour(machine: Machine, space: Space, rng: Random) -> Machine | None:
    if len(space.behaviours) == 1:
        return None
    index, state = rng.choice(list(enumerate(machine.states)))
    return machine.replacing(index, space.random_state(rng, state.transitions, but=state.behaviour))


def change_condition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    edges = list(machine.edges())
    if len(space.conditions) == 1 or not edges:
        return None
    source, index, old = rng.choice(edges)
    return with_transition(machine, source, index, space.random_transition(rng, old.target, but=old.condition))


def redraw_behaviour_parameter(machine: Machine, space: Space, rng: Random) -> Machine | None:
    tunable = [(index, state) for index, state in enumerate(machine.states) if state.parameters]
    if not tunable:
        return None
    index, state = rng.choice(tunable)
    return machine.replacing(index, _redrawn(state, rng))


def redraw_condition_parameter(machine: Machine, space: Space, rng: Random) -> Machine | None:
    tunable = [edge for edge in machine.edges() if edge[2].parameters]
    if not tunable:
        return None
    source, index, transition = rng.choice(tunable)
    return with_transition(machine, source, index, _redrawn(transition, rng))


OPERATORS: tuple[Operator, ...] = (
    add_state,
    remove_state,
    add_transition,
    remove_transition,
    change_initial_state,
    move_source,
    move_target,
    change_behaviour,
    change_condition,
    redraw_behaviour_parameter,
    redraw_condition_parameter,
)


def kind_of_move(old: Machine, new: Machine) -> Hashable:
    def behaviours(machine: Machine) -> list[str]:
        return sorted(state.behaviour for state in machine.states)

    def wiring(machine: Machine) -> list[tuple[int, int, str]]:
        return [(source, transition.target, transition.condition) for source, _, transition in machine.edges()]

    grown = len(new.states) - len(old.states), len(wiring(new)) - len(wiring(old))
    return grown[0], 0 if grown[0] else grown[1], behaviours(old) == behaviours(new), wiring(old) == wiring(new)


def with_transition(machine: Machine, source: int, index: int, transition: Transition | None) -> Machine:
    """Replace a transition, remove it with None, or add one at the index past the last."""
    state = machine.states[source]
    middle = (transition,) if transition else ()
    transitions = (*state.transitions[:index], *middle, *state.transitions[index + 1 :])
    return machine.replacing(source, state.leaving_by(transitions))


def with_states(machine: Machine, kept: Sequence[int]) -> Machine:
    """Only the `kept` states, renumbered in that order, and the transitions among them."""

    def renumbered(state: State) -> State:
        return state.leaving_by(t.to(kept.index(t.target)) for t in state.transitions if t.target in kept)

    return Machine(tuple(renumbered(machine.states[index]) for index in kept))


def with_added(machine: Machine, source: int, transition: Transition) -> Machine:
    return with_transition(machine, source, len(machine.states[source].transitions), transition)


def _redrawn(part: _Part, rng: Random) -> _Part:
    values = list(part.parameters)
    index = rng.randrange(len(values))
    values[index] = part.module.parameters[index].draw(rng)
    return replace(part, parameters=tuple(values))


def _others(machine: Machine, *excluded: int) -> list[int]:
    return [state for state in range(len(machine.states)) if state not in excluded]


def states_with_room(machine: Machine, space: Space) -> list[int]:
    return [i for i, state in enumerate(machine.states) if len(state.transitions) < space.max_transitions]


def _ways_in(machine: Machine) -> Counter[int]:
    return Counter(transition.target for _, _, transition in machine.edges())


def _is_removable(machine: Machine, state: int) -> bool:
    if len(machine.states) == 2:
        return True
    links = {(source, transition.target) for source, _, transition in machine.edges()}
    left = {link for link in links if state not in link}
    sources, targets = {a for a, b in links if b == state}, {b for a, b in links if a == state}
    if not (sources <= {a for a, _ in left} and targets <= {b for _, b in left}):
        return False
    # It splits the machine unless its neighbours stay joined, whichever way the transitions point.
    joined = set(sorted(sources | targets)[:1])
    for _ in machine.states:
        joined |= {end for link in left if not joined.isdisjoint(link) for end in link}
    return sources | targets <= joined
