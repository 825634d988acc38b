"""More ways to vary a machine, for populations: smaller steps, bolder ones, and crossover."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, TypeVar

from swarmsmith.architectures.machine import operators
from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.operators import with_added, with_transition
from swarmsmith.architectures.machine.parts import State, Transition
from swarmsmith.architectures.machine.pruning import bypassed
from swarmsmith.architectures.space import Operator

if TYPE_CHECKING:
    from swarmsmith.architectures.machine.space import Space

_Part = TypeVar("_Part", State, Transition)


def sparse_machine(space: Space, rng: Random) -> Machine:
    """A sparse random machine in which every state can be reached."""
    count = max(rng.randint(1, space.max_states) for _ in range(3))  # dropping a state is easier than adding one
    states: list[State] = []
    for i in range(count):
        targets = [(i + 1) % count] if count > 1 else []
        while targets and len(targets) < space.max_transitions and rng.random() < 0.35:
            targets.append(rng.choice([j for j in range(count) if j != i]))
        previous = states[-1].behaviour if states and len(space.behaviours) > 1 else ""
        states.append(space.random_state(rng, [space.random_transition(rng, j) for j in targets], but=previous))
    return Machine(tuple(states))


def nudge_behaviour(machine: Machine, space: Space, rng: Random) -> Machine | None:
    tunable = [index for index, state in enumerate(machine.states) if state.parameters]
    if not tunable:
        return None
    index = rng.choice(tunable)
    return machine.replacing(index, _nudged(machine.states[index], rng))


def nudge_condition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    if not (edges := [edge for edge in machine.edges() if edge[2].parameters]):
        return None
    source, index, transition = rng.choice(edges)
    return with_transition(machine, source, index, _nudged(transition, rng))


def _nudged(part: _Part, rng: Random) -> _Part:
    values = list(part.parameters)
    index = rng.randrange(len(values))
    values[index] = part.module.parameters[index].nudged(values[index], rng)
    return replace(part, parameters=tuple(values))


def drop_transition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    """Even a state's last way in or out."""
    edges = list(machine.edges())
    return with_transition(machine, *rng.choice(edges)[:2], None) if edges else None


def redirect_transition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    """Even a state's last way in."""
    if len(machine.states) < 3 or not (edges := list(machine.edges())):
        return None
    source, index, old = rng.choice(edges)
    target = rng.choice([state for state in range(len(machine.states)) if state not in (source, old.target)])
    return with_transition(machine, source, index, old.to(target))


def insert_state(machine: Machine, space: Space, rng: Random) -> Machine | None:
    """A new state on the way along a transition."""
    if len(machine.states) >= space.max_states or not (edges := list(machine.edges())):
        return None
    source, index, old = rng.choice(edges)
    grown = Machine((*machine.states, space.random_state(rng, [space.random_transition(rng, old.target)])))
    return with_transition(grown, source, index, old.to(len(machine.states)))


def bypass_state(machine: Machine, space: Space, rng: Random) -> Machine | None:
    """What led to a state leads to one of its successors."""
    passable = [index for index, state in enumerate(machine.states) if index and state.transitions]
    if not passable:
        return None
    skipped = rng.choice(passable)
    return bypassed(machine, skipped, rng.choice(machine.states[skipped].transitions).target)


def add_detour(machine: Machine, space: Space, rng: Random) -> Machine | None:
    """A new state that alternates with an old one, and shares some of its ways out. A full machine makes room."""
    if len(machine.states) >= space.max_states:
        machine = bypass_state(machine, space, rng) or machine
    source = rng.randrange(len(machine.states))
    old = machine.states[source]
    if len(machine.states) >= space.max_states or len(old.transitions) >= space.max_transitions:
        return None
    way_in, way_back = (space.random_transition(rng, target) for target in (len(machine.states), source))
    if rng.random() < 0.6:  # seldom and brief, so that it adds only a dash of the new behaviour
        way_in, way_back = _with_chance(way_in, rng.uniform(0.2, 0.7)), _with_chance(way_back, 1)
    exits = [*(t for t in old.transitions if rng.random() < 0.6), way_back]
    new = space.random_state(rng, exits, but=old.behaviour if len(space.behaviours) > 1 else "")
    return with_added(Machine((*machine.states, new)), source, way_in)


def _with_chance(transition: Transition, share: float) -> Transition:
    """With the parameters that scale its probability at this share of their ranges."""
    values = list(transition.parameters)
    for position in transition.module.gates:
        if not (parameter := transition.module.parameters[position]).choices:
            values[position] = parameter.at_share(share)
    return replace(transition, parameters=tuple(values))


def share_transition(machine: Machine, space: Space, rng: Random) -> Machine | None:
    """Another state gets the same way out."""
    with_room = operators.states_with_room(machine, space)
    copies = [(other, t) for source, _, t in machine.edges() for other in with_room if other not in (source, t.target)]
    return with_added(machine, *rng.choice(copies)) if copies else None


def swap_behaviours(machine: Machine, space: Space, rng: Random) -> Machine | None:
    if len(machine.states) < 2:
        return None
    states = list(machine.states)
    i, j = rng.sample(range(len(states)), 2)
    states[i], states[j] = states[j].leaving_by(states[i].transitions), states[i].leaving_by(states[j].transitions)
    return Machine(tuple(states))


def crossed(machine: Machine, donor: Machine, space: Space, rng: Random) -> Machine | None:
    """Copy one of the donor's transitions between the states that have the same behaviours.

    Where the machine lacks the target's behaviour, that state comes along, with its ways back.
    """
    place = {state.behaviour: index for index, state in enumerate(machine.states)}
    usable = [(s, t) for s, _, t in donor.edges() if donor.states[s].behaviour in place]
    if not usable:
        return None
    donor_source, transition = rng.choice(usable)
    source, arrival = place[donor.states[donor_source].behaviour], donor.states[transition.target]
    target = place.get(arrival.behaviour, len(machine.states))
    if target == source or target >= space.max_states:
        return None
    if target == len(machine.states):
        ways_back = [(place.get(donor.states[t.target].behaviour), t) for t in arrival.transitions]
        exits = (t.to(back) for back, t in ways_back if back is not None)
        machine = Machine((*machine.states, arrival.leaving_by(exits)))
    if len(machine.states[source].transitions) >= space.max_transitions:
        machine = with_transition(machine, source, rng.randrange(space.max_transitions), None)
    return with_added(machine, source, transition.to(target))


MUTATIONS: tuple[Operator, ...] = (
    nudge_behaviour,
    nudge_condition,
    drop_transition,
    redirect_transition,
    insert_state,
    bypass_state,
    add_detour,
    add_detour,  # twice, for it is how behaviours come to be mixed
    share_transition,
    swap_behaviours,
    operators.add_state,
    operators.add_transition,
    operators.change_initial_state,
    operators.move_source,
    operators.change_behaviour,
    operators.change_condition,
    operators.redraw_behaviour_parameter,
    operators.redraw_condition_parameter,
)
