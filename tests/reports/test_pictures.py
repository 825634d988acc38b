import os
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from PIL import Image

import swarmsmith
from support import EXPLORE, GATHER, changed, library_with
from support import swarmsmith as run
from swarmsmith import InputError, Machine, Space, State, Transition, design, load_mission, parse_machine, show
from swarmsmith.architectures.machine.diagram import draw_machine
from swarmsmith.architectures.usage import Usage

SHORT = changed("aac", duration=10)


def svg_words(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def test_usage_counts_time_and_transitions(simulator):
    """Two ticks in each state in turn, and no floor is white in this mission."""
    machine = Machine(
        [
            State("stop", (), [Transition(2, "white-floor", (1,)), Transition(1, "fixed-probability", (1,))]),
            State("stop", (), [Transition(0, "fixed-probability", (1,))]),
            State("stop"),
        ]
    )
    shown = show(machine, mission=changed("aggregation", duration=1), runs=2, simulator=simulator, out="m.svg")
    assert shown.usages[0].shares == (0.6, 0.4, 0)
    assert shown.usages[0].firings == ((0, 3 * 40), (2 * 40,), ())
    assert "white floor, with probability 1 (this mission has no white floor)  [never taken]" in str(shown)
    assert all(words in svg_words(Path("m.svg").read_text()) for words in ("60% of the time", "never"))


@pytest.mark.parametrize(
    ("name", "start"), [("m.svg", b"<?xml"), ("m.PNG", b"\x89PNG"), ("m.pdf", b"%PDF"), ("m.dot", b"digraph")]
)
def test_diagrams_need_no_system_package(name, start):
    Path("one.fsm").write_text(GATHER)
    assert run("show", "one.fsm", "--out", name, env={"PATH": "", "HOME": os.environ.get("HOME", "")}).returncode == 0
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_our_dot():
    show(GATHER, out="m.dot")
    lines = subprocess.check_output(["dot", "-Tplain", "m.dot"], text=True).splitlines()
    edges = sorted(tuple(line.split()[1:3]) for line in lines if line.startswith("edge"))
    assert edges == [("s0", "s1"), ("s0", "s2"), ("s1", "s0"), ("s2", "s0"), ("start", "s0")]


@pytest.mark.parametrize("seed", range(4))
def test_no_label_overlaps_another_or_leaves_the_picture(seed):
    machine = Space(6, 5).random_machine(Random(seed))
    figure = draw_machine(machine, show(machine, mission=SHORT, runs=1, simulator="builtin").usages[0])
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.get_points())


def test_a_picture_is_not_written_over_a_file_or_in_an_unknown_format():
    Path("m.png").write_text("precious")
    with pytest.raises(InputError, match="--overwrite"):
        show(GATHER, out="m.png")
    with pytest.raises(InputError, match=r"\.svg"):
        show(GATHER, out="m.bmp")
    assert Path("m.png").read_text() == "precious"


def test_the_mission_command_lists_prints_and_draws():
    listed = [line.split()[0] for line in run("mission").stdout.splitlines()]
    assert len(listed) == 19 and {"aac", "exploration", "gate", "tuttifrutti-stop"} < set(listed)
    Path("mine.toml").write_text(run("mission", "shelter").stdout)
    assert load_mission("mine.toml") == load_mission("shelter")
    run("mission", "mine.toml", "--out", "map.svg")
    assert "shelter: 20 robots, 120 s" in svg_words(Path("map.svg").read_text())


def test_a_gif_moves_and_shows_the_states_colours(simulator):
    swarmsmith.replay(SHORT, EXPLORE, out="run.gif", simulator=simulator)
    with Image.open("run.gif") as gif:
        first = gif.convert("RGB")
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 90 and gif.convert("RGB").tobytes() != first.tobytes()
    blue = sum(count for count, (r, g, b) in first.getcolors() if r < 40 and b > 140)
    assert blue > 20 * 30


def test_things_display_themselves_in_a_notebook():
    assert "attraction (att = 5)" in svg_words(parse_machine(GATHER)._repr_svg_())
    assert "<b>$x^$" in svg_words(changed("aac", name="<b>$x^$")._repr_svg_())
    page = design(SHORT, budget=30, simulator="builtin")._repr_html_()
    assert "<svg" in page and "pseudo-reality" in page
    assert swarmsmith.replay(SHORT, GATHER, simulator="builtin")._repr_html_().startswith("<iframe")


def test_a_card_is_wide_enough_for_a_users_long_names():
    parameters = {f"a_long_name_{k}": {"real": [0, 1]} for k in range(5)}
    module = {"parameters": parameters}
    library = library_with(
        behaviours={"go": module | {"wheels": [0, 0]}}, conditions={"c": module | {"probability": 0}}
    )
    values = dict.fromkeys(parameters, 0.25)
    machine = Machine.starting_with("go", library, **values).with_state("stop").with_transition(0, 1, "c", **values)
    (axes,) = machine.draw(Usage((0.995, 0.005), ((0,), ()))).axes
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert max(box.x1 for box in boxes) < axes.bbox.x1
