"""The camera, the LEDs, messages and the radio's range, against hand calculations, in both simulators."""

import numpy as np
import pytest

from support import Sensed, changed, reporter, room, trajectory_from
from swarmsmith import parse_machine, trace

YELLOW = "blob_count[yellow]"
BEHIND = 0.036  # where a robot's lit LED is


def last_report(simulator, poses, expression, led=0, **keys):
    """The first robot's."""
    return trajectory_from(simulator, room(duration=0.3, **keys), poses, reporter(expression, led)).messages[-1, 0]


def red_led(y):
    """On the wall at x = 1."""
    return {"led": {"start": (1, y - 0.05), "end": (1, y + 0.05), "color": "red"}}


@pytest.mark.parametrize(
    ("camera", "led", "is_seen"),
    [
        ("square", (0.333, 0), True),
        ("square", (0.338, 0), False),
        ("square", (0.33, -0.33), True),
        ("round", (0.328, 0), True),
        ("round", (0.333, 0), False),
        ("round", (0.24, 0.24), False),
        ("square", (0.058, 0), False),
        ("square", (0.062, 0), True),
    ],
)
def test_the_cameras_view_is_fixed_to_the_arena(simulator, camera, led, is_seen):
    poses = [(0, 0, 40), (led[0] + BEHIND, led[1], 0)]
    assert last_report(simulator, poses, YELLOW, led=4, swarm={"camera": camera}) == is_seen


def test_only_the_rear_led_is_lit_and_robots_do_not_hide_it(simulator):
    poses = [(0, 0, 0), (0.31, 0, 180), (0.15, 0, 0), (0.36, 0.1, 0)]
    assert last_report(simulator, poses, YELLOW, led=4) == 2


def test_blobs_are_weighted_by_their_distance_in_centimetres(simulator):
    poses = [(0, 0, 90), (0.09 + BEHIND, 0, 0), (BEHIND, 0.19, 0)]
    ahead, left = (last_report(simulator, poses, f"1000 * blobs[cyan].{axis} + 150.5", led=6) for axis in "xy")
    assert (ahead, left) == (150 + 1000 / 20, 150 - 1000 / 10)


def test_every_colour_is_seen_as_itself(simulator):
    seen = " + ".join(f"{colour} * blob_count[{colour}]" for colour in range(1, 7))
    path = trajectory_from(simulator, room(duration=0.9), [(0, 0, 0), (0.2, 0, 0)], reporter(seen, "ticks_in_state"))
    assert path.leds[:, 1].tolist() == [0, 0, 1, 2, 3, 4, 5, 6, 0, 0]
    assert path.messages[:, 0].tolist() == [0, 0, 0, 1, 2, 3, 4, 5, 6, 0]


@pytest.mark.parametrize(("height", "x", "is_seen"), [(0.07, 0.2, True), (0.1, 0.1, True), (0.1, 0.2, False)])
def test_a_wall_hides_an_led_only_where_the_line_is_below_its_top(simulator, height, x, is_seen):
    wall = {"start": (x, -0.5), "end": (x, 0.5), "height": height}
    assert last_report(simulator, [(0, 0, 0), (0.3 + BEHIND, 0, 0)], YELLOW, led=4, walls=wall) == is_seen


@pytest.mark.parametrize(("bystander", "is_seen"), [((0.85, 0), True), ((0.964, 0.034), False)])
def test_a_robot_hides_a_walls_led_only_if_the_line_enters_its_side(simulator, bystander, is_seen):
    """The line is below a robot's top for its last 16 %, which is 0.049 here."""
    poses = [(0.7, 0, 0), (*bystander, 0)]
    assert last_report(simulator, poses, "blob_count[red]", wall_lights=red_led(0)) == is_seen


def test_nor_if_it_enters_through_its_top():
    """As in ARGoS beta48. In beta59, a body's top blocks it too."""
    assert last_report("builtin", [(0.7, 0, 0), (0.964, 0, 0)], "blob_count[red]", wall_lights=red_led(0))


