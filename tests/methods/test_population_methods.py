"""Chocolate, Vanilla, random search and Sorbet, without a simulator."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from support import CHOCOLATE
from swarmsmith import Best, Chocolate, InputError, Machine, Problem, Sorbet, Space, State, Transition, Vanilla
from swarmsmith.architectures.machine.tidying import tidied
from swarmsmith.architectures.machine.variation import MUTATIONS, crossed, sparse_machine
from swarmsmith.methods import make_method
from swarmsmith.methods.racing.friedman import friedman
from swarmsmith.methods.racing.race import Entrant, Race
from swarmsmith.methods.racing.sampling import sample


def run(search, score, budget=10**9):
    """The last report, and every run that was made."""
    best, runs, answer = None, [], None
    try:
        while isinstance(message := search.send(answer), Best) or len(runs) + len(message.runs) <= budget:
            if isinstance(message, Best):
                best = message
            else:
                runs += message.runs
                answer = [score(each) for each in message.runs]
    except StopIteration:
        pass
    return best, runs


def quality(machine):
    """Up to 1 for each of three particular transitions, the likelier the better."""
    wanted = [("exploration", "black-floor"), ("phototaxis", "white-floor"), ("repulsion", "gray-floor")]
    states = [machine.states[index] for index in machine.reachable()]
    found = [(state.behaviour, t.condition, t.parameters[0]) for state in states for t in state.transitions]
    return sum(max((p for *modules, p in found if tuple(modules) == pair), default=0) for pair in wanted)


def noisy(each):
    return quality(each.controller) + Random(f"{each.controller}{each.seed}").gauss(0, 0.3)


@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(3, 20))
def test_the_friedman_statistic_is_scipys_ties_included(seed, seeds, candidates):
    scores = np.random.default_rng(seed).integers(0, 4, (seeds, candidates)).astype(float)
    scores[0, :2] = 0, 1
    assert friedman(scores).statistic == pytest.approx(stats.friedmanchisquare(*scores.T).statistic)


def test_the_comparison_with_the_best_by_hand():
    """Rank sums 7, 9, 14 give 5.2, which is not significant; with 6, 9, 15 it is 8.4, and the least difference 3.26."""
    close = np.array([[3, 2, 1]] * 3 + [[2, 3, 1], [2, 3, 1]], float)
    close[0] = 3, 1, 2
    assert list(friedman(close).rank_sums) == [7, 9, 14] and not friedman(close).inferior.any()
    clear = friedman(np.array([[3, 2, 1]] * 4 + [[2, 3, 1]], float))
    assert clear.statistic == pytest.approx(8.4)
    assert list(clear.inferior) == [False, False, True]
    assert not friedman(np.ones((9, 4))).inferior.any()


def entrants(*numbers):
    return [Entrant(Machine([State("exploration", (number,))])) for number in numbers]


def number_of(each):
    return each.controller.states[0].parameters[0]


def test_a_race_drops_nobody_before_the_fifth_seed():
    best, runs = run(Race(Problem(Space(), 999, 1), 999).run(entrants(1, 4, 2, 3)), number_of)
    assert number_of(best) == 4
    assert Counter(map(number_of, runs)) == {1: 5, 2: 5, 3: 5, 4: 5}


def test_an_elite_is_safe_until_the_others_have_run_its_seeds():
    elite, *others = entrants(1, 2, 3, 4)
    elite.scores = dict.fromkeys(range(9), 1)
    _, runs = run(Race(Problem(Space(), 999, 1), 999).run([elite, *others], [9, *range(9)]), number_of)
    assert Counter(map(number_of, runs)) == {1: 1, 2: 5, 3: 5, 4: 10}


def test_a_race_of_equals_ends_by_patience_or_budget():
    for patience, seeds in ((2, 7), (None, 33)):
        _, runs = run(Race(Problem(Space(), 100, 1), 100, patience=patience).run(entrants(1, 2, 3)), lambda each: 0)
        assert len(runs) == 3 * seeds


def test_of_two_the_one_that_is_never_better_is_dropped_at_the_fifth_seed():
    """Wilcoxon's test cannot reach 5 % with five pairs, nor ever with a single difference."""
    first = Problem(Space(), 99, 1).episode_seed(0)
    for score, winner in (
        (number_of, 2),
        (lambda each: number_of(each) * (each.seed == first), 2),
        (lambda each: 0, 1),
    ):
        best, runs = run(Race(Problem(Space(), 99, 1), 99).run(entrants(1, 2)), score)
        assert (number_of(best), len(runs)) == (winner, 10)


def test_elites_are_ranked_on_all_their_seeds_when_a_race_ends_early():
    """The second is better on the five seeds of this race, and the first on the other sixteen."""
    first, second, *others = entrants(50, 51, 1, 2, 3)
    first.scores, second.scores = dict.fromkeys(range(20), 50), {index: 51 if index < 4 else 49 for index in range(20)}
    race = Race(Problem(Space(), 999, 1), 999, survivors=3)
    best, runs = run(race.run([second, first, *others], [20, *range(20)]), number_of)
    assert (number_of(best), len(runs)) == (50, 2 + 3 * 5)


def test_vanilla_races_a_tenth_as_many_machines_as_its_budget():
    _, runs = run(Vanilla().search(Problem(Space(), 2000, 1)), noisy)
    assert 150 < len({each.controller for each in runs}) <= 200 and len(runs) <= 2000  # simple machines repeat


