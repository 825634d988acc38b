"""Noise levels that each run draws from a range."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from support import AHEAD, GATHER, MANUAL, QUIET, Sensed, changed, room, trajectory_from
from swarmsmith import InputError, evaluate, load_mission
from swarmsmith.missions import Noise
from swarmsmith.missions.settings import with_settings
from swarmsmith.simulators import MAX_SEED, open_spatial

VARIED = {
    "wheels": (0.02, 0.2),
    "proximity": (0, 0.2),
    "light": (0, 0.9),
    "ground": (0, 0.1),
    "packet_loss": (0.5, 0.95),
}


def drawn(mission, seeds, noise="simulation"):
    with open_spatial("builtin", mission, noise) as engine:
        return engine.drawn_noise(seeds)


def test_the_shipped_model_has_the_documented_ranges():
    assert dict(load_mission("aac").noise_models["varied"]) == VARIED


@given(st.integers(0, MAX_SEED - 1000))
def test_consecutive_seeds_cover_each_range_evenly_and_independently(first):
    levels = drawn("aac", range(first, first + 1000), "varied")
    for source, (low, high) in VARIED.items():
        assert stats.kstest(levels[source], stats.uniform(low, high - low).cdf).statistic < 0.01
    assert np.abs(np.corrcoef(list(levels.values())) - np.eye(5)).max() < 0.1


@pytest.mark.parametrize(("mission", "controller"), [("aac", GATHER), ("exploration", MANUAL)])
def test_a_run_is_that_of_the_fixed_model_with_its_levels(mission, controller):
    mission = changed(mission, duration=8 if mission == "aac" else 1.6)
    rows = evaluate(mission, controller, runs=19, noise="varied", simulator="builtin")
    for row in rows.iloc[[0, 7, 18]].to_dict("records"):
        fixed = changed(mission, noise={"simulation": {source: float(row[f"drawn_{source}"]) for source in VARIED}})
        alone = evaluate(fixed, controller, runs=1, seed=row["seed"], simulator="builtin")
        assert alone.score[0] == pytest.approx(row["score"], rel=1e-6)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_both_simulators_disturb_the_sensors_by_the_drawn_levels(simulator, seed):
    ranges = {"proximity": (0, 0.5), "light": (0, 0.9), "ground": (0, 0.4), "packet_loss": (0.1, 0.9)}
    mission = room(arena={"sides": 4, "apothem": 9}, noise={"simulation": QUIET | ranges})
    levels = {source: float(each[0]) for source, each in drawn(mission, [seed]).items()}
    # In pairs, each of which is out of the others' range.
    poses = [(x + dx, y, 0) for x in np.arange(-7, 8, 1.5) for y in np.arange(-7, 8, 1.5) for dx in (0, 0.4)]
    sensed = Sensed(simulator, mission, poses, seed)
    assert sensed.proximity.max() == pytest.approx(levels["proximity"], rel=0.02)
    assert sensed.light.max() == pytest.approx(levels["light"], rel=0.02)
    assert np.ptp(sensed.ground) / 2 == pytest.approx(levels["ground"], rel=0.03)
    assert 1 - sensed.heard.mean() == pytest.approx(levels["packet_loss"], abs=0.1)


def test_both_simulators_make_the_wheels_slip_by_the_drawn_level(simulator):
    mission = room(duration=60, arena={"sides": 4, "apothem": 9}, noise={"simulation": QUIET | {"wheels": (0.1, 0.5)}})
    steps = np.diff(trajectory_from(simulator, mission, [(0, 0, 0)], AHEAD).positions[2:, 0], axis=0)
    speeds = np.hypot(*steps.T) / 0.012
    assert speeds.std() == pytest.approx(drawn(mission, [1])["wheels"][0] / np.sqrt(2), rel=0.1)


def test_a_run_does_not_depend_on_its_company(simulator):
    mission, options = changed("aac", duration=10), {"noise": "varied", "simulator": simulator}
    together = evaluate(mission, GATHER, runs=5, jobs=1, **options).score.tolist()
    assert together == [evaluate(mission, GATHER, runs=1, seed=seed, **options).score[0] for seed in range(1, 6)]


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ([0.2, 0.1], r"wheels: a range is \[lowest, highest\]"),
        ([0.1], "a range is"),
        ([0, 0.1, 0.2], "a range is"),
        ([0, 0.6], "less than or equal to 0.5"),
        ("0.1-0.2", "valid number"),
        ([0, float("nan")], "finite"),
    ],
)
def test_a_wrong_range_is_named(level, message):
    with pytest.raises(InputError, match=message):
        room(noise={"mine": {"wheels": level}})


def test_a_range_without_width_is_a_number():
    assert Noise(light=[0.3, 0.3]) == Noise(light=0.3)


@pytest.mark.parametrize("name", ["varied", "Varied"])
def test_a_missions_own_model_of_that_name_still_counts(name):
    mission = room(noise={name: {"wheels": 0.3}})
    assert mission.noise_models[mission.noise_name("varied")].wheels == 0.3


def test_the_new_model_stays_out_of_a_changed_missions_identity():
    assert list(with_settings(load_mission("aac"), {"duration": 5}).noise) == ["simulation", "pseudo-reality"]
    assert with_settings(load_mission("aac"), {"noise.varied.light": 0.2}).noise["varied"].wheels == (0.02, 0.2)
