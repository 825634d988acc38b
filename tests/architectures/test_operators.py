from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from support import CHOCOLATE
from swarmsmith import InputError, Machine, Space, State, Transition, parse_machine
from swarmsmith.architectures.machine import operators
from swarmsmith.methods.icepop.moves import OneOperator, start_at_random, start_stopped

spaces = st.builds(
    Space,
    st.integers(1, 6),
    st.integers(1, 5),
    st.lists(st.sampled_from(list(CHOCOLATE.behaviours)), min_size=1),
    st.lists(st.sampled_from(list(CHOCOLATE.conditions)), min_size=1),
)


def graph(*links):
    """States and transitions that can be told apart by their parameters."""
    states = range(max(max(link) for link in links) + 1)
    exits = [[Transition(b, "gray-floor", (i / 100,)) for i, (a, b) in enumerate(links) if a == s] for s in states]
    return Machine([State("exploration", (s + 1,), exits[s]) for s in states])


def links_of(machine):
    """By the states' marks, which renumbering leaves alone."""
    return {
        t.parameters: (machine.states[source].parameters, machine.states[t.target].parameters)
        for source, _, t in machine.edges()
    }


RICH = graph((0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1))


def results(operator, machine=RICH, count=60):
    return [operator(machine, Space(), Random(seed)) for seed in range(count)]


@given(spaces, st.integers(), st.sampled_from([start_stopped, start_at_random]))
def test_a_walk_stays_in_the_space_and_keeps_every_way_in_and_out(space, seed, start):
    rng = Random(seed)
    machine = start(space, rng)
    for _ in range(60):
        machine = OneOperator()(machine, space, rng)
        space.adopt(machine)
        assert parse_machine(str(machine)) == machine
        if len(machine.states) > 1:
            assert all(state.transitions for state in machine.states)
            assert len({t.target for _, _, t in machine.edges()}) == len(machine.states)
        for part in [*machine.states, *(t for _, _, t in machine.edges())]:
            for parameter, value in zip(part.module.parameters, part.parameters, strict=True):
                assert parameter.searched[0] <= value == round(value, 2) <= parameter.searched[1]


@pytest.mark.parametrize(
    ("operator", "states", "transitions"),
    [
        (operators.add_state, 4, 8),
        (operators.remove_state, 2, 2),
        (operators.add_transition, 3, 7),
        (operators.remove_transition, 3, 5),
    ],
)
def test_adding_and_removing(operator, states, transitions):
    for machine in results(operator):
        assert (len(machine.states), len(list(machine.edges()))) == (states, transitions)
        assert machine.states[0].parameters == (1,)


@pytest.mark.parametrize(("operator", "end"), [(operators.move_source, 0), (operators.move_target, 1)])
def test_moving_changes_one_end_of_one_transition(operator, end):
    before = links_of(RICH)
    for after in map(links_of, results(operator)):
        (moved,) = [mark for mark in before if before[mark] != after[mark]]
        assert before[moved][1 - end] == after[moved][1 - end]


def test_another_initial_state_keeps_the_graph():
    for machine in results(operators.change_initial_state):
        assert machine.states[0].parameters != (1,)
        assert links_of(machine) == links_of(RICH)


def test_a_replaced_module_differs_and_is_uniform():
    behaviours = Counter(s.behaviour for m in results(operators.change_behaviour, count=1000) for s in m.states)
    conditions = Counter(t.condition for m in results(operators.change_condition, count=1000) for *_, t in m.edges())
    assert (behaviours.pop("exploration"), conditions.pop("gray-floor")) == (2000, 5000)
    for counts in (behaviours, conditions):
        assert len(counts) == 5 and stats.chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("operator", "flag"),
    [(operators.redraw_behaviour_parameter, "--rwm"), (operators.redraw_condition_parameter, "--p")],
)
def test_redrawing_changes_one_number(operator, flag):
    before = str(RICH).split()
    changes = [[before[i - 1] for i, word in enumerate(str(m).split()) if word != before[i]] for m in results(operator)]
    assert max(map(len, changes)) == 1
    assert all(name.startswith(flag) for names in changes for name in names)


def test_a_state_that_joins_two_halves_is_never_removed():
    halves = graph((0, 1), (1, 0), (1, 2), (2, 3), (3, 4), (4, 3), (3, 2), (2, 1))
    kept = {tuple(s.parameters[0] - 1 for s in m.states) for m in results(operators.remove_state, halves)}
    assert kept == {(0, 1, 2, 3)}


def test_applicable_operators_are_chosen_uniformly():
    """Only adding a state and changing the behaviour apply to a single stop."""
    stop = Machine([State("stop")])
    grown = sum(len(machine.states) == 2 for machine in results(OneOperator(), stop, count=1000))
    assert stats.binomtest(grown, 1000).pvalue > 0.001


def test_modules_are_named_forgivingly():
    assert Space(behaviours="Stop, anti_phototaxis").behaviours == ("stop", "anti-phototaxis")
    with pytest.raises(InputError, match="did you mean 'attraction'"):
        Space(behaviours=["atraction"])
