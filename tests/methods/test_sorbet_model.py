"""What Sorbet learns from: the controllers' profiles, and the Gaussian process over them."""

import os
import subprocess
import sys
import tracemalloc
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from support import CHOCOLATE, changed, library_with
from swarmsmith import Problem, Space, design, load_library, parse_machine
from swarmsmith.libraries.situations import Situations
from swarmsmith.methods.sorbet.ledger import Ledger
from swarmsmith.methods.sorbet.population import Individual
from swarmsmith.methods.sorbet.surrogate import Surrogate
from swarmsmith.methods.sorbet.tuning import tune

NOTHING = frozenset()


def distance(first, second, lacking=NOTHING, library=CHOCOLATE):
    machines = [parse_machine(f"{library.name} {text}", library) for text in (first, second)]
    rows = Space(library=library).profiler(lacking)(machines)
    return np.linalg.norm(rows[0] - rows[1])


def test_rates_are_the_conditions_chances_in_each_situation():
    situations = Situations(CHOCOLATE, NOTHING)
    assert situations.rates("black-floor", (0.25,)).tolist() == [0, 0.25, 0, 0, 0.25, 0]
    counts = np.arange(30)
    expected = [stats.poisson(mean).pmf(counts) @ stats.logistic.cdf(1.5 * (counts - 2)) for mean in (0.5, 2)]
    assert situations.rates("neighbour-count", (2, 1.5)) == pytest.approx(np.repeat(expected, 3), abs=0.05)
    # The timer waits for 1 s, which is 32 ticks of 32 ms.
    assert Situations(load_library("khepera"), NOTHING).rates("timer", (1, 1)) == pytest.approx(1 / 32)


def test_machines_that_behave_alike_have_near_profiles():
    base = "0: exploration(rwm=3), black-floor(p=0.8) -> 1; 1: stop"
    twice = "0: exploration(rwm=3), black-floor(p=0.8) -> 1; 1: stop, gray-floor(p=1) -> 2; 2: stop"
    tuned, other = base.replace("0.8", "0.7"), base.replace("black", "white")
    assert distance(base, twice) < distance(base, other) / 4 and 0 < distance(base, tuned) < distance(base, other) / 10
    assert distance(base, "0: exploration(rwm=3)", frozenset({"black floor"})) == 0


def test_conditions_that_remember_are_not_taken_for_one_another():
    entry = {
        "parameters": {"n": {"integer": [1, 500]}},
        "memory": {"seen": "seen + on_black"},
        "probability": "seen > n",
    }
    library = library_with(conditions={"enough": entry})
    assert distance(*(f"0: stop, enough(n={n}) -> 1; 1: phototaxis" for n in (5, 400)), library=library) > 0.1


@given(st.integers(), st.sampled_from(["chocolate", "khepera"]))
def test_a_profile_does_not_depend_on_the_other_machines(seed, library):
    space, rng = Space(library=library), Random(seed)
    machines, profiles = [space.random_controller(rng) for _ in range(4)], space.profiler(NOTHING)
    assert np.array_equal(profiles(machines), np.concatenate([profiles([each]) for each in machines]))


def test_modules_that_a_mission_cannot_tell_apart_are_not_tried():
    space = Space().without(frozenset({"light", "white floor"}))
    assert set(Space().behaviours) - set(space.behaviours) == {"anti-phototaxis"}
    assert set(Space().conditions) - set(space.conditions) == {"white-floor"}
    assert Space().without(NOTHING) == Space()
    dark = changed("aggregation", duration=3)
    leaders = design(dark, "sorbet", budget=400, simulator="builtin").history.controller.dropna()
    used = {module.name for text in leaders for module in parse_machine(text).modules()}
    assert len(used) > 4 and not used & {"white-floor", "anti-phototaxis"}


def individuals(points, score=None):
    made = [Individual(None, None, np.array(point, float)) for point in points]
    for each in made if score else ():
        for _ in range(20):
            each.add(score(*each.profile))
    return made


