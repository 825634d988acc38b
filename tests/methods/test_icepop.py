"""IcePop without a simulator: scores come from plain functions."""

import math
from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from scipy import stats

from swarmsmith import IcePop, InputError, Machine, Space, State
from swarmsmith.methods import Best, Problem
from swarmsmith.methods.icepop.acceptance import ACCEPTANCES
from swarmsmith.methods.icepop.scale import SHARE_OF_DIFFERENCE
from swarmsmith.methods.icepop.schedule import Geometric, Thermostat, restart_reheat


def numbered(number):
    return Machine([State("exploration", (number,))])


def number_of(machine):
    return machine.states[0].parameters[0]


def scripted(*numbers):
    """A neighbourhood that proposes these machines in turn, and then ever new ones."""
    script = iter([*numbers, *range(1000, 100_000)])
    return lambda machine, space, rng: numbered(next(script))


def anneal(score, budget, **settings):
    """The requests, and each step's report with the runs spent by then."""
    search = IcePop(**{"temperature": 125, **settings}).search(Problem(Space(), budget, seed=1))
    requests, reports, spent, answer = [], [], 0, None
    while True:
        message = search.send(answer)
        if isinstance(message, Best):
            reports.append((spent, message))
        elif (spent := spent + len(message.runs)) > budget:
            return requests, reports
        else:
            requests.append(message.runs)
            answer = [score(run.controller) for run in message.runs]


def downhill(budget, **settings):
    """Every challenger is hopeless, so the first machine stays."""
    return anneal(lambda m: -1e6 * number_of(m), budget, initial=numbered(0), neighbourhood=scripted(), **settings)


def temperatures(reports):
    return [report.notes["temperature"] for _, report in reports]


def restart_times(reports):
    return [runs for (runs, a), (_, b) in pairwise(reports) if b.notes["temperature"] > a.notes["temperature"]]


def test_it_starts_from_stop_and_climbs():
    requests, reports = anneal(lambda machine: 1e4 * len(list(machine.edges())), 5000)
    assert Machine([State("stop")]) in {run.controller for run in requests[0]}
    assert len(list(reports[-1][1].controller.edges())) == 16


@pytest.mark.parametrize("size", [1, 5, 10, 15])
def test_the_window_slides_by_two_and_only_new_runs_are_paid_for(size):
    requests, _ = downhill(200, sample_size=size)
    slide = min(2, size)
    assert [len(runs) for runs in requests[:3]] == [2 * size, size + slide, size + slide]
    first, second = ([run.seed for run in runs[:size]] for runs in requests[:2])
    assert first[slide:] == second[:-slide] and len({*first, *second}) == size + slide
    assert [run.seed for run in requests[1][size:]] == second[-slide:]


def test_rescoring_the_best_is_counted_and_the_best_is_kept():
    settings = {"initial": numbered(50), "neighbourhood": scripted(40, 30, 50, 60), "temperature": 1e12}
    requests, reports = anneal(number_of, 70, **settings)
    assert [len(runs) for runs in requests] == [20, 14, 4, 12, 12]
    assert [number_of(report.controller) for _, report in reports[:4]] == [50, 50, 50, 60]


def test_the_temperature_falls_by_ten_thousand_in_418_steps():
    _, reports = downhill(5100, restart="none")
    assert temperatures(reports)[:2] == [125, 125 * 0.9782]
    assert 125 / temperatures(reports)[418] == pytest.approx(1e4, rel=0.01)


def test_the_default_temperature_follows_the_median_difference_and_passes_over_ties():
    challengers = scripted(60, 104, 20, 99_000)  # they lose by 40, 0, 80 and 98,900
    settings = {
        "initial": numbered(100),
        "neighbourhood": challengers,
        "temperature": "auto",
        "challengers": 1,
        "cooling": 0.5,
    }
    _, reports = anneal(
        lambda machine: 0 if number_of(machine) == 104 else -abs(number_of(machine) - 100), 56, **settings
    )
    medians = np.array([40, 40, 60, 80])
    assert temperatures(reports) == pytest.approx(SHARE_OF_DIFFERENCE * medians * 0.5 ** np.arange(4))


def test_the_best_challenger_on_two_seeds_is_compared_in_full_unless_it_only_ties():
    scores = {50: 5, 1: 0, 2: 3, 3: 5, 4: 4, 5: 9, 6: 7}
    settings = {"initial": numbered(50), "neighbourhood": scripted(1, 2, 3, 4, 2, 5, 6), "temperature": 0}
    requests, reports = anneal(lambda machine: scores[number_of(machine)], 52, challengers=3, **settings)
    made = [Counter(number_of(run.controller) for run in runs) for runs in requests]
    assert made == [{1: 10, 50: 10}, {2: 2, 3: 2, 4: 2}, {4: 8, 50: 2}, {2: 2, 5: 2, 6: 2}, {5: 8, 50: 2}]
    assert [number_of(report.controller) for _, report in reports] == [50, 50, 5]