def test_a_wall_light_is_seen_from_the_tick_after_its_event(simulator):
    events = {"on": {"time": 0.2, "colors": {"w": "blue"}}, "off": {"time": 0.4, "colors": {"w": "dark"}}}
    place = room(duration=0.6, wall_lights={"w": {"sides": 1}}, events=events)
    path = trajectory_from(simulator, place, [(0, 0.8, 0)], reporter("blob_count[blue]"))
    assert path.messages[:, 0].tolist() == [0, 0, 0, 6, 6, 0, 0]


def test_one_block_is_lit_in_each_run(simulator):
    place = room(swarm={"robots": 80}, wall_lights={"w": {"sides": "all", "one_block": True, "color": "red"}})
    blocks = place.wall_lights["w"].blocks(place)
    for run in trace(place, reporter("blob_count[red]"), runs=4, simulator=simulator):
        in_view = (abs(run.positions[1, :, None] - blocks[run.world.blocks["w"]]) < 0.3352).all(-1).sum(-1)
        assert (run.messages[1] <= in_view).all()
        assert run.messages[1].sum() >= 0.6 * in_view.sum() > 0


def test_a_low_lamp_is_no_blob(simulator):
    assert last_report(simulator, [(0, 0, 0)], YELLOW, lights={"position": (0.2, 0, 0.1), "intensity": 1}) == 0


@pytest.mark.parametrize("reach", [0.1, 0.5, 3])
def test_the_radios_range_is_the_missions(simulator, reach):
    place = room(arena={"sides": 4, "apothem": 3.5}, swarm={"radio_range": reach})
    poses = [(0, 0, 0), (0.6 * (reach - 0.002), 0.8 * (reach - 0.002), 0), (-reach - 0.002, 0, 0)]
    assert Sensed(simulator, place, poses).heard.tolist() == [1, 1, 0]


def test_a_message_travels_one_robot_per_tick(simulator):
    """More robots than are sensed at a time, so that a message cannot hurry along within a tick."""
    start = {"home": {"shape": "disc", "center": (-2.4, 0), "radius": 0.1, "color": "white"}}
    place = room(duration=3, arena={"sides": 4, "apothem": 2.5}, regions=start, swarm={"radio_range": 0.3})
    poses = [(-2.4 + 0.2 * k, 0, 0) for k in range(24)]
    path = trajectory_from(simulator, place, poses, reporter("200 if on_white else highest_message"))
    assert (path.messages == 200).argmax(axis=0).tolist() == list(range(4, 28))


def test_one_neighbour_yields_a_fifth_of_eleven_packets(simulator):
    place = changed(room(duration=200), noise={"simulation": {"packet_loss": 0.8}})
    path = trajectory_from(simulator, place, [(0, 0, 0), (0.3, 0, 0)], reporter("128 + message_count[7]"))
    assert np.mean(path.messages[20:] - 128) == pytest.approx(2.2, abs=0.2)


def test_a_new_states_signal_is_perceived_two_ticks_after_the_transition(simulator):
    machine = parse_machine(
        "tuttifrutti 0: stop(cle=0), fixed-probability(p=1) -> 1; 1: stop(cle=5), color(l=5, p=1) -> 2; 2: stop(cle=0)"
    )
    path = trajectory_from(simulator, room(duration=0.5), [(0, 0, 0), (0.2, 0, 0)], machine)
    assert path.states[:, 0].tolist() == [0, 0, 1, 1, 2, 2]
    assert path.leds[:, 0].tolist() == [0, 0, 0, 5, 5, 0]


def test_in_a_large_swarm_every_blob_in_view_is_counted():
    place = room(duration=2, arena={"sides": 4, "apothem": 3}, swarm={"robots": 300})
    (run,) = trace(place, reporter(YELLOW, led=4, wheels=(0.1, 0.12)), simulator="builtin")
    places, headings = run.positions[-1], run.headings[-1]
    offsets = places - BEHIND * np.column_stack([np.cos(headings), np.sin(headings)]) - places[:, None]

    def count(margin):
        return ((abs(offsets).max(-1) < 0.3352 + margin) & (0.06 - margin < np.hypot(*offsets.T).T)).sum(-1)

    assert (count(-2e-4) <= run.messages[-1]).all()
    assert (run.messages[-1] <= count(2e-4)).all()
