"""The second library, in every part of the product that takes a machine."""

import math
import pickle
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from support import ALONE, AVOID, MANUAL, ROOT, STOP, changed, swarmsmith
from swarmsmith import (
    InputError,
    Run,
    Space,
    design,
    evaluate,
    export,
    parse_machine,
    read_machines,
    replay,
    score,
    show,
    trace,
)
from swarmsmith.architectures.machine.operators import OPERATORS
from swarmsmith.architectures.machine.tidying import tidied
from swarmsmith.architectures.machine.variation import MUTATIONS
from swarmsmith.simulators.builtin import instruction_sets
from swarmsmith.simulators.exploration import MicroscopicExploration, SpatialExploration

SPACE = Space(library="khepera")
CLEAN = (ROOT / "experiments/manual.fsm").read_text()


def lone(seconds, **keys):
    """One robot that never fails, far from any wall."""
    layout = {"arena": {"sides": 4, "apothem": 10}, "obstacles": [], "points_of_interest": []}
    start = {"regions": {"start": {"shape": "disc", "radius": 0.1}}, "swarm": {"robots": 1, "start": "start"}}
    quiet = {"khepera": {"failure_rate": 0}, "noise": {"simulation": {"wheels": 0}}}
    return changed("exploration", duration=seconds, **(layout | start | quiet | keys))