def test_only_the_automatic_temperature_brings_screening_unasked():
    assert [IcePop(**settings).challengers for settings in ({}, {"temperature": 125}, {"challengers": 1})] == [16, 1, 1]


def test_temperature_length_and_cooling_can_be_set():
    _, reports = downhill(100, temperature=8, cooling=0.5, temperature_length=3)
    assert temperatures(reports) == [8, 8, 8, 4, 4, 4, 2]
    assert temperatures(downhill(50, cooling=lambda temperature: temperature - 5)[1]) == [125, 120, 115]


@pytest.mark.parametrize(("budget", "length"), [(25_000, 5), (50_000, 10), (100_000, 20)])
def test_without_restarts_one_cooling_spans_the_budget(budget, length):
    _, reports = downhill(budget, restart="none")
    assert temperatures(reports)[length - 1 : length + 1] == [125, 125 * 0.9782]
    assert 125 / temperatures(reports)[-1] == pytest.approx(1e4, rel=0.05)
    assert not restart_times(reports)


@pytest.mark.parametrize(
    ("restart", "due"),
    [("fixed", [5000, 10_000, 15_000]), ("once", [8000]), ("reheat", [5000, 10_000, 15_000])],
)
def test_restarts_come_by_counted_runs(restart, due):
    times = restart_times(downhill(16_000, restart=restart)[1])
    assert len(times) == len(due) and all(0 <= time - at < 12 for time, at in zip(times, due, strict=True))


def test_reheating_returns_to_the_temperature_of_the_largest_gain():
    thermostat = Thermostat(16, Geometric(0.5), length=1, budget=1000)
    for runs, gain in [(30, 1), (60, 9), (90, 4)]:
        thermostat.finish_step(runs, gain)
        assert restart_reheat(thermostat, every=100) is None
    thermostat.finish_step(120, -3)
    assert restart_reheat(thermostat, every=100) == 8


def test_a_restart_returns_to_the_best():
    seen = []

    def worse(machine, space, rng):
        seen.append(number_of(machine))
        return numbered(number_of(machine) - 1)

    anneal(number_of, 60, initial=numbered(50), neighbourhood=worse, temperature=1e12, restart_every=40)
    assert seen[:4] == [50, 49, 48, 50]


@pytest.mark.parametrize(("name", "loss"), [("mean", 3), ("median", 1)])
def test_metropolis_accepts_a_loss_with_its_probability(name, loss):
    accepts, rng = ACCEPTANCES[name].accepts, Random(1)
    rate = np.mean([accepts([0, 0, 0], [0, 1, 8], 2, rng) for _ in range(20_000)])
    assert rate == pytest.approx(math.exp(-loss / 2), abs=0.01)
    assert accepts([1, 1], [1, 1], 0, rng)
    assert not accepts([1, 1], [2, 2], 0, rng)


def test_wilcoxon_agrees_with_the_two_sided_test():
    rule, rng, outcomes = ACCEPTANCES["wilcoxon"], np.random.default_rng(0), set()
    for _ in range(100):
        a, b = rng.integers(0, 6, 10) + rng.integers(-3, 4), rng.integers(0, 6, 10)
        significant = stats.wilcoxon(a, b, zero_method="pratt", method="asymptotic").pvalue < 0.05
        assert rule.replaces(a, b) == (significant and a.mean() > b.mean())
        assert rule.accepts(a, b, 0, Random(1)) == (not significant or np.median(a) >= np.median(b))
        outcomes.add((significant, a.mean() > b.mean()))
    assert len(outcomes) == 4
    assert not rule.replaces([3, 3], [3, 3])


@pytest.mark.parametrize(
    "settings",
    [
        {"temperature": math.nan},
        {"temperature": "hot"},
        {"cooling": 1.5},
        {"sample_size": 0},
        {"challengers": 0},
        {"restart": "often"},
        {"acceptance": "mode"},
    ],
)
def test_wrong_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings)).replace("_", "-")):
        IcePop(**settings)


def test_a_start_outside_the_space_is_refused():
    with pytest.raises(InputError, match="--behaviours"):
        next(IcePop(initial=numbered(1)).search(Problem(Space(behaviours=["stop"]), 100, 1)))
