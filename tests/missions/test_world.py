"""Cases, events, drawn centres and laws of starting: what is drawn, what robots perceive, and what users can say."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from support import EXPLORE, STOP, changed, reporter, room, swarmsmith, trajectory_from
from swarmsmith import InputError, design, evaluate, load_mission, mission, replay, score, trace
from swarmsmith.missions import BUILTIN_MISSIONS
from swarmsmith.missions.loading import mission_toml

DISC = {"shape": "disc", "radius": 0.3}
ZONE = {"shape": "rectangle", "center": (0.2, 0.5), "size": (1, 0.4)}
FLOOR = "1 * on_black + 2 * on_white"


def paths(mission, runs, simulator="builtin"):
    return list(trace(mission, STOP, runs=runs, simulator=simulator))


def is_uniform(values, low, high):
    return stats.kstest(values, stats.uniform(low, high - low).cdf).pvalue > 0.001


def chancy(**keys):
    tables = {
        "duration": 3,
        "swarm": {"robots": 3},
        "regions": {"zone": ZONE, "spot": DISC | {"center_in": "zone"}},
        "cases": {"rare": {"start": "spot"}, "usual": {"share": 3}},
        "events": {"bell": {"time": (1, 1.4)}},
        "objective": [{"kind": "presence", "regions": "spot", "after": "bell"}, {"kind": "coverage", "case": "rare"}],
    }
    return room(**tables | keys)


def test_what_is_drawn_follows_its_law():
    runs = paths(chancy(), 400)
    worlds = [run.world for run in runs]
    assert Counter(world.case for world in worlds)["rare"] == pytest.approx(100, abs=3)
    times = Counter(world.events["bell"] for world in worlds)
    assert sorted(times) == [1, 1.1, 1.2, 1.3, 1.4]
    assert stats.chisquare(list(times.values())).pvalue > 0.001
    x, y = np.transpose([world.regions["spot"].center for world in worlds])
    assert is_uniform(x, -0.3, 0.7)
    assert is_uniform(y, 0.3, 0.7)
    at_home = Counter((run.world.case, run.world.regions["spot"].contains(run.positions[0]).all()) for run in runs)
    assert at_home["rare", False] == 0
    assert at_home["usual", True] < 3


@pytest.mark.argos
def test_both_simulators_draw_the_same_world():
    ours, theirs = (evaluate(chancy(), STOP, runs=6, simulator=name).score for name in ("builtin", "argos"))
    assert list(ours) == list(theirs)
    assert ours.nunique() > 2


def test_a_centre_is_drawn_on_free_floor():
    regions = {"zone": ZONE | {"size": (3, 0.4)}, "spot": DISC | {"center_in": "zone"}}
    place = chancy(regions=regions, obstacles={"shape": "rectangle", "center": (0.5, 0.5), "size": (1, 0.6)})
    assert is_uniform([run.world.regions["spot"].center[0] for run in paths(place, 200)], -1, 0)


def test_the_order_of_cases_and_events_in_a_file_changes_no_run():
    events = {"bell": {"time": (1, 2)}, "alarm": {"time": (0.1, 3)}}
    one = chancy(events=events)
    other = chancy(events=dict(reversed(events.items())), cases=dict(reversed(one.cases.items())))
    assert [run.world for run in paths(one, 8)] == [run.world for run in paths(other, 8)]


def test_a_floor_changes_after_its_events_tick(simulator):
    events = {"b": {"time": 1, "colors": {"disc": "black"}}, "a": {"time": 2, "colors": {"disc": "white"}}}
    place = room(duration=3, regions={"disc": DISC}, events=events)
    seen = trajectory_from(simulator, place, [(0, 0, 0), (0.6, 0, 0)], reporter(FLOOR)).messages
    # A colour wins the vote of five ticks on the fourth, and loses it on the second.
    assert seen[:, 0].tolist() == [0] * 14 + [1] * 8 + [0] * 2 + [2] * 7
    assert not seen[:, 1].any()


def test_robots_perceive_the_case_and_the_drawn_centre(simulator):
    cases = {name: {"colors": {"spot": name}} for name in ("black", "white")}
    place = chancy(duration=1, swarm={"robots": 60}, cases=cases, objective={"kind": "coverage"})
    for run in trace(place, reporter(FLOOR), runs=4, simulator=simulator):
        distances = np.hypot(*(run.positions[-1] - run.world.regions["spot"].center).T)
        assert set(run.messages[-1, distances < 0.26]) == {{"black": 1, "white": 2}[run.world.case]}
        assert not run.messages[-1, distances > 0.34].any()


def test_a_ring_is_uniform_in_radius_and_in_angle():
    ring = {"center": (0.1, 0), "radius": (0.2, 0.8), "angle": (90, 300)}
    x, y = np.transpose([run.positions[0, 0] - (0.1, 0) for run in paths(room(swarm={"robots": 1, "ring": ring}), 600)])
    assert is_uniform(np.hypot(x, y), 0.2, 0.8)
    assert is_uniform(np.degrees(np.arctan2(y, x)) % 360, 90, 300)


def test_jitter_is_uniform_on_each_axis():
    ring = {"radius": 0.5, "angle": 90, "jitter": 0.2}
    x, y = np.transpose([run.positions[0, 0] for run in paths(room(swarm={"robots": 1, "ring": ring}), 600)])
    assert is_uniform(x, -0.2, 0.2)
    assert is_uniform(y, 0.3, 0.7)


def test_a_saved_run_holds_what_was_drawn():
    for seed in range(1, 5):
        result = replay(chancy(), EXPLORE, out="run.csv", seed=seed, simulator="builtin", overwrite=True)
        assert score(chancy(), "run.csv") == result.score


def test_score_asks_for_what_a_table_does_not_say():
    short = changed("gianduja-decision", duration=2)
    mission(short, out="short.toml")
    result = replay(short, EXPLORE, simulator="builtin")
    result.recording.trajectory.to_frame().drop(columns="drawn_case").to_csv("run.csv", index=False)
    with pytest.raises(InputError, match=r"draws case for each run.* --drawn case=VALUE"):
        score(short, "run.csv")
    case = result.recording.trajectory.world.case
    printed = swarmsmith("score", "short.toml", "run.csv", "--drawn", f"Case = {case.upper()}").stdout
    assert printed == f"Score {result.score:g}\n"
    assert score(short, "run.csv", drawn={"case": {"black": "white", "white": "black"}[case]}) == 400 - result.score


@pytest.mark.parametrize(
    ("drawn", "message"),
    [
        ({"case": "red"}, "unknown case 'red'"),
        ({"bell": 12}, "the drawn bell: its time in seconds must be a number from 1 to 1.4"),
        ({"bell": "soon"}, "must be a number"),
        ({"spot.x": 30}, "in metres"),
        ({"bel": 1}, "did you mean 'bell'"),
    ],
)
def test_a_wrong_drawn_value_is_refused(drawn, message):
    with pytest.raises(InputError, match=message):
        score(chancy(), paths(chancy(), 1)[0], drawn=drawn)


@pytest.mark.parametrize("name", BUILTIN_MISSIONS)
def test_a_mission_survives_being_written(name):
    original = load_mission(name)
    Path("copy.toml").write_text(mission_toml(original, original))
    assert load_mission("copy.toml").canonical() == original.canonical() | {"description": original.description}


def test_a_mission_that_needs_no_new_key_is_written_without_any():
    text = mission_toml(load_mission("foraging"), load_mission("foraging"))
    assert not [
        key for key in ("radio_range", "camera", "events", "cases", "score", "exponent", "values") if key in text
    ]


def test_a_designs_folder_gives_back_its_mission():
    result = design(chancy(), budget=40, simulator="builtin", out="folder")
    assert swarmsmith("export", "folder", "--target", "argos", "--out", "exported").returncode == 0
    assert "State 0" in str(result)


RED = {"sides": "all", "color": "red"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"events": {"e": {}}}, "events.e: give either time or enters"),
        ({"events": {"e": {"time": 400}}}, "events.e.time: it is after the run's end"),
        ({"events": {"e": {"time": (2, 1)}}}, "a range is"),
        ({"events": {"e": {"time": 0.25}}}, "whole number of 0.1 s"),
        ({"events": {"e": {"enters": "dis"}}}, "events.e.enters: unknown region 'dis'; did you mean 'disc'"),
        ({"events": {"case": {"time": 1}}}, "events.case: this name is taken"),
        ({"events": {"=cmd": {"time": 1}}}, "must start with a letter"),
        ({"cases": {"c": {"colors": {"disc": "red"}}}}, "cases.c.colors.disc: a floor is black, gray or white"),
        ({"cases": {"c": {"colors": {"wall": "red"}}}}, "unknown region or wall light 'wall'"),
        ({"cases": {"c": {"colours": {}}}}, "did you mean 'colors'"),
        ({"cases": {"c": {"ring": {"radius": 0.05}}}}, "do not fit.* larger cases.c.ring"),
        ({"swarm": {"ring": {"radius": (35, 120)}}}, "do not fit"),
        ({"swarm": {"radio_range": 70}}, "swarm.radio_range"),
        ({"objective": {"kind": "time", "event": "e"}}, "unknown event 'e'"),
        ({"events": {"e": {"time": 3}}, "objective": {"kind": "coverage", "after": "e"}}, "no tick is after 'e'"),
        ({"objective": {"kind": "covered", "radius": 1, "inside": "disc", "outside": "disc"}}, "both inside and"),
        ({"objective": {"kind": "coverage", "case": "c"}}, "unknown case 'c'"),
        ({"objective": {"kind": "covered", "radius": 25}}, "radius: it is more than the arena is wide"),
        ({"objective": {"kind": "distance", "cap": 1, "over": "radius"}}, "needs a single disc"),
        ({"objective": {"kind": "crossings", "start": (-25, 10), "end": (25, 10)}}, "no robot can reach its line"),
        ({"objective": {"kind": "motion", "robots": "still", "threshold": 0.5}}, "threshold"),
        ({"objective": {"kind": "foraging", "sources": "disc", "nests": "zone", "values": {"x": 2}}}, "values has 'x'"),
        ({"regions": {"disc": DISC | {"center_in": "disc"}}}, "center_in: it needs a region that stays in place"),
        ({"regions": {"zone": ZONE, "d": DISC | {"center_in": "zone", "center": (1, 0)}}}, "either center or"),
        ({"wall_lights": {"w": {"sides": 1}}}, "never lit"),
        ({"wall_lights": {"w": RED | {"sides": 4}}}, "numbered from 0 to 3"),
        ({"wall_lights": {"w": RED | {"sides": []}}}, "at least one side"),
        ({"wall_lights": {"disc": RED}}, "a region has this name too"),
        ({"wall_lights": {"w": {"start": (0, 0), "end": (0.5, 0), "color": "red"}}}, "must lie on the face of a wall"),
        ({"wall_lights": {"w": RED}, "cases": {"c": {"colors": {"w": "black"}}}}, "a wall light is dark, red"),
    ],
)
def test_mistakes_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        room(**{"duration": 3, "regions": {"disc": DISC, "zone": ZONE}} | keys)


@pytest.mark.parametrize("keys", [{"events": {"e": {"time": 1}}}, {"swarm": {"radio_range": 1}}])
def test_a_kheperas_mission_refuses_what_it_would_ignore(keys):
    with pytest.raises(InputError, match="is for an e-puck's mission"):
        load_mission("exploration").model_copy(update=keys)
