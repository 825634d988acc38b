import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

from support import AHEAD, GATHER, QUIET, STOP, changed, room, trajectory_from
from swarmsmith import load_mission, parse_machine
from swarmsmith.simulators import Run, open_spatial


def test_a_robot_accelerates_within_the_drives_limit(simulator):
    """The wheels are still in the first tick. In the second the substeps run at 0, 0.0375, 0.075, 0.1125, 0.12."""
    x = trajectory_from(simulator, room(duration=0.4), [(0, 0, 0)], AHEAD).positions[:, 0, 0]
    assert np.diff(x) == pytest.approx([0, 0.01 * (0.225 + 6 * 0.12), 0.012, 0.012], abs=1e-6)


def test_the_heading_lags_by_one_substep(simulator):
    """With the light to its left, the left wheel stops."""
    mission = room(duration=0.2, lights=[{"position": (0, 0.9, 0.5), "intensity": 5}])
    headings = trajectory_from(simulator, mission, [(0, 0, 0)], AHEAD).headings[:, 0]
    # The sensors are not evenly spaced, so the light vector is a little off.
    weights = np.maximum(1 - np.abs(90 - np.array([17, 50, 90, 150])) / 90, 0)
    seen = np.angle(np.sum(weights * np.exp(1j * np.radians([17, 50, 90, 150]))))
    assert headings == pytest.approx([0, 0, 0.09 * 0.12 * (1 - np.cos(seen)) / 0.053], abs=1e-4)


def test_overlap_is_never_pushed_out(simulator):
    positions = trajectory_from(simulator, room(duration=2), [(0, 0, 0), (0.068, 0, 0)], STOP).positions
    assert positions[-1] == pytest.approx(positions[0], abs=1e-7)


def test_robots_that_meet_head_on_stay_slightly_inside_each_other(simulator):
    poses = [(0, 0, 0), (0.0705, 0.0002, 180)]
    timid = "--nstates 2 --s0 0 --rwm0 1 --n0 1 --n0x0 0 --c0x0 5 --p0x0 1 --s1 1"
    distance = pdist(trajectory_from(simulator, room(duration=1), poses, timid).positions[-1])[0]
    assert 0.0675 < distance < 0.07


def test_a_wall_stops_a_robot_which_slides_along_it(simulator):
    """Exploration drives straight for one tick, at 45 degrees to the wall, whatever it sees."""
    start, end = trajectory_from(
        simulator, room(duration=1), [(0.9649, 0, 45)], "--nstates 1 --s0 0 --rwm0 1"
    ).positions[1:3, 0]
    assert 0.965 <= end[0] < 0.9662
    assert end[1] - start[1] == pytest.approx(0.0062, abs=0.0012)


@pytest.mark.argos
@pytest.mark.parametrize("controller", [AHEAD, "--nstates 1 --s0 3", "--nstates 1 --s0 5 --rep0 3"])
def test_without_noise_both_simulators_follow_the_same_paths(controller):
    mission = changed("aac", duration=3, noise={"simulation": QUIET})
    poses = [(0, 0, 10), (0.3, 0.1, 200), (-0.5, 0.2, 100), (1, 0, 0)]
    ours, theirs = (trajectory_from(name, mission, poses, controller).positions for name in ("builtin", "argos"))
    assert np.abs(theirs[-1] - theirs[0]).max() > 0.2
    assert ours == pytest.approx(theirs, abs=0.002)


def test_wheel_noise_is_normal_and_independent():
    start = {
        "swarm": {"robots": 1, "start": "middle"},
        "regions": {"middle": {"shape": "disc", "radius": 0.1}},
    }
    mission = room(duration=2, noise={"simulation": {**QUIET, "wheels": 0.15}}, **start)
    with open_spatial("builtin", mission) as engine:
        paths = list(engine.trace([Run(parse_machine(AHEAD), seed) for seed in range(4000)]))
    turn = np.angle(np.exp(1j * np.array([path.headings[2, 0] - path.headings[1, 0] for path in paths])))
    assert stats.kstest(turn / (0.09 * 0.12 * 0.15 * np.sqrt(2) / 0.053), "norm").pvalue > 0.001
    assert np.std(turn) == pytest.approx(0.09 * 0.12 * 0.15 * np.sqrt(2) / 0.053, rel=0.04)


def test_robots_start_uniformly_and_apart():
    with open_spatial("builtin", changed("aac", duration=0.1)) as engine:
        paths = list(engine.trace([Run(parse_machine(STOP), seed) for seed in range(400)]))
    starts = np.array([path.positions[0] for path in paths])
    assert min(pdist(start).min() for start in starts) > 0.07 - 1e-6
    radii = np.hypot(*starts.T).ravel()
    assert 1.19 < radii.max() <= 1.2
    assert stats.kstest((radii[radii < 1.1] / 1.1) ** 2, "uniform").pvalue > 0.001
    assert stats.kstest(np.ravel([path.headings[0] for path in paths]) / (2 * np.pi) + 0.5, "uniform").pvalue > 0.001


def test_the_score_counts_centres_after_every_tick(simulator):
    run = Run(parse_machine(GATHER), 4)
    with open_spatial(simulator, load_mission("aac")) as engine:
        (score,), (path,) = engine.score([run]), engine.trace([run])
    assert len(path.positions) == 1201
    assert score == np.sum(np.hypot(*(path.positions[1:] - (0, 0.6)).T) <= 0.3) > 1000
