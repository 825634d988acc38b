"""`simplify`, and the pruning behind it."""

from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import STOP, changed, swarmsmith
from swarmsmith import Best, InputError, Note, Problem, Space, design, evaluate, parse_machine, read_machines, simplify
from swarmsmith.methods.pruning import Pruning

BRIEF = changed("aac", duration=30, swarm={"robots": 10})
LEAN = "chocolate 0: exploration(rwm=3), black-floor(p=1) -> 1; 1: stop"
CLUTTERED = (
    "chocolate 0: exploration(rwm=3), black-floor(p=1) -> 1, neighbour-count(p=10, w=20) -> 2, gray-floor(p=0) -> 1; "
    "1: stop, white-floor(p=0.5) -> 0; 2: phototaxis; 3: repulsion(rep=2)"
)


def pruned(machine, score, runs=100):
    search, best = Pruning(machine, runs, 1.645).search(Problem(Space(), 10**6, 1)), None
    try:
        message = next(search)
        while True:
            best = message.controller if isinstance(message, Best) else best
            message = search.send(() if isinstance(message, Best) else [score(*run) for run in message.runs])
    except StopIteration:
        return best


def test_idle_parts_go_and_needed_ones_stay(simulator):
    result = simplify(BRIEF, CLUTTERED, runs=400 if simulator == "builtin" else 8, simulator=simulator)
    assert result.controller == parse_machine(LEAN)
    assert np.mean(result.scores["after"]) == pytest.approx(np.mean(result.scores["before"]), rel=0.05)
    assert read_machines(str(result)) == [result.controller]
    assert len(evaluate(BRIEF, result, runs=1, simulator="builtin")) == 1


def test_a_cost_is_not_raised():
    cost = changed(BRIEF, goal="minimise", objective={**BRIEF.objective[0].model_dump(), "weight": -1})
    assert simplify(cost, CLUTTERED, simulator="builtin").controller == parse_machine(LEAN)


def test_small_losses_do_not_add_up():
    exits = ", ".join(f"fixed-probability(p=0.{k}) -> 1" for k in range(1, 10))
    machine = parse_machine(f"chocolate 0: stop, {exits}; 1: phototaxis")
    # Each transition is worth 0.8 %, and 2 % is negligible.
    result = pruned(machine, lambda each, seed: 92.8 + 0.8 * sum(each.exits()) + 40 * (seed % 2 - 0.5))
    assert sum(result.exits()) == 7


def test_a_gain_is_not_spent_on_later_removals():
    machine = parse_machine("chocolate 0: stop, black-floor(p=1) -> 1, neighbour-count(p=10, w=20) -> 1; 1: phototaxis")
    worth = {"black-floor": 20, "neighbour-count": -50}
    result = pruned(machine, lambda each, seed: 100 + seed % 2 + sum(worth[t.condition] for *_, t in each.edges()))
    assert [t.condition for *_, t in result.edges()] == ["black-floor"]


def test_of_two_like_transitions_the_one_that_matters_stays():
    machine = "chocolate 0: exploration(rwm=3), black-floor(p=1) -> 1, black-floor(p=0.001) -> 1; 1: stop"
    assert simplify(BRIEF, machine, simulator="builtin").controller == parse_machine(LEAN)


@given(st.integers())
def test_every_simplification_is_smaller_and_has_no_dead_state(seed):
    machine = Space().trimmed(Space().random_controller(Random(seed)))
    for _, simpler in Space().simplifications(machine):
        assert sum(simpler.exits()) < sum(machine.exits())
        assert sorted(simpler.reachable()) == list(range(len(simpler.states)))


def test_a_design_is_tested_on_the_variants_that_it_was_made_for():
    machine = "chocolate 0: exploration(rwm=3), black-floor(p=1) -> 1, white-floor(p=1) -> 1; 1: stop"
    mission = changed(BRIEF, regions={"black": BRIEF.regions["black"]})
    vary = {"regions.black.color": ["black", "white"]}
    made = design(mission, "manual", manual=machine, vary=vary, budget=200, simulator="builtin", out="made")
    assert simplify("made", simulator="builtin").controller == made.controller
    with pytest.warns(Note, match="designed for several variants"):
        assert simplify(mission, "made", simulator="builtin").controller == parse_machine(LEAN)
    with pytest.warns(Note, match="designed for several variants"):
        simplify("made", vary={"duration": 1}, runs=8, simulator="builtin")
    with pytest.raises(InputError, match="belongs to the design"):
        simplify("made", out="made/controller.fsm", overwrite=True)


def test_the_command_writes_a_controller_and_replaces_nothing():
    Path("in.fsm").write_text(STOP)
    command = ["simplify", "aac", "in.fsm", "--runs", 8, "--simulator", "builtin", "--out", "out.fsm"]
    assert "Nothing could be removed" in swarmsmith(*command).stdout
    assert read_machines("out.fsm") == read_machines(STOP)
    assert "out.fsm exists" in swarmsmith(*command).stderr
    assert "in.fsm is no finished design" in swarmsmith("simplify", "in.fsm").stderr


def test_a_later_missions_python_objective_is_never_left_out():
    second = changed(BRIEF, name="second", duration=2).with_objective(lambda path: float(path.positions.std()))
    made = design([changed(BRIEF, duration=2), second], "manual", manual=LEAN, budget=200, simulator="builtin")
    with pytest.raises(InputError, match="a Python objective"):
        simplify(made)
