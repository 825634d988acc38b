"""Scoring tracked robots: any honest recording gives the run's score, and an impossible one is named."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import DATA, EXPLORE, GATHER, changed, random_machines, swarmsmith
from swarmsmith import InputError, load_mission, replay, score, trace
from swarmsmith.missions.loading import mission_toml


@pytest.fixture
def tracked():
    """A run's table and its score."""
    result = replay(changed("aac", duration=20), GATHER, out="run.csv", simulator="builtin")
    return result.recording.mission, Path("run.csv").read_text(), result.score


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeffRun 3, Tuesday\r\n\r\n" + text.upper().replace("\n", "\r\n\r\n") + ",,,,,\r\n",
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: "\n".join(sorted(text.splitlines(), reverse=True)),
    ],
)
def test_a_saved_table_scores_as_its_run(tracked, save):
    mission, text, expected = tracked
    Path("saved.csv").write_bytes(save(text).encode())
    assert score(mission, "saved.csv") == expected > 0


def test_a_frame_may_keep_columns_in_its_index(tracked):
    for drop in (True, False):
        assert score(tracked[0], pd.read_csv("run.csv").set_index(["time", "robot"], drop=drop)) == tracked[2]


def test_a_trajectory_must_fit_the_mission():
    with pytest.raises(InputError, match="shape"):
        score(changed("aac", duration=10), next(trace("aac", EXPLORE, simulator="builtin")))


def test_a_tracker_with_its_own_clock_is_resampled(tracked):
    mission, _, expected = tracked
    table = pd.read_csv("run.csv").query("time % 0.5 < 0.01").eval("time = time + 1700000000")
    assert score(mission, table.assign(robot="e-puck " + table.robot.astype(str))) == pytest.approx(expected, rel=0.02)


def lost(table, where, mark=0.0):
    table.loc[table.eval(where), ["x", "y"]] = mark
    return table


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda t: t.eval("x = 100 * x"), r"line \d+: .* metres"),
        (lambda t: t.eval("time = 1000 * time"), "seconds"),
        (lambda t: t.eval("time = 10 * time"), "frames"),
        (lambda t: t.assign(time=(30 * t.time).round()), "frames"),
        (lambda t: t.eval("x = 0.5 * x").eval("y = 0.5 * y"), "may be scaled"),
        (lambda t: t.eval("x = 1.2 * x").eval("y = 1.2 * y"), "metres"),
        (lambda t: t.eval("x = x + 1.2"), "axes"),
        (lambda t: lost(t, "robot == 3 and 5 < time < 5.25"), "robot 3 jumps .* rather than 0,0"),
        (lambda t: lost(t, "robot < 2"), "where a robot was lost"),
        (lambda t: t.assign(robot=t.robot.mask(t.time > 9, 19 - t.robot)), "one name for each robot"),
        (lambda t: t.query("time < 10"), "spans 9.9 s"),
        (lambda t: t.query("robot != 3"), "19 robots"),
        (lambda t: t.query("robot != 3 or time < 5"), "robot 3 is not seen"),
        (lambda t: t.drop(columns="y"), "time, robot, x, y"),
        (lambda t: t.assign(x=t.x.astype(object).where(t.index != 7, "lost")), "line 9: x .*'lost'"),
        (lambda t: pd.concat([t, t]), "one run per table"),
    ],
)
def test_a_table_that_cannot_be_scored_says_why(tracked, spoil, named):
    spoil(pd.read_csv("run.csv")).to_csv("spoilt.csv", index=False)
    with pytest.raises(InputError, match=f"spoilt.csv.*{named}"):
        score(tracked[0], "spoilt.csv")


def test_empty_fields_mark_a_lost_robot(tracked):
    table = lost(pd.read_csv("run.csv"), "robot == 3 and 5 < time < 6", np.nan)
    assert score(tracked[0], table) == pytest.approx(tracked[2], abs=2)


def standing(table, time, seconds):
    return [table[table.time == time].assign(time=time + second) for second in seconds]


def test_a_recording_that_starts_early_needs_its_start(tracked):
    mission, _, expected = tracked
    run = pd.read_csv("run.csv")
    pd.concat([*standing(run, 0, range(-60, 0)), run]).eval("time = time + 1000").to_csv("early.csv", index=False)
    with pytest.raises(InputError, match=r"stand still for the first 6\d.* --start, about 1000"):
        score(mission, "early.csv")
    Path("aac.toml").write_text(mission_toml(mission, mission))
    assert swarmsmith("score", "aac.toml", "early.csv", "--start", 1000).stdout == f"Score {expected:g}\n"
    with pytest.raises(InputError, match="--start 60 is outside its times, 940 to 1020"):
        score(mission, "early.csv", start=60)


def test_a_recording_may_go_on_after_the_robots_have_stopped(tracked):
    run = pd.read_csv("run.csv")
    assert score(tracked[0], pd.concat([run, *standing(run, 20, range(1, 60))])) == tracked[2]


@pytest.mark.parametrize("mission", ["aac", "shelter", DATA / "crowd.toml"], ids=lambda name: Path(name).stem)
def test_no_simulated_run_is_taken_for_impossible_even_through_a_noisy_tracker(mission, simulator):
    mission, rng = changed(load_mission(mission), duration=15), np.random.default_rng(1)
    machines = [GATHER, *random_machines(5)]
    for trajectory in trace(mission, machines, runs=1, simulator=simulator, noise="pseudo-reality"):
        table = trajectory.to_frame()
        assert score(mission, table) == score(mission, trajectory)
        table[["x", "y"]] += rng.normal(0, 0.004, (len(table), 2))
        assert score(mission, table) == pytest.approx(score(mission, trajectory), rel=0.1, abs=60)
