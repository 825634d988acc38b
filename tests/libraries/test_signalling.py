"""The rules of Gianduja's and TuttiFrutti's modules, their strings, and the keys of a library file that they need."""

from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import CHOCOLATE, changed, library_with
from swarmsmith import (
    InputError,
    Space,
    _core,
    design,
    export,
    load_design,
    load_library,
    parse_machine,
    read_machines,
    simplify,
)

TOP = 0.12
AHEAD, LEFT, RIGHT = (TOP, TOP), (0, TOP), (TOP, 0)
LED, MESSAGE = 3, 4


def run(text, ticks=1, library=None, proximity=(), light=(), **arrivals):
    """A row per tick: both wheels, the next state, the LED and the message."""
    rows = np.zeros((ticks, 22), np.float32)
    rows[:, : len(proximity)], rows[:, 8 : 8 + len(light)], rows[:, 16:19] = proximity, light, 0.5
    return _core.run_controller(parse_machine(text, library).bundle(), rows, 1, **arrivals)


def steering(x, y):
    inner = TOP * x / np.hypot(x, y)
    return pytest.approx((inner, TOP) if y > 0 else (TOP, inner), abs=1e-5)


def wheels(*arguments, **options):
    return tuple(run(*arguments, **options)[-1, :2])


def test_flagged_packets_are_counted_for_eleven_ticks():
    machine = "gianduja 0: stop(brd=0), {}(p={}, w=1000) -> 1; 1: stop(brd=0)"
    # Three packets from one sender in different ticks, and one without the flag.
    packets = {0: [(85, 0.2, 0)], 4: [(85, 0.2, 0), (0, 0, 0.2)], 10: [(85, 0.2, 0)]}
    assert run(machine.format("message-count", 1), 5, packets={3: packets[4] * 2})[:, 2].tolist() == [0, 0, 0, 1, 1]
    counter = {"count": {"wheels": [0, 0], "outputs": {"message": "message_count[0]"}}}
    counts = run("mine 0: count", 23, library_with(behaviours=counter), packets=packets)[:, MESSAGE]
    assert counts.tolist() == [1] * 4 + [2] * 6 + [3] + [2] * 4 + [1] * 6 + [0] * 2
    assert run(machine.format("inverted-message-count", 1), 3)[:, 2].tolist() == [0, 1, 1]


def test_touching_robots_pull_neither_way_but_their_message_counts():
    touching, apart = {0: [(85, 0, 0.069)]}, {0: [(85, 0, 0.071)]}
    for state in ("attraction(att=5, brd=0)", "attraction-to-message(att=5)"):
        assert wheels(f"gianduja 0: {state}", packets=touching) == pytest.approx(AHEAD)
        assert wheels(f"gianduja 0: {state}", packets=apart) == pytest.approx(LEFT, abs=1e-6)
    listener = "gianduja 0: stop(brd=0), message-count(p=1, w=1000) -> 1; 1: stop(brd=0)"
    assert run(listener, 2, packets={0: touching[0] * 2})[-1, 2] == 1


@pytest.mark.parametrize(
    ("state", "gain", "avoidance", "pull"),
    [
        ("attraction(att=3.9, brd=0)", 3, 6, (1 / 4, 1 / 9)),
        ("repulsion(rep=3.9, brd=0)", -3, 5, (1 / 4, 1 / 9)),  # not squared
        ("attraction-to-message(att=3.9)", 3, 6, (0, 1 / 9)),
        ("repulsion-from-message(rep=3.9)", -3, 6, (0, 1 / 9)),
    ],
)
def test_giandujas_steering(state, gain, avoidance, pull):
    packets, on_the_left = {0: [(0, 0.1, 0), (85, 0, 0.15)]}, (0, 0, 0.1)
    expected = steering(gain * pull[0], gain * pull[1] - avoidance * 0.1)
    assert wheels(f"gianduja 0: {state}", proximity=on_the_left, packets=packets) == expected


def test_giandujas_light_is_as_long_as_the_last_sensors_reading():
    towards = "gianduja 0: phototaxis(brd=0)"
    assert wheels(towards, light=(0, 0, 0.9, 0.9, 0, 0, 0, 0)) == pytest.approx(AHEAD)
    # Below Chocolate's threshold of 0.2, and against an obstacle on the left.
    x, y = 0.15 * np.cos(np.radians(343)), 0.15 * np.sin(np.radians(343))
    assert wheels(towards, light=(0,) * 7 + (0.15,), proximity=(0, 0, 0.02)) == steering(x, y - 0.1)