def test_chocolates_first_race_has_the_size_that_irace_gives_it():
    """101 parameters make 8 iterations, and 9,600 / 8 runs at 6 each make 200 candidates."""
    assert Space().parameter_count == 1 + 4 * (1 + 3 + 1) + 16 * (2 + 3)
    _, runs = run(Chocolate().search(Problem(Space(), 9600, 1)), noisy, budget=1200)
    on_each_seed = list(Counter(each.seed for each in runs).values())
    assert len(set(on_each_seed[:5])) == 1 and 150 < on_each_seed[0] <= 200  # simple machines repeat
    with pytest.raises(InputError, match="--budget of 432"):
        next(Chocolate().search(Problem(Space(), 431, 1)))


def test_children_are_uniform_at_first_and_then_resemble_their_parent():
    rng = Random(1)
    sizes = Counter(len(sample(Space(), rng).controller.states) for _ in range(2000))
    assert stats.chisquare(list(sizes.values())).pvalue > 0.001 and len(sizes) == 4
    parent = sample(Space(), rng)
    parent.narrow(Space(), trust=0.5, shrink=0.1)
    children = [sample(Space(), rng, parent).controller for _ in range(2000)]
    same = np.mean([child.states[0].behaviour == parent.controller.states[0].behaviour for child in children])
    assert same == pytest.approx(0.5 + 0.5 / 6, abs=0.04)
    assert np.mean([len(child.states) == len(parent.controller.states) for child in children]) > 0.99


def test_a_lost_state_comes_back_as_the_grandparent_had_it():
    rng = Random(1)
    grandparent = next(c for c in iter(lambda: sample(Space(), rng), None) if len(c.controller.states) == 2)
    grandparent.narrow(Space(), trust=0.9, shrink=1)
    parent = next(c for c in iter(lambda: sample(Space(), rng, grandparent), None) if len(c.controller.states) == 1)
    parent.narrow(Space(), trust=0.9, shrink=1)
    seconds = [state for _ in range(3000) for state in sample(Space(), rng, parent).controller.states[1:2]]
    same = np.mean([state.behaviour == grandparent.controller.states[1].behaviour for state in seconds])
    assert same == pytest.approx(0.9 + 0.1 / 6, abs=0.03)


def test_learning_methods_beat_the_floor():
    def typical(name, budget=4000):
        searches = (make_method(name).search(Problem(Space(), budget, seed)) for seed in range(3))
        return np.median([quality(run(search, noisy, budget)[0].controller) for search in searches])

    assert 0.5 < typical("random") < typical("chocolate") < typical("sorbet", budget=1500) > 2.8


def test_sorbet_does_not_depend_on_the_scale_of_scores():
    plain, scaled = (run(Sorbet().search(Problem(Space(), 1500, 1)), lambda r, k=k: k * noisy(r)) for k in (1, 2**-20))
    assert plain[1] == scaled[1]


def test_sorbet_spends_little_on_the_hopeless_and_never_repeats_a_run():
    best, runs = run(Sorbet().search(Problem(Space(), 5000, 1)), noisy)
    spent = Counter(each.controller for each in runs)
    assert np.median(list(spent.values())) <= 2 and max(spent.values()) > 30
    assert spent[best.controller] > 20  # it may be the race's winner less a part
    assert 4850 < len(set(runs)) == len(runs) <= 5000


@settings(max_examples=24)
@given(st.integers(1, 300), st.sampled_from([Space(), Space(1, 1, ["stop"]), Space(2, 1, ["stop"], ["gray-floor"])]))
def test_sorbet_names_a_machine_on_any_budget_space_and_flat_landscape(budget, space):
    best, runs = run(Sorbet().search(Problem(space, budget, 1)), lambda each: 0)
    assert best.score == 0 and 0 < len(runs) <= budget


@given(
    st.integers(),
    st.integers(1, 5),
    st.integers(1, 4),
    st.lists(st.sampled_from(list(CHOCOLATE.behaviours)), min_size=1),
)
def test_sorbets_moves_stay_in_the_space(seed, states, transitions, behaviours):
    space, rng = Space(states, transitions, behaviours), Random(seed)
    machine = sparse_machine(space, rng)
    for mutation in rng.choices(MUTATIONS, k=30):
        machine = mutation(machine, space, rng) or machine
        machine = tidied(crossed(machine, sparse_machine(space, rng), space, rng) or machine)
        space.adopt(machine)
        assert machine.reachable() == list(range(len(machine.states)))


def test_tidying_removes_what_cannot_matter():
    exits = [Transition(1, "black-floor", (0,)), Transition(2, "gray-floor", (0.5,))]
    messy = Machine([State("attraction", (4.7,), exits), State("phototaxis"), State("stop")])
    assert tidied(messy) == Machine([State("attraction", (4,), [Transition(1, "gray-floor", (0.5,))]), State("stop")])


def test_machines_that_cannot_be_told_apart_are_tested_ever_more_rarely():
    search, steps = Race(Problem(Space(), 20_000, 1), 20_000).run(entrants(1, 2, 3, 4)), []
    _, runs = run(search, lambda each: steps.append(search.gi_frame.f_locals["done"]) or 0)
    assert len(runs) == 20_000 and len(set(steps)) < 300


def test_chocolate_stops_when_a_tiny_space_is_exhausted():
    best, runs = run(Chocolate().search(Problem(Space(1, 1, ["stop", "phototaxis"]), 5000, 1)), noisy)
    assert best and len(runs) < 200