def test_the_surrogate_chooses_near_the_peak_and_not_one_place_twice():
    grid = [(x / 8, y / 8) for x in range(9) for y in range(9)]
    surrogate = Surrogate(individuals(grid, lambda x, y: -((x - 0.3) ** 2) - (y - 0.7) ** 2))
    surrogate.add(individuals(np.random.default_rng(0).random((300, 2))))
    chosen = np.array([each.profile for each in surrogate.choose(5)])
    assert np.abs(chosen - [0.3, 0.7]).max() < 0.15 and len(np.unique(chosen, axis=0)) == 5


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="it names x86's instruction sets")
def test_a_design_does_not_depend_on_the_processors_linear_algebra():
    code = (
        "import swarmsmith as s; brief = s.load_mission('aac').model_copy(update={'duration': 5});"
        "print(s.design(brief, 'sorbet', budget=1200, simulator='builtin').history.to_csv())"
    )
    old = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_ENABLE_CPU_FEATURES": "SSE2"}
    histories = [subprocess.check_output([sys.executable, "-c", code], env=os.environ | each) for each in ({}, old)]
    assert histories[0] == histories[1]


def finished(generator, score):
    try:
        request = next(generator)
        while True:
            request = generator.send([score(*run) for run in request.runs])
    except StopIteration as end:
        return end.value


def test_tuning_finds_a_slope_that_is_far_below_the_noise():
    def score(machine, seed):
        numbers = machine.states[0].transitions[0].values["p"], machine.states[0].values["rwm"]
        return numbers[0] - np.log(numbers[1] / 10) ** 2 + Random(f"{machine}{seed}").gauss(0, 0.7)

    start = parse_machine("chocolate 0: exploration(rwm=50), black-floor(p=0.4) -> 1; 1: stop")
    ledger = Ledger(Problem(Space(), 1500, 1))
    tuned = finished(tune(start, Space(), ledger, 1500, Random(1)), score).states[0]
    assert tuned.transitions[0].values["p"] > 0.9 and 8 <= tuned.values["rwm"] <= 12 and ledger.runs <= 1500


@given(st.integers(), st.sampled_from(["chocolate", "khepera"]))
def test_a_machine_is_rebuilt_from_its_numbers(seed, library):
    machine = (space := Space(library=library)).random_controller(Random(seed))
    assert space.with_numbers(machine, space.numbers(machine)) == machine


def test_a_challenger_is_not_marked_down_for_a_hard_seed():
    def score(level, seed):
        return level * Random(seed).uniform(0.5, 1.5) + Random(f"{level} {seed}").gauss(0, 2)

    ledger, members = (
        Ledger(Problem(Space(), 1000, 1)),
        [Individual(level, None, None) for level in (0, 96, 98, 100, 102, 104)],
    )
    finished(ledger.run(members), score)
    challengers = [Individual(100 + k / 1000, None, None) for k in range(100)]
    for challenger in challengers:
        finished(ledger.run([challenger], [members[1:]]), score)
    # A run's own standard deviation is 29.
    assert np.std([each.mean for each in challengers[30:]]) < 8


def test_a_condition_that_no_imagined_situation_fires_is_searched_all_the_same():
    library = library_with(conditions={"wedged": {"probability": "proximity[0] > 0.2 and proximity[7] > 0.2"}})
    assert distance("0: stop", "0: stop, wedged -> 1; 1: phototaxis", library=library) > 1
    assert [Situations(load_library(name), NOTHING).opaque for name in ("chocolate", "khepera")] == [set(), set()]


def test_the_profiles_of_many_large_machines_take_little_memory():
    space, rng = Space(64, 2), Random(0)
    machines = [space.sparse_controller(rng) for _ in range(60)]
    tracemalloc.start()
    space.profiler(NOTHING)(machines)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6
