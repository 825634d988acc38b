"""The oddities of the published missions, which a comparison of scores alone could miss."""

import numpy as np
import pytest

from support import STOP, changed, tracked
from swarmsmith import evaluate, load_mission, score, trace


def alone(name, *tracks):
    mission = changed(name, duration=(len(tracks[0]) - 1) / 10, swarm={"robots": len(tracks)})
    return score(mission, tracked(*tracks))


def test_cfa_takes_the_mean_over_points_that_are_uniform_in_radius():
    assert alone("cfa", [(0, 0)] * 2) == pytest.approx(100 * (2.5 - 1.2 / 2), abs=0.01)
    assert alone("cfa", [(0.5, 0.5)] * 2) == 0  # on black


def test_spc_counts_only_robots_on_the_square_and_near_the_rim():
    assert alone("spc", [(0.6, 0.25)] * 2, [(0.6, 0.35)] * 2) == pytest.approx(0.85 / 0.08 + 0.6 / 0.06)
    # A square's mean distance from its centre is 0.3826 of its side, and a circle's mean chord 4 / pi of its radius.
    expected = 0.6 * 0.3826 / 0.08 + 0.3 * 4 / np.pi / 0.06
    assert alone("spc", [(-0.6, 0)] * 2, [(0.6, 0.3)] * 2) == pytest.approx(expected, abs=0.01)


def test_lcn_counts_the_most_numerous_group_rather_than_the_widest():
    huddle, pair = [(0, 0), (0.001, 0), (0, 0.001)], [(0.6, 0), (0.6, 0.34)]
    assert alone("lcn", *([place] * 2 for place in pair + huddle)) == pytest.approx(np.pi * 0.25**2, abs=0.006)


def test_the_gates_score_is_never_negative():
    down, up = [(0, 0.005), (0, -0.005)], [(0.1, -0.005), (0.1, 0.005)]
    assert (alone("gate", down), alone("gate", up), alone("gate", down, up)) == (1, 0, 0)


def test_in_giandujas_stop_driving_along_an_axis_is_neither_still_nor_moving():
    def penalty(step, start):
        return 48_000 - alone("gianduja-stop", start + np.arange(6)[:, None] * step)

    # Before the disc is found, each tick costs 1 per robot, and from the second tick on 1 more per still robot.
    assert [penalty(step, (0, 0)) for step in [(0, 0), (0.012, 0), (0.008, 0.008)]] == [9, 5, 5]
    assert [penalty(step, (0.6, 0.8)) for step in [(0, 0), (0.012, 0), (0.008, 0.008)]] == [1, 1, 5]


def test_robots_that_never_move_score_what_they_do_in_the_reference_stack(simulator):
    assert evaluate("gianduja-stop", STOP, runs=1, simulator=simulator).score[0] == 20


def test_tuttifruttis_stop_lights_any_block_at_any_tick_from_400_to_600():
    runs = list(
        trace(changed("tuttifrutti-stop", duration=61, swarm={"robots": 1}), STOP, runs=400, simulator="builtin")
    )
    assert {run.world.blocks["block"] for run in runs} == set(range(24))
    times = [run.world.events["signal"] for run in runs]
    assert 40 <= min(times) < 41 < 59 < max(times) <= 60
    assert score(changed("tuttifrutti-stop", duration=61, swarm={"robots": 1}), runs[0]) == 10 * times[0]


def test_wall_leds_are_where_the_arena_plugins_blocks_have_them():
    mission = load_mission("tuttifrutti-foraging")
    assert mission.wall_lights["good-wall"].blocks(mission) == [[(0.7425, 0.0625 + 0.125 * k) for k in range(6)]]
    mission = load_mission("tuttifrutti-stop")
    first = mission.wall_lights["block"].blocks(mission)[0]
    assert np.ravel(first) == pytest.approx([0.89783, -0.3125, 0.89783, -0.1875], abs=1e-5)


def test_the_green_walls_are_those_of_the_zone_that_scores():
    """A later version of the arena plugin numbers the sides one place earlier."""
    mission = load_mission("tuttifrutti-aggregation")
    colors = mission.events["lights-on"].colors
    for name, light in mission.wall_lights.items():
        (leds,) = light.blocks(mission)
        assert mission.regions[{"green": "north", "red": "south"}[colors[name]]].contains(leds).all()
    assert not mission.regions["away"].contains([(0, 0.466), (0, 0.9)]).any()
