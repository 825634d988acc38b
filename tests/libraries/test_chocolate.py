"""The controller on made-up readings, against hand calculations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from swarmsmith import Machine, State, Transition, _core

TOP = 0.12
REPORTED = np.radians([17, 50, 90, 150, 210, 270, 310, 343])
BLACK, GRAY, WHITE = 0, 0.5, 1


def readings(ticks=1, proximity=0, light=0, ground=GRAY, heard=0, pull=0):
    rows = np.zeros((ticks, 22), np.float32)
    rows[:, :8], rows[:, 8:16], rows[:, 16:19], rows[:, 19], rows[:, 20:] = (
        proximity,
        light,
        ground,
        heard,
        pull,
    )
    return rows


def only(sensor, value):
    return np.eye(8)[sensor] * value


def wheels(behaviour, parameters, rows, seed=1):
    return _core.run_controller(Machine([State(behaviour, parameters)]).bundle(), rows, seed)[:, :2]


def states(machine, rows, seed=1):
    return _core.run_controller(machine.bundle(), rows, seed)[:, 2].astype(int)


def ring_sum(values):
    return np.sum(np.asarray(values, float) * np.exp(1j * REPORTED))


def steering(vector):
    angle = np.angle(vector) if abs(vector) >= 0.1 else 0
    return TOP * np.array([np.cos(angle), 1] if 0 < angle < np.pi else [1, np.cos(angle)])


def switch(condition, *parameters, back=()):
    return Machine([State("stop", (), [Transition(1, condition, parameters)]), State("stop", (), back)])


def firing_rate(condition, parameters, rows):
    """State 1 returns at once, so state 0 is tested on every tick but its first."""
    path = states(switch(condition, *parameters, back=[Transition(0, "fixed-probability", (1,))]), rows)
    tested = (path[:-2] == 0) & (path[1:-1] == 0)
    return path[2:][tested].mean()


@given(st.integers(0, 10**6), st.sampled_from([0.02, 0.15, 0.5, 1]), st.integers(100, 500))
def test_steering_behaviours_follow_their_formulas(seed, strength, hundredths):
    rng = np.random.default_rng(seed)
    proximity, light, pull = (
        rng.uniform(0, strength, 8),
        rng.uniform(0, strength, 8),
        rng.normal(0, strength, 2),
    )
    rows, gain = readings(1, proximity, light, pull=pull), hundredths / 100
    p = ring_sum(proximity) / max(1, abs(ring_sum(proximity)))
    towards_light = ring_sum(light) / abs(ring_sum(light)) if light.max() > 0.2 else 0
    v, a = complex(*pull), hundredths // 100
    for behaviour, parameters, vector in [
        ("phototaxis", (), towards_light - 5 * p),
        ("anti-phototaxis", (), -towards_light - 5 * p),
        ("attraction", (gain,), a * v - 6 * p),
        ("repulsion", (gain,), -a * a * v - 5 * p),
    ]:
        assert wheels(behaviour, parameters, rows)[0] == pytest.approx(steering(vector), abs=1e-5)


@pytest.mark.parametrize("behaviour", ["attraction", "repulsion"])
def test_gains_are_rounded_down(behaviour):
    rows = readings(proximity=only(2, 0.1), pull=(0.2, 0))
    two, nearly_three, three = (tuple(wheels(behaviour, (gain,), rows)[0]) for gain in (2, 2.99, 3))
    assert two == nearly_three != three


def test_stop_ignores_everything():
    assert not wheels("stop", (), readings(3, only(0, 1), only(2, 1), pull=1)).any()


def test_a_short_vector_means_straight_ahead():
    assert wheels("attraction", (1,), readings(pull=(0, 0.099)))[0] == pytest.approx([TOP, TOP])
    assert wheels("attraction", (1,), readings(pull=(0, 0.101)))[0] == pytest.approx([0, TOP])


def test_light_counts_only_above_its_threshold():
    assert wheels("phototaxis", (), readings(light=only(5, 0.199)))[0] == pytest.approx([TOP, TOP])
    assert wheels("phototaxis", (), readings(light=only(5, 0.201)))[0] == pytest.approx([TOP, 0])


def test_a_packet_pulls_for_eleven_ticks():
    rows = readings(30)
    rows[3, 20:] = 0, 1
    assert list(np.flatnonzero(wheels("attraction", (1,), rows)[:, 0] < TOP / 2)) == list(range(3, 14))


@pytest.mark.parametrize(("sensor", "spin"), [(0, [TOP, -TOP]), (7, [-TOP, TOP])])
@pytest.mark.parametrize("rwm", [0, 1, 2])
def test_exploration_drives_one_more_tick_and_then_spins_away(sensor, spin, rwm):
    rows = readings(4)
    rows[1, sensor] = 0.11
    assert wheels("exploration", (rwm,), rows) == pytest.approx(np.array([[TOP, TOP], [TOP, TOP], spin, [TOP, TOP]]))


@pytest.mark.parametrize("proximity", [only(0, 0.099), only(3, 1)])
def test_exploration_ignores_what_is_faint_or_behind(proximity):
    assert wheels("exploration", (50,), readings(5, proximity)) == pytest.approx(TOP)


def test_exploration_spins_for_a_uniform_time_of_at_least_one_tick():
    straight = np.flatnonzero(wheels("exploration", (5,), readings(30_000, only(0, 1)))[:, 1] > 0)
    counts = np.bincount(np.diff(straight) - 1)
    assert counts[0] == 0
    assert stats.chisquare(counts[1:], np.array([2, 1, 1, 1]) * counts.sum() / 5).pvalue > 0.001


def test_a_behaviour_starts_afresh_in_a_new_state():
    leave = [Transition(1, "neighbour-count", (5, 20))]
    machine = Machine([State("exploration", (100_000,), leave), State("exploration", (1,))])
    rows = readings(5)
    rows[0, 0], rows[2, 19] = 1, 10
    assert list(_core.run_controller(machine.bundle(), rows, 1)[:, 1] > 0) == [True, False, False, True, True]


def test_no_transition_is_tested_on_the_first_tick_in_a_state():
    always = switch("fixed-probability", 1, back=[Transition(0, "fixed-probability", (1,))])
    assert list(states(always, readings(7))) == [0, 1, 1, 0, 0, 1, 1]


def test_the_old_behaviour_sets_the_wheels_in_the_tick_of_a_transition():
    machine = Machine([State("phototaxis", (), [Transition(1, "fixed-probability", (1,))]), State("stop")])
    assert _core.run_controller(machine.bundle(), readings(3), 1)[:, 0] == pytest.approx([TOP, TOP, 0])


@pytest.mark.parametrize(("condition", "shade"), [("black-floor", 0.029), ("white-floor", 0.851)])
def test_a_colour_needs_eleven_of_the_last_fifteen_readings(condition, shade):
    def fires(positions):
        ground = np.full(30, GRAY)
        ground[list(positions)] = shade
        return states(switch(condition, 1), readings(10, ground=ground.reshape(10, 3)))[-1]

    assert fires([*range(3, 13), 17])
    assert not fires(range(3, 13))
    assert not fires([*range(3, 13), 18])


@pytest.mark.parametrize("shade", [0.031, 0.849])
def test_everything_between_black_and_white_is_gray(shade):
    assert firing_rate("gray-floor", (1,), readings(50, ground=shade)) == 1


def test_noisy_black_looks_gray_one_tick_in_six():
    rng = np.random.default_rng(1)
    trials = (readings(5, ground=rng.uniform(-0.05, 0.05, (5, 3)).clip(0, 1)) for _ in range(3000))
    armed = Machine(
        [
            State("stop", (), [Transition(1, "neighbour-count", (5, 20))]),
            State("stop", (), [Transition(2, "gray-floor", (1,))]),
            State("stop"),
        ]
    )
    gray = []
    for rows in trials:
        rows[2, 19] = 10  # so that the floor is tested in the fifth tick only
        gray.append(states(armed, rows)[-1] == 2)
    assert np.mean(gray) == pytest.approx(stats.binom.cdf(10, 15, 0.8), abs=0.02)


def test_the_floor_history_runs_on_across_states():
    second = State("stop", (), [Transition(2, "black-floor", (1,))])
    machine = Machine([State("stop", (), [Transition(1, "fixed-probability", (1,))]), second, State("stop")])
    assert list(states(machine, readings(4, ground=BLACK))) == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("condition", "parameters", "sensed", "rate"),
    [
        ("fixed-probability", (0.3,), {}, 0.3),
        ("fixed-probability", (0,), {}, 0),
        ("black-floor", (0.6,), {"ground": BLACK}, 0.6),
        ("black-floor", (1,), {"ground": WHITE}, 0),
        ("white-floor", (0.2,), {"ground": WHITE}, 0.2),
        ("white-floor", (1,), {"ground": GRAY}, 0),
        ("gray-floor", (0.9,), {"ground": GRAY}, 0.9),
        ("neighbour-count", (3, 0.7), {"heard": 1}, 1 / (1 + np.exp(1.4))),
        ("neighbour-count", (3.9, 20), {"heard": 3}, 0.5),
        ("neighbour-count", (10, 20), {"heard": 0}, 0),
        ("neighbour-count", (1, 20), {"heard": 9}, 1),
        ("inverted-neighbour-count", (3, 0.7), {"heard": 1}, 1 - 1 / (1 + np.exp(1.4))),
    ],
)
def test_conditions_fire_at_their_rates(condition, parameters, sensed, rate):
    measured = firing_rate(condition, parameters, readings(60_000, **sensed))
    assert measured == pytest.approx(rate, abs=0 if rate in (0, 1) else 0.012)


def test_one_of_the_transitions_that_fired_is_taken_uniformly():
    back = [Transition(0, "fixed-probability", (1,))]
    exits = [Transition(1, "fixed-probability", (0.5,)), Transition(2, "fixed-probability", (1,))]
    path = states(
        Machine([State("stop", (), exits), State("stop", (), back), State("stop", (), back)]),
        readings(80_000),
    )
    assert np.mean(path[path > 0] == 1) == pytest.approx(0.25, abs=0.012)


@pytest.mark.parametrize("text", ["", "--nstates 0", "--nstates 1 --s0 6", "--nstates 1 --s0 1 --n0 1 --n0x0 0", "x"])
def test_the_compiled_reader_refuses_what_it_cannot_run(text):
    with pytest.raises(ValueError, match="controller"):
        _core.run_controller(Machine([State("stop")]).bundle(), readings(), 1, text)
