"""Crossings, distances, covered areas, motion, values and shaping, against hand calculations, numpy and shapely."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from support import EXPLORE, room, tracked
from swarmsmith import InputError, evaluate, score, trace

DISC = {"shape": "disc", "radius": 0.6}
WEST, EAST = ({"shape": "rectangle", "center": (x, 0), "size": (0.4, 2)} for x in (-0.8, 0.8))
places = st.lists(st.tuples(*[st.integers(-90, 90).map(lambda cm: cm / 100 + 0.0013)] * 2), min_size=1, max_size=8)


def scored(objective, *tracks, **keys):
    mission = room(objective=objective, duration=(len(tracks[0]) - 1) / 10, swarm={"robots": len(tracks)}, **keys)
    return score(mission, tracked(*tracks))


def standing(objective, robots, **keys):
    return scored(objective, *([place, place] for place in robots), **keys)


@pytest.mark.parametrize(
    ("track", "crossings"),
    [
        ([(0, 0.1), (0, -0.1)], 1),
        ([(0, -0.1), (0, 0.1)], -1),
        ([(0, 0.1), (0, -0.1), (0.5, -0.1), (0.5, 0.1), (0, 0.1), (0, -0.1)], 2),
        ([(0, 0.1), (0, 0), (0, 0.1)], 0),
        ([(0, 0.1), (0, 0), (0, 0), (0, -0.1)], 1),
        ([(0.5, 0.3), (0.1, -0.1)], 1),  # at x = 0.2
        ([(0.5, 0.1), (0.1, -0.3)], 0),  # at x = 0.4
    ],
)
def test_crossings_from_left_to_right_count_upwards(track, crossings):
    assert scored({"kind": "crossings", "start": (-0.25, 0), "end": (0.25, 0)}, track) == crossings


@pytest.mark.parametrize(("over", "mean"), [("area", 0.4), ("rim", 0.6), ("radius", 0.3)])
def test_the_mean_distance_to_a_robot_at_a_discs_centre(over, mean):
    term = {"kind": "distance", "regions": "disc", "cap": 2, "over": over}
    assert standing(term, [(0, 0)], regions={"disc": DISC}) == pytest.approx(mean, abs=0.001)


def test_the_mean_distance_from_a_squares_rim():
    term = {"kind": "distance", "cap": 2, "over": "rim"}
    assert standing(term, [(0, 0)]) == pytest.approx((math.sqrt(2) + math.asinh(1)) / 2, abs=0.001)


def test_a_distance_is_capped_and_needs_a_robot_that_counts():
    term = {"kind": "distance", "regions": "disc", "cap": 0.3}
    # A quarter of the disc is within 0.3, at a mean of 0.2.
    assert standing(term, [(0, 0)], regions={"disc": DISC}) == pytest.approx(0.2 / 4 + 0.3 * 3 / 4, abs=0.001)
    assert standing(term | {"outside": "disc"}, [(0, 0)], regions={"disc": DISC}) == pytest.approx(0.3)
    assert standing(term | {"inside": "disc"}, [(0.61, 0)], regions={"disc": DISC}) == pytest.approx(0.3)


@settings(max_examples=25)
@given(places)
def test_distances_agree_with_a_fine_grid(robots):
    axis = np.arange(-0.995, 1, 0.01)
    grid = np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)
    counted = [(x, y) for x, y in robots if x < 0.6] or [(9, 9)]
    expected = np.minimum(cdist(grid, counted).min(axis=1), 0.7).mean()
    term = {"kind": "distance", "cap": 0.7, "outside": "east"}
    assert standing(term, robots, regions={"east": EAST}) == pytest.approx(expected, abs=0.001)


@settings(max_examples=25)
@given(places, st.sampled_from([None, 0.505]))
def test_covered_areas_agree_with_shapely(robots, link):
    _, groups = connected_components(cdist(robots, robots) < (link or 9))
    largest = np.array(robots)[groups == np.bincount(groups).argmax()]
    disc = shapely.Point(0, 0).buffer(0.6, 64)
    area = shapely.union_all(shapely.buffer(shapely.points(largest), 0.25, quad_segs=64)).intersection(disc).area
    term = {"kind": "covered", "regions": "disc", "radius": 0.25, "link": link}
    assert standing(term, robots, regions={"disc": DISC}) == pytest.approx(area, abs=0.005)
    assert standing(term | {"share": True}, robots, regions={"disc": DISC}) == pytest.approx(
        area / disc.area, abs=0.005
    )


def test_a_covered_area_can_be_summed_over_ticks():
    term = {"kind": "covered", "radius": 0.5, "when": "every-tick"}
    assert scored(term, [(0, 0), (0, 0), (1, 0), (1, 1)]) == pytest.approx(math.pi / 4 * (1 + 1 / 2 + 1 / 4), abs=0.03)


@pytest.mark.parametrize(
    ("rule", "step", "still", "moving"),
    [
        ("length", (0.003, 0.003), 1, 0),
        ("length", (0.004, 0.004), 0, 1),
        ("length", (0.012, 0), 0, 1),
        ("both-axes", (0.004, -0.004), 1, 0),
        ("both-axes", (0.006, -0.006), 0, 1),
        ("both-axes", (0.012, 0), 0, 0),
    ],
)
def test_still_and_moving_robots(rule, step, still, moving):
    term = {"kind": "motion", "threshold": 0.005, "rule": rule}
    assert [scored(term | {"robots": kind}, [(0, 0), step]) for kind in ("still", "moving")] == [still, moving]


def test_the_latest_source_replaces_the_item_that_is_carried():
    term = {"kind": "foraging", "sources": ["disc", "east"], "nests": "west", "values": {"east": -3}}
    middle, east, west, between = (0, 0), (0.9, 0), (-0.9, 0), (0, 0.9)
    regions = {"disc": DISC, "east": EAST, "west": WEST}
    assert scored(term, [between, middle, east, between, west, west], regions=regions) == -3
    assert scored(term, [between, east, middle, between, west, middle, west], regions=regions) == 2


def test_exponent_weight_offset_and_lower_bound_apply_in_that_order():
    term = {"kind": "presence", "regions": "disc", "exponent": 2, "weight": -2}
    robots, regions = [(0, 0), (0.2, 0), (0.4, 0)], {"disc": DISC}
    assert standing(term, robots, regions=regions, score={"offset": 20}) == 20 - 2 * 3**2
    assert standing(term, robots, regions=regions, score={"offset": 20, "lowest": 5}) == 5


def test_terms_count_up_to_an_event_or_after_it():
    keys = {"regions": {"disc": DISC, "east": EAST}, "events": {"bell": {"time": 0.2}, "found": {"enters": "east"}}}
    inside, seeker = [(0, 0)] * 8, [(0, 0.9)] * 5 + [(0.9, 0)] + [(0, 0.9)] * 2

    def of(**term):
        return scored({"kind": "presence", "regions": "disc"} | term, inside, seeker, **keys)

    assert (of(before="bell"), of(after="bell"), of(after="bell", before="found"), of(after="found")) == (2, 5, 3, 2)
    assert (of(regions="east", when="end"), of(regions="east", when="end", before="found")) == (0, 1)
    assert scored({"kind": "time", "event": "found"}, seeker, **keys) == 5
    assert scored({"kind": "time", "event": "found"}, inside, **keys) == 7
    nearest = {"kind": "distance", "regions": "east", "inside": "east", "cap": 9}
    assert scored(nearest | {"before": "found"}, seeker, **keys) < 1
    assert scored(nearest, seeker, **keys) == 9
    assert scored({"kind": "distance", "cap": 9, "after": "found"}, inside, **keys) == 9  # not 0, which would be best
    assert scored({"kind": "time", "event": "found", "per_robot": True}, inside, seeker, **keys) == 2 * 5


def test_a_generous_cap_costs_no_precision():
    term = {"kind": "distance", "regions": "disc", "cap": 200, "points": 100_000}
    assert standing(term, [(0, 0)], regions={"disc": DISC}) == pytest.approx(0.4, abs=1e-4)


def test_a_simulators_score_is_that_of_its_trajectory(simulator):
    objective = [
        {"kind": "crossings", "start": (0, -1), "end": (0, 1), "after": "bell"},
        {"kind": "distance", "cap": 1, "outside": "spot", "case": "one"},
        {"kind": "covered", "radius": 0.2, "link": 0.5, "when": "every-tick", "points": 50, "before": "bell"},
        {"kind": "motion", "robots": "still", "weight": 0.01},
        {"kind": "time", "event": "found"},
        {"kind": "foraging", "sources": ["spot", "east"], "nests": "disc", "values": {"east": 0.25}},
    ]
    mission = room(
        duration=10,
        regions={"disc": DISC, "east": EAST, "spot": {"shape": "disc", "radius": 0.1, "center_in": "east"}},
        events={"bell": {"time": (2, 8)}, "found": {"enters": "spot"}},
        cases={"one": {}, "two": {}},
        objective=objective,
    )
    scores = list(evaluate(mission, EXPLORE, runs=10, simulator=simulator).score)
    assert scores == [score(mission, path) for path in trace(mission, EXPLORE, runs=10, simulator=simulator)]
    assert len(set(scores)) == 10


@pytest.mark.parametrize(
    "region",
    [
        {"shape": "disc", "center": (0.2, 0.1), "radius": 0.5},
        {"shape": "rectangle", "center": (0.2, 0.1), "size": (1, 0.4), "angle": 30},
        {"shape": "polygon", "points": [(-0.9, -0.9), (0.9, -0.7), (0, -0.3), (0.3, 0.8)]},
    ],
)
def test_a_region_tests_an_array_of_points_as_the_simulator_does(region):
    mission = room(duration=5, regions={"it": region}, objective={"kind": "presence", "regions": "it"})
    own = mission.with_objective(lambda path: path.world.regions["it"].contains(path.positions[1:]).sum())
    scores = [list(evaluate(each, EXPLORE, runs=4, simulator="builtin").score) for each in (mission, own)]
    assert scores[0] == scores[1]
    assert mission.regions["it"].contains([(0, -0.5), (5, 5)]).tolist() == [region["shape"] == "polygon", False]
    with pytest.raises(InputError, match="last axis"):
        mission.regions["it"].contains([1, 2, 3])
