"""Hand calculations that both simulators must match, and the two against each other."""

import numpy as np
import pytest
from scipy import stats

from support import QUIET, STOP, Sensed, builtin_readings, changed, room

REPORTED = np.array([17, 50, 90, 150, 210, 270, 310, 343])
LIGHT_TOLERANCE = 0.06 / 90  # ARGoS's angles differ from these whole degrees by up to 0.06


def response(distance):
    return np.clip(298.701 * distance**2 - 36.8961 * distance + 1.08212, 0, 1)


def at(distance, degrees):
    return distance * np.cos(np.radians(degrees)), distance * np.sin(np.radians(degrees)), 0


def lamp(x, y, z, intensity):
    return {"position": (x, y, z), "intensity": intensity}


def lit(distance, intensity, bearing):
    apart = np.abs((bearing - REPORTED + 180) % 360 - 180)
    return np.exp(-2 * distance / intensity) * np.maximum(1 - apart / 90, 0)


@pytest.mark.parametrize("ray", range(8))
def test_proximity_rays_are_evenly_spaced_whatever_their_labels(simulator, ray):
    sensed = Sensed(simulator, room(), [(0, 0, 30), at(0.091, 30 + 11.25 + 45 * ray)])
    assert sensed.proximity[0] == pytest.approx(np.eye(8)[ray] * response(0.02), abs=0.003)


def test_proximity_sees_walls(simulator):
    expected = np.zeros(8)
    for ray, degrees in ((0, 11.25), (7, 326.25)):
        expected[ray] = response(0.05 / np.cos(np.radians(degrees)) - 0.036)
    assert Sensed(simulator, room(), [(0.95, 0, 0)]).proximity[0] == pytest.approx(expected, abs=1e-4)


def test_a_body_that_contains_a_rays_start_is_not_seen(simulator):
    assert Sensed(simulator, room(), [(0, 0, 0), at(0.0712, 11.25)]).proximity[0, 0] == 1
    assert Sensed(simulator, room(), [(0, 0, 0), at(0.0708, 11.25)]).proximity[0, 0] == 0
    assert Sensed(simulator, room(), [(0.9645, 0, -11.25)]).proximity[0, 0] == 0


def test_lights_add_up_and_end_at_their_reach(simulator):
    mission = room(lights=[lamp(0, 0.4, 0.3, 1), lamp(-0.8, 0, 0.6, 2), lamp(0.8, 0, 0.6, 0.39)])
    expected = lit(0.5, 1, 90 - 20) + lit(1, 2, 180 - 20)
    assert Sensed(simulator, mission, [(0, 0, 20)]).light[0] == pytest.approx(expected, abs=LIGHT_TOLERANCE)


@pytest.mark.parametrize(
    ("other", "shaded"), [((0.2, 0), True), ((0.222, 0), True), ((0.228, 0), False), ((0.1, 0.036), False)]
)
def test_a_robot_shades_the_whole_of_another(simulator, other, shaded):
    """The line to this light rises above a robot's top 0.19 from where it starts."""
    sensed = Sensed(simulator, room(lights=[lamp(0.9, 0, 0.36, 3)]), [(0, 0, 0), (*other, 0)])
    assert sensed.light[0].any() != shaded


@pytest.mark.parametrize(("x", "shaded"), [(0.88, True), (0.87, False)])
def test_a_wall_shades_robots_near_it(simulator, x, shaded):
    """The line clears the wall's top, 0.08, if the wall is more than a fifth of the way along."""
    assert Sensed(simulator, room(lights=[lamp(1.5, 0, 0.4, 3)]), [(x, 0, 0)]).light[0].any() != shaded


def test_ground_sensors_are_ahead_of_the_centre(simulator):
    regions = {
        "under": {"shape": "disc", "radius": 0.035, "color": "black"},
        "over": {"shape": "disc", "center": (-0.009, 0.03), "radius": 0.004, "color": "white"},
    }
    sensed = Sensed(simulator, room(regions=regions), [(0, 0, 90), (0.5, 0, 0)])
    assert sensed.ground == pytest.approx(np.array([[1, 0, 0], [127 / 255] * 3]), abs=1e-6)