def test_only_the_first_six_behaviours_send():
    sent = [
        run(f"gianduja 0: {state}")[0, MESSAGE]
        for state in ("stop(brd=85)", "stop(brd=0)", "repulsion-from-message(rep=1)")
    ]
    assert sent == [85, 0, 0]


def test_a_search_writes_the_85_that_automode_listens_for_and_a_given_one_is_heard_too():
    rng = Random(0)
    assert {Space(library="gianduja").random_state(rng).values.get("brd", 0) for _ in range(50)} == {0, 85}
    assert parse_machine("--nstates 1 --s0 1 --brd0 1", "gianduja").automode_string().endswith("--brd0 1")
    assert wheels("gianduja 0: attraction-to-message(att=5)", packets={0: [(1, 0, 0.1)]}) == pytest.approx(
        LEFT, abs=1e-6
    )
    with pytest.raises(InputError, match="like those of gianduja, but --brd0 must be one of 0, 1, 85, not 10"):
        parse_machine("--nstates 1 --s0 1 --brd0 10")


@pytest.mark.parametrize(("library", "text"), [("gianduja", "--brd0 0"), ("tuttifrutti", "--cle0 0")])
def test_annealing_starts_from_a_robot_that_stands_and_signals_nothing(library, text):
    assert str(Space(library=library).simplest(Random(0))) == f"--nstates 1 --s0 1 {text}"


def test_a_module_that_is_not_searched_can_be_simplified():
    machine = "tuttifrutti 0: phototaxis, color(p=1, l=1) -> 1; 1: stop(cle=4)"
    simpler = simplify(changed("aac", duration=10), machine, runs=8, simulator="builtin").controller
    assert simpler == parse_machine("tuttifrutti 0: phototaxis")


def test_a_string_that_may_be_from_2017_needs_its_library_named():
    with pytest.raises(InputError, match=r"--brd0 1 is how Gianduja's controllers of 2017.* --library gianduja"):
        read_machines("--nstates 1 --s0 1 --brd0 1")


@pytest.mark.parametrize(("name", "sign", "avoidance"), [("go-to-color", 1, 6), ("avoid-color", -1, 5)])
def test_vel_weighs_a_unit_vector_against_obstacles(name, sign, avoidance):
    state, blobs = f"tuttifrutti 0: {name}(vel=0.5, cle=0, clr=2)", {0: [(2, 0.09, 0), (2, 0, 0.19), (1, 0, -0.1)]}
    x, y = sign * 0.5 * np.array([1 / 10, 1 / 20]) / np.hypot(1 / 10, 1 / 20)
    assert wheels(state, blobs=blobs, proximity=(0, 0, 0.1)) == steering(x, y - avoidance * 0.1)
    assert wheels(state, proximity=(0, 0, 0.1)) == steering(0.5, -avoidance * 0.1)  # ahead, where it sees none


def test_a_short_vector_is_still_followed():
    state = "tuttifrutti 0: go-to-color(vel=0.01, cle=0, clr=2)"
    assert wheels(state, blobs={0: [(2, 0, -0.3)]}) == pytest.approx(RIGHT, abs=1e-6)


@pytest.mark.parametrize(("distance", "is_seen"), [(0.059, False), (0.061, True)])
def test_blobs_within_six_centimetres_are_ignored(distance, is_seen):
    blobs = {tick: [(3, 0, distance)] for tick in range(2)}
    follower = "tuttifrutti 0: go-to-color(cle=0, clr=3), color(l=3, p=1) -> 1; 1: stop(cle=0)"
    left, _, state, _, _ = run(follower, 2, blobs=blobs)[-1]
    assert (left < TOP / 2, state == 1) == (is_seen, is_seen)


def test_phototaxis_leaves_the_led_as_it_was():
    machine = "tuttifrutti 0: stop(cle=6), {0} -> 1; 1: phototaxis, {0} -> 2; 2: stop(cle=0)"
    assert run(machine.format("fixed-probability(p=1)"), 5)[:, LED].tolist() == [6, 6, 6, 6, 0]


def test_a_search_keeps_to_the_published_grammar():
    space, rng = Space(library="tuttifrutti"), Random(1)
    states = [state for _ in range(200) for state in space.random_machine(rng).states]
    assert {state.module.id for state in states} == {0, 1, 4, 5, 8, 9}
    assert {state.values["cle"] for state in states} == {0, 4, 5, 6}
    assert {state.values.get("vel", 1) for state in states} == {1}
    assert "phototaxis" in Space(behaviours="stop phototaxis", library="tuttifrutti").behaviours