@given(st.randoms(use_true_random=True))
def test_varied_machines_stay_in_their_space_and_read_back(rng):
    machine = SPACE.random_machine(rng)
    for operator in rng.choices([*OPERATORS, *MUTATIONS], k=10):
        machine = operator(machine, SPACE, rng) or machine
    SPACE.adopt(machine)
    assert parse_machine(str(machine)) == machine == pickle.loads(pickle.dumps(machine))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.upper().replace("-DONE", "_done"),
        CLEAN.replace(", ", " ,\t").replace("->", "→").replace("\n1", "  # roam\n# next\n  State 1"),
        CLEAN.replace("gain=3, range=0.12", "range = .12, gain = 3.0").replace("poi", "poi(p=1)"),
        f'"{MANUAL}"',
    ],
)
def test_a_file_as_people_write_it(text):
    Path("mine é.fsm").write_bytes(f"{text}\n{STOP}\n{AVOID}".encode())
    assert list(map(str, read_machines("mine é.fsm"))) == [MANUAL, STOP, AVOID]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.12", "0,12", "point for decimals"),
        ("0.12", "12", "range must be a number from 0.001 to 0.2"),
        ("gain=3, range", "range", "state 0: avoid needs gain"),
        ("report", "raport", "state 1: .*did you mean 'report'"),
        ("poi -> 1", "poi", "expected a transition"),
        ("poi -> 1", "poi -> 7", "no other state"),
        ("1: report", "3: report", "number the states from 0"),
        ("khepera", "", "name of their library before them: chocolate, gianduja, khepera"),
    ],
)
def test_a_mistake_in_a_file_is_named(old, new, message):
    Path("mine.fsm").write_text(CLEAN.replace(old, new))
    with pytest.raises(InputError, match=f"line [23]: .*{message}"):
        read_machines("mine.fsm")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: evaluate("aac", MANUAL, simulator="builtin"),
        lambda: evaluate("exploration", STOP, simulator="microscopic"),
        lambda: replay("exploration", STOP),
        lambda: show(MANUAL, mission="aac", simulator="builtin"),
        lambda: design("exploration", initial=STOP),
        lambda: export(MANUAL, "pi-puck", "out"),
        lambda: export(STOP, "argos", "out", mission="exploration"),
    ],
)
def test_the_wrong_robot_is_refused_by_name(attempt):
    with pytest.raises(InputError, match=r"for the (khepera, .* e-puck|e-puck, .* khepera)"):
        attempt()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: evaluate("exploration", MANUAL, simulator="argos"), "use builtin or microscopic"),
        (lambda: evaluate("aac", STOP, simulator="microscopic"), "cannot run the e-puck's"),
        (lambda: evaluate("exploration", MANUAL, simulator="microscopic", noise="pseudo-reality"), "no sensors"),
        (lambda: replay("exploration", MANUAL, simulator="microscopic"), "no positions"),
        (lambda: design("aac", "two-level", simulator="builtin", out="out"), "both models"),
        (lambda: design("exploration", "two-level", simulator="microscopic", out="out"), "both models"),
        (lambda: design("exploration", "two-level", budget=50, out="out"), "raise --budget"),
        (lambda: design("exploration", "two-level", time_limit=1, out="out"), "before its second step"),
        (lambda: design(lone(1).with_objective(len), "two-level", out="out"), "its own cost"),
        (lambda: design("exploration", finish_on="microscopic", out="out"), "their parameters"),
        (lambda: design("exploration", space=Space()), "library='khepera'"),
        (lambda: score("exploration", "tracks.csv"), "positions do not show"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_written(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
    assert not Path("out").exists()


@pytest.mark.parametrize("model", [SpatialExploration, MicroscopicExploration])
def test_a_cost_depends_on_neither_batch_nor_instruction_set(model):
    rng, mission = Random(0), changed("exploration", duration=20, khepera={"failure_rate": 0.1})
    runs = [Run(machine, 7) for machine in [parse_machine(MANUAL), *(SPACE.random_machine(rng) for _ in range(36))]]
    with model(mission, jobs=1) as engine:
        alone = [engine.score([run])[0] for run in runs]
    assert len(set(alone)) > 5
    for name in instruction_sets():
        with model(mission, jobs=2, instruction_set=name) as engine:
            assert engine.score(runs) == alone


@pytest.mark.parametrize(("level", "total"), [("builtin", 55.81022642421377), ("microscopic", 62.37504797444591)])
def test_the_numerics_are_those_of_this_model_version(level, total):
    runs = evaluate(
        "exploration", [MANUAL, *(SPACE.random_machine(Random(k)) for k in range(15))], runs=2, simulator=level
    )
    assert (runs.model_version[0], math.fsum(runs.score)) == (1, total)


def test_behaviours_move_as_they_say():
    (straight,) = trace(lone(8), "khepera 0: straight(speed=0.1)")
    assert np.linalg.norm(straight.positions[-1] - straight.positions[0]) == pytest.approx(0.8, abs=0.005)
    (spin,) = trace(lone(8), "khepera 0: spin(factor=0.5, interval=1)")
    assert np.median(np.abs(np.diff(np.unwrap(spin.headings[:, 0])))) / 0.032 == pytest.approx(
        0.12 / (0.1054 / 2), rel=1e-3
    )
    assert np.ptp(spin.positions, axis=0).max() < 1e-6
    (wander,) = trace(lone(32), "khepera 0: wander(speed=0.1)")
    turns = np.diff(np.unwrap(wander.headings[:, 0])) / 0.032
    assert 1.5 < np.abs(turns).max() <= 2.001
    assert (np.abs(np.diff(turns[15::31])) > 1e-2).sum() >= 28
    assert (np.abs(np.diff(turns)) > 1e-2).sum() <= 2 * 33  # a change of the wheels takes effect over two ticks


def test_transitions_are_tried_in_order_and_timers_count_from_entering():
    (path,) = trace(
        lone(8), "khepera 0: stop, timer(rate=0.625) -> 1, timer(rate=0.625) -> 2; 1: stop, always -> 0; 2: stop"
    )
    assert np.flatnonzero(path.states[:, 0]).tolist() == [50, 101, 152, 203]
    assert path.states.max() == 1
    machine = parse_machine("khepera 0: stop, poi -> 1, always -> 1, failed -> 2; 1: report; 2: stop")
    assert str(tidied(machine)) == "khepera 0: stop, poi -> 1, always -> 1; 1: report"


def test_show_and_replay_tell_of_failures_reports_and_repairs():
    words = swarmsmith("show", ROOT / "experiments/manual.fsm", "--mission", "exploration").stdout
    assert "Broken  [" in words
    assert "never taken" in str(show(ALONE, mission="exploration", runs=1, out="alone.svg"))
    result = replay("exploration", MANUAL, seed=2, out="run.gif")
    outcome = evaluate("exploration", MANUAL, seed=2, runs=1).iloc[0]
    assert result.score == pytest.approx(outcome.score)
    assert [len(marks.places) for marks in result.recording.marks()] == [4 * outcome.reports, outcome.repairs]
    with Image.open("run.gif") as film:
        frames = [np.asarray(film.seek(k) or film.convert("RGB"), int)[50:450] for k in range(0, film.n_frames, 2)]
    for colour in ((0x5E, 0x3C, 0x99), (0x1F, 0x23, 0x28), (0, 0x9E, 0x73)):  # a repair, a broken robot, a helper
        assert any((np.abs(frame - colour).max(axis=2) < 16).sum() > 30 for frame in frames)
