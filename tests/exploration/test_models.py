"""The check values are those that the model's specification gives, from an implementation of its own."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from support import ALONE, AVOID, MANUAL, changed, swarmsmith
from swarmsmith import Event, InputError, MeanField, bounds, calibrate, evaluate, load_mission, trace
from swarmsmith.exploration.macroscopic import bound
from swarmsmith.missions.loading import mission_toml
from swarmsmith.missions.rates import rates
from swarmsmith.simulators.exploration_scene import chances

MISSION = load_mission("exploration")


def failing(rate):
    return changed("exploration", khepera={"failure_rate": rate})


@pytest.mark.parametrize(
    ("speed", "obstacle", "distress", "point", "seconds"),
    [(0.08, 0.01726353, 0.0024, 0.000917, 5), (0.24, 0.05179059, 0.0072, 0.002751, 5 / 3)],
)
def test_chances_follow_from_the_geometry(speed, obstacle, distress, point, seconds):
    expected = {"obstacle": obstacle, "distress": distress, "point": point, "rescued": 0.1 / seconds}
    expected |= {"avoided": 0.02173913, "wandered_off": 0.00729927, "point_lost": 0.13157895}
    assert chances(changed(MISSION, microscopic={"mean_speed": speed})) == pytest.approx(expected, abs=1e-8)


def test_a_larger_arena_thins_out_the_encounters():
    empty = rates(changed("exploration", arena={"sides": 4, "apothem": 2}, obstacles=[], points_of_interest=[]))
    assert (empty.distress_rate, empty.poi_rate) == pytest.approx((0.08 * 1.2 / 16, 0))
    assert empty.obstacle_rate == pytest.approx(0.08 * 0.46 / 0.17 * (3.0 + 3 * 0.17) / 16)


def test_the_bounds():
    found, slow = bounds(), MeanField.of(MISSION, speed=0.08)
    assert found.individualistic == pytest.approx((0.582489, 1.92291, 1.242578), abs=1e-5)
    assert found.collaborative == pytest.approx((0.964066, 3.18257, 0.763350), abs=1e-5)
    assert found.steady_state == pytest.approx((3.790113, 0.143737, 0.066150), abs=1e-5)
    assert slow.steady_state() == pytest.approx((3.356770, 0.461726, 0.181504), abs=1e-5)
    assert bound(MISSION, slow.alive_together()) == pytest.approx((0.884569, 2.92014, 0.862190), abs=1e-5)
    assert bounds(failing(0)).collaborative == bounds(failing(0)).individualistic
    assert bounds(failing(0)).collaborative == pytest.approx((1, 3.30120, 0.718837), abs=1e-5)
    assert bounds(failing(0.1)).individualistic.cost == pytest.approx(1.8895, abs=1e-4)
    assert MeanField.of(failing(0.1), speed=0.08).steady_state() == (0, 4, 0)
    assert "0.7633" in swarmsmith("bounds").stdout


def test_the_difference_equations_keep_the_robots_and_reach_the_steady_state():
    model = MeanField.of(MISSION)
    assert model.transient(5000).sum(axis=1) == pytest.approx(4)
    assert model.transient(5000)[-1] == pytest.approx(model.steady_state())
    assert bound(MISSION, 1 - model.transient()[:, 1].mean() / 4).cost == pytest.approx(0.762607, abs=1e-5)


@pytest.mark.parametrize(
    ("controller", "rate", "cost", "deviation", "alive", "reports", "repairs"),
    [
        (MANUAL, 0.01, 1.645, 0.069, 0.827, 0.87, 3.1),
        (ALONE, 0.01, 1.750, 0.083, 0.578, 0.63, 0),
        (AVOID, 0.01, 1.806, 0.061, 0.583, 0, 0),
        (MANUAL, 0, 1.568, 0.044, 1, 1.09, 0),
        (ALONE, 0, 1.568, 0.044, 1, 1.09, 0),
        (MANUAL, 0.1, 1.956, 0.031, 0.103, 0.10, 0.95),
        (ALONE, 0.1, 1.965, 0.022, 0.082, 0.09, 0),
    ],
)
def test_the_microscopic_model_gives_the_reference_costs(controller, rate, cost, deviation, alive, reports, repairs):
    runs = evaluate(failing(rate), controller, runs=8000, simulator="microscopic")
    assert (runs.score.mean(), runs.score.std(), runs.alive.mean()) == pytest.approx((cost, deviation, alive), abs=0.01)
    assert runs.reports.mean() == pytest.approx(reports, abs=0.03)
    assert runs.repairs.mean() == pytest.approx(repairs, abs=0.1)


@pytest.mark.parametrize(("level", "count"), [("microscopic", 20_000), ("builtin", 800)])
def test_without_rescues_the_alive_fraction_has_its_closed_form(level, count):
    runs = evaluate(MISSION, "khepera 0: stop", runs=count, simulator=level)
    assert abs(runs.alive.mean() - (1 - 0.999**1200) / 1.2) < 3.5 * runs.alive.sem()
    assert set(runs.score) == {2}


@pytest.mark.parametrize("level", ["microscopic", "builtin"])
def test_switching_in_more_than_a_fifth_of_the_ticks_costs_one(level):
    restless = "khepera 0: stop, always -> 1; 1: stop, always -> 0"
    assert set(evaluate(failing(0), restless, simulator=level).score) == {3}
    lenient = changed(failing(0), cost={"switching_share": 1})
    assert set(evaluate(lenient, restless, simulator=level).score) == {2}


def test_in_space_the_manual_controller_beats_its_twin_which_beats_mere_avoidance():
    manual, alone, avoiding = (evaluate(MISSION, each, runs=64) for each in (MANUAL, ALONE, AVOID))
    assert stats.mannwhitneyu(manual.score, alone.score, alternative="less").pvalue < 1e-6
    assert manual.repairs.mean() > 2 > alone.repairs.max()
    assert alone.score.mean() < 1.4 < avoiding.score.mean()


def test_the_cost_can_be_recomputed_from_a_trajectory_that_obeys_the_rules():
    scores = evaluate(MISSION, MANUAL, runs=8).score
    for score, path in zip(scores, trace(MISSION, MANUAL, runs=8), strict=True):
        speeds = np.linalg.norm(np.diff(path.positions, axis=0), axis=2) / 0.032
        reports = path.had(Event.REPORTED)
        parts = 1 - np.minimum(speeds / 0.24, 1).mean(axis=0) + np.exp(-reports.sum(axis=0) / 10)
        assert score == pytest.approx(parts.mean(), abs=1e-3)
        assert np.abs(path.positions).max() < 1 - 0.07 + 0.002
        assert np.linalg.norm(np.abs(path.positions) - 0.45, axis=2).min() > 0.12 + 0.07 - 0.005
        for row, robot in zip(*path.had(Event.REPAIRED).nonzero(), strict=True):
            distances = np.linalg.norm(path.positions[row - 1] - path.positions[row - 1, robot], axis=1)
            assert (path.states[row - 1, robot], path.states[row, robot]) == (3, 0)
            assert distances[path.states[row - 1] == 2].min() < 0.2001
        for robot in range(4):
            nearest = np.linalg.norm(path.positions[reports[:, robot], robot, None] - [(-1, 0), (0, 1), (1, 0)], axis=2)
            # At the image's edge, 40 % of its width is 41.7°, which 0.32 m span from 0.42 m at most.
            assert (nearest.min(axis=1) < 0.42 + 0.06).all()
            assert np.diff(nearest.argmin(axis=1)).all()  # the hub ignores repeats


def test_calibration_measures_what_can_be_worked_out_and_brings_the_models_together():
    found = calibrate(runs=40, out="calibrated.toml")
    spatial = evaluate(MISSION, AVOID, runs=40)
    assert found.measured["mean_speed"] == pytest.approx(
        0.24 * (1 - spatial.movement.mean()) / spatial.alive.mean(), rel=0.02
    )
    assert 1 < found.measured["rescue_time"] < 2.5  # at most 0.4 m at 0.24 m/s, and a turn
    assert load_mission("calibrated.toml") == found.mission
    target = evaluate(MISSION, MANUAL, runs=64).score.mean()
    before, after = (
        evaluate(m, MANUAL, runs=500, simulator="microscopic").score.mean() for m in (MISSION, found.mission)
    )
    assert abs(after - target) < abs(before - target) / 4
    assert "too few" in str(unfailing := calibrate(failing(0), runs=1))
    assert unfailing.mission.microscopic.distress_rate is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('robot = "khepera"', "", 'robot = "khepera"'),
        ('robot = "khepera"', 'robot = "kepera"', "did you mean 'khepera'"),
        ("repair_range = 0.2", "repair_range = 0.7", "less than radio_range"),
        ("start = [-1, -0.16], end = [-1,", "start = [-0.8, -0.16], end = [-0.8,", r"points_of_interest\[0\].*wall"),
        ("top_speed = 0.24", "top_speed = 0.05", "mean_speed must not be above"),
        ("failure_rate", "failure", "did you mean 'failure_rate'"),
        ("duration = 120", 'duration = 120\ngoal = "maximise"', "minimise the cost"),
    ],
)
def test_a_wrong_mission_names_its_key(old, new, message):
    Path("mine.toml").write_text(mission_toml("exploration", MISSION).replace(old, new))
    with pytest.raises(InputError, match=message):
        load_mission("mine.toml")


def test_the_layout_gives_the_encounters_per_metre_that_the_microscopic_model_implies():
    runs = evaluate(MISSION, MANUAL, runs=128)
    assert runs.reports.mean() / ((1 - runs.movement.mean()) * 0.24 * 120) == pytest.approx(0.115, rel=0.15)


@pytest.mark.parametrize(("x", "half_width", "is_seen"), [(-0.005, 0.2, True), (0.005, 0.2, False), (1, 1, False)])
def test_nothing_is_seen_through_a_wall(x, half_width, is_seen):
    left = {"left": {"shape": "rectangle", "center": [-0.5, 0], "size": [0.8, 2]}}
    layout = {"walls": {"start": [0, -1], "end": [0, 1]}, "regions": left, "swarm": {"start": "left"}, "obstacles": []}
    mission = changed(MISSION, **layout, points_of_interest={"start": [x, -half_width], "end": [x, half_width]})
    assert (evaluate(mission, MANUAL, runs=16).reports.max() > 0) == is_seen


@pytest.mark.parametrize("robots", [1, 16, 30])
def test_the_mean_field_stays_sensible_for_any_team(robots):
    mission = changed(MISSION, swarm={"robots": robots})
    assert MeanField.of(mission).transient().min() > -1e-9
    assert (bounds(mission).collaborative == bounds(mission).individualistic) == (robots == 1)