@given(st.sampled_from(["chocolate", "tuttifrutti", "gianduja"]), st.integers(0, 10**6))
def test_a_machines_text_tells_its_library(name, seed):
    library = load_library(name)
    machine = Space(behaviours=list(library.behaviours), library=library).random_machine(Random(seed))
    assert parse_machine(str(machine)) == machine == parse_machine(machine.readable())
    assert parse_machine(machine.automode_string(), library) == machine
    # An exported experiment reads another string without Python.
    rows, other = np.random.default_rng(seed).random((5, 22)), Space(library=library).random_machine(Random(0))
    reread = _core.run_controller(other.bundle(), rows, 1, machine.automode_string())
    assert (reread == _core.run_controller(machine.bundle(), rows, 1)).all()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("--nstates 1 --s0 8 --vel0 1.0 --cle0 4", "--clr0 is missing"),
        ("--nstates 1 --s0 1 --cle0 4 --brd0 0", "unknown flag --brd0"),
        ("--nstates 1 --s0 2 --cle0 4 --clr0 1 --fov0 1 --phe0 0", "unknown flag --fov0, --phe0"),
        ("--nstates 1 --s0 6 --att0 4 --mes0 10", "unknown flag --mes0"),
    ],
)
def test_other_flavours_are_refused_by_name(text, named):
    with pytest.raises(InputError, match=named):
        parse_machine(text)


def test_a_library_that_is_named_is_not_exchanged_for_another():
    with pytest.raises(InputError, match="unknown flag --cle0"):
        parse_machine("--nstates 1 --s0 1 --cle0 4", CHOCOLATE)


def test_colours_are_named_in_words():
    machine = parse_machine("--nstates 1 --s0 8 --vel0 1.0 --cle0 6 --clr0 2")
    assert machine.describe() == "State 0 (start): go towards green, with its LED cyan"
    assert machine.labels() == ["0: go-to-color (vel = 1, cle = cyan, clr = green)"]


@pytest.mark.parametrize(
    ("value", "led", "message"), [("6.9", 6, 6), ("7", 0, 7), ("256", 0, 0), ("-1", 0, 0), ("sqrt(-time - 1)", 0, 0)]
)
def test_an_output_out_of_range_is_dark_or_silent(value, led, message):
    library = library_with(behaviours={"show": {"wheels": [0, 0], "outputs": {"led": value, "message": value}}})
    assert run("mine 0: show", library=library)[0, LED:].tolist() == [led, message]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"probability": "blob_count[dark]"}, "a number from 1 to 6"),
        ({"probability": "blob_count[k]", "parameters": {"k": {"choice": [1, 7]}}}, "a parameter with a choice"),
        ({"probability": "blob_count[k]", "parameters": {"k": {"integer": [1, 6]}}}, "a parameter with a choice"),
        ({"probability": "k", "parameters": {"k": {"choice": [0, 1], "searched_values": [2]}}}, "must be one of 0, 1"),
        (
            {"probability": "k", "parameters": {"k": {"real": [0, 1], "valid": [0, 2], "searched_values": [1]}}},
            "leave valid out",
        ),
    ],
)
def test_mistakes_in_a_file_are_named(entry, message):
    with pytest.raises(InputError, match=message):
        library_with(conditions={"mine": entry})


@pytest.mark.parametrize(
    ("target", "controller", "message"),
    [
        ("pi-puck", "tuttifrutti 0: go-to-color(cle=0, clr=1)", "no omnidirectional camera.* go-to-color"),
        ("pi-puck", "tuttifrutti 0: stop(cle=4)", "shows no colours"),
        ("overo", "tuttifrutti 0: stop(cle=4)", "lacks stop of the library tuttifrutti"),
        ("overo", "gianduja 0: attraction-to-message(att=2)", "lacks attraction-to-message"),
    ],
)
def test_export_refuses_what_a_robot_cannot_do(target, controller, message):
    with pytest.raises(InputError, match=message):
        export(controller, target, "out")


def test_a_users_library_keeps_a_name_that_was_shipped_later():
    own = library_with("gianduja", behaviours={"stop": {"wheels": [0.1, 0.1]}})
    result = design(changed("aac", duration=1), library=own, budget=40, simulator="builtin", out="folder")
    assert read_machines("folder") == [result.controller] == [load_design("folder").controller]
    assert result.controller.library == own != load_library("gianduja")
    Path("copy.toml").write_text(load_library("gianduja").text.replace("- 6 *", "- 7 *"))
    with pytest.raises(InputError, match="is taken by a shipped library"):
        load_library("copy.toml")