def test_packets_give_the_gap_in_centimetres_and_the_bearing(simulator):
    sensed = Sensed(simulator, room(), [(0, 0, 90), (0.16, 0, 0), (0, 0.69, 0), (0, -0.71, 0)])
    assert sensed.heard[0] == 2
    assert sensed.pull[0] == pytest.approx([1 / 63, -1 / 10], abs=1e-4)


@pytest.mark.parametrize(("aside", "heard"), [(0.034, 1), (0.036, 2)])
def test_robots_block_packets(simulator, aside, heard):
    assert Sensed(simulator, room(), [(0, 0, 0), (0.3, aside, 0), (0.6, 0, 0)]).heard[0] == heard


@pytest.mark.parametrize(("height", "heard"), [(0.05, 1), (0.055, 0)])
def test_walls_block_packets_if_they_are_high_enough(simulator, height, heard):
    mission = room(walls=[{"start": (0.2, -0.1), "end": (0.2, 0.1), "height": height}])
    assert list(Sensed(simulator, mission, [(0, 0, 0), (0.4, 0, 0)]).heard) == [heard, heard]


def test_robots_with_numbers_beyond_one_byte_hear_each_other(simulator):
    """Robots 1 and 257 stand apart from the rest, which are out of range."""
    crowd = [(2 + 0.1 * (i % 16), 0.1 * (i // 16), 0) for i in range(255)]
    sensed = Sensed(simulator, room(arena={"sides": 4, "apothem": 4}), [(0, 0, 0), *crowd, (0.2, 0, 0)])
    assert sensed.heard[0] == sensed.heard[-1] == 1


@pytest.mark.argos
@pytest.mark.parametrize(("mission", "robots"), [("shelter", 40), ("foraging", 120)])
def test_both_simulators_read_the_same_in_a_crowd(mission, robots):
    rng, poses = np.random.default_rng(3), []
    while len(poses) < robots:
        x, y = rng.uniform(-0.6, 0.6), rng.uniform(-1, 1)
        if (abs(x) > 0.38 or abs(y) > 0.17) and all(np.hypot(x - a, y - b) > 0.0701 for a, b, _ in poses):
            poses.append((x, y, rng.uniform(0, 360)))
    quiet = changed(mission, duration=0.1, noise={"simulation": QUIET})
    ours, theirs = Sensed("builtin", quiet, poses), Sensed("argos", quiet, poses)
    # A ray that grazes a body may fall either way.
    for sensor, tolerance in {
        "proximity": 0.01,
        "light": LIGHT_TOLERANCE,
        "ground": 1e-6,
        "heard": 0,
        "pull": 0.01,
    }.items():
        assert np.mean(np.abs(getattr(ours, sensor) - getattr(theirs, sensor)) <= tolerance) > 0.96, sensor
    assert theirs.proximity.any() and theirs.light.any() and theirs.heard.any()


def test_sensor_noise_is_uniform_clipped_and_independent():
    noise = {"proximity": 0.3, "light": 0.9, "ground": 0.2}
    mission = room(swarm={"robots": 1, "start": "middle"}, regions={"middle": {"shape": "disc", "radius": 0.5}})
    values = builtin_readings(changed(mission, noise={"simulation": noise}), [(STOP, seed) for seed in range(8000)])[
        :, 0
    ]
    for columns, amplitude in ((values[:, :8], 0.3), (values[:, 8:16], 0.9)):
        assert np.mean(columns == 0) == pytest.approx(0.5, abs=0.01)
        assert stats.kstest(columns[columns > 0] / amplitude, "uniform").pvalue > 0.001
    assert stats.kstest((values[:, 16:19].ravel() - 127 / 255 + 0.2) / 0.4, "uniform").pvalue > 0.001
    assert np.abs(np.corrcoef(values[:, :19].T) - np.eye(19)).max() < 0.05


def test_packets_are_lost_independently():
    """Whoever hears n robots without loss hears a binomial number of them with it."""
    runs = [(STOP, seed) for seed in range(2000)]
    audible, heard = (
        builtin_readings(changed("aac", duration=0.1, noise={"simulation": {"packet_loss": loss}}), runs)[..., 19]
        for loss in (0, 0.85)
    )
    counts = np.bincount(np.minimum(heard[audible == 5], 3).astype(int))
    expected = [*stats.binom.pmf(range(3), 5, 0.15), stats.binom.sf(2, 5, 0.15)]
    assert stats.chisquare(counts, np.array(expected) * counts.sum()).pvalue > 0.001
