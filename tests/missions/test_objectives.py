"""Objectives on paths that can be scored by hand, and objectives written in Python."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from support import DATA, EXPLORE, GATHER, changed, random_machines, room
from swarmsmith import InputError, RunFailed, design, evaluate, load_mission, score, trace

REGIONS = {
    "west": {"shape": "disc", "center": (-0.5, 0), "radius": 0.2},
    "east": {"shape": "rectangle", "center": (0.5, 0), "size": (0.4, 0.1), "angle": 90},
    "north": {"shape": "polygon", "points": [(-0.3, 0.9), (0, 0.5), (0.3, 0.9), (0, 0.7)]},
}
PLACES = {"W": (-0.5, 0.1), "E": (0.5, 0.15), "N": (0, 0.6), ".": (0, 0.8)}


def score_paths(objective, *paths, **keys):
    """A path has a letter for the start and for every tick."""
    rows = [(t / 10, robot, *PLACES[place]) for robot, path in enumerate(paths) for t, place in enumerate(path)]
    swarm, duration = {"robots": len(paths)}, (len(paths[0]) - 1) / 10
    mission = room(regions=REGIONS, objective=objective, swarm=swarm, duration=duration, **keys)
    return score(mission, pd.DataFrame(rows, columns=["time", "robot", "x", "y"]))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ({"kind": "presence", "regions": ["west"]}, 4),
        ({"kind": "presence", "regions": ["west", "east", "west"]}, 7),
        ({"kind": "presence", "regions": ["north"]}, 1),
        ({"kind": "presence", "regions": ["east"], "when": "end", "share": True}, 2 / 3),
        ({"kind": "fullest", "regions": ["west", "east"]}, 2 + 1 + 2),
        ({"kind": "fullest", "regions": ["west", "east"], "when": "end"}, 2),
        (
            [
                {"kind": "presence", "regions": ["west"], "weight": 0.5},
                {"kind": "fullest", "regions": "north", "weight": -3},
            ],
            -1,
        ),
    ],
)
def test_headcounts(term, expected):
    assert score_paths(term, "WWWW", "WWEE", "E.NE") == expected


@pytest.mark.parametrize(("path", "items"), [(".WN", 1), (".WWEN", 1), (".WNN.N", 1), (".NW.", 0), (".WNE.N", 2)])
def test_a_robot_carries_one_item_at_most(path, items):
    assert score_paths({"kind": "foraging", "sources": ["west", "east"], "nests": ["north"]}, path) == items


def test_coverage_counts_each_free_cell_once():
    term = {"kind": "coverage", "cell": 0.4}
    assert score_paths(term, ".WWE", ".WE.") == 3 / 25
    assert score_paths(term, ".WWE", obstacles=[{"shape": "disc", "center": (-0.8, -0.8), "radius": 0.1}]) == 2 / 24
    assert score_paths({**term, "regions": ["west"]}, ".WEN") == 1


@given(st.floats(-0.4, 0.4), st.floats(0.4, 1))
def test_polygons_contain_what_shapely_says(x, y):
    polygon = shapely.Polygon(REGIONS["north"]["points"])
    if polygon.exterior.distance(shapely.Point(x, y)) > 1e-6:
        PLACES["?"] = x, y
        assert score_paths({"kind": "presence", "regions": ["north"]}, "??") == polygon.contains(shapely.Point(x, y))


def on_black(trajectory):
    return np.sum(np.linalg.norm(trajectory.positions[1:] - (0, 0.6), axis=-1) <= 0.3)


def test_a_python_objective_sees_the_episode_that_is_scored(simulator):
    mission = changed("aac", duration=20)
    compiled, python = (
        evaluate(m, GATHER, runs=3, simulator=simulator).score for m in (mission, mission.with_objective(on_black))
    )
    assert python.equals(compiled) and python.all()


def test_memory_does_not_grow_with_the_number_of_trajectories():
    mission, peaks = load_mission("aac").with_objective(on_black), []
    for runs in (32, 640):
        tracemalloc.start()
        evaluate(mission, EXPLORE, runs=runs, simulator="builtin", jobs=2)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2.5 * peaks[0]


def test_a_python_objective_must_return_a_number():
    with pytest.raises(RunFailed, match=r"seed 4 .* returned nan"):
        evaluate(room().with_objective(lambda trajectory: np.nan), EXPLORE, seed=4, simulator="builtin")


def test_a_design_is_not_resumed_with_another_python_objective():
    def design_for(scorer):
        return design(room().with_objective(scorer), budget=20, simulator="builtin", out="out")

    def along(axis):
        weights = {"axes": [axis]}

        def project(positions):
            return positions[..., weights["axes"]]

        return lambda trajectory: project(trajectory.positions[-1]).mean()

    assert design_for(along(0)) == design_for(along(0))
    with pytest.raises(InputError, match="the objective or the simulator has changed"):
        design_for(along(1))


WEDGE = {"arena": {"outline": [(-1, 0), (1, -0.4), (1, 0.4)]}, "lights": [{"position": (-1.1, 0, 0.9), "intensity": 9}]}


@pytest.mark.parametrize(
    "mission",
    [
        load_mission("shelter"),
        *(load_mission(DATA / name) for name in ("horseshoe.toml", "pillars.toml", "crowd.toml")),
        room(duration=60, swarm={"robots": 60}, noise={"simulation": {"wheels": 0.5, "proximity": 1}}, **WEDGE),
    ],
    ids=lambda mission: mission.name,
)
def test_robots_never_pass_through_walls(mission):
    inside = mission.floor().buffer(-0.025)
    shapely.prepare(inside)
    for path in trace(mission, [GATHER, "--nstates 1 --s0 2", *random_machines(10)], runs=2, simulator="builtin"):
        assert shapely.contains_xy(inside, path.positions[..., 0], path.positions[..., 1]).all()
        assert np.linalg.norm(np.diff(path.positions, axis=0), axis=-1).max() < 0.05  # too short to jump one
