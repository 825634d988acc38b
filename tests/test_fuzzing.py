"""Damaged files and odd arguments give a result or our own error. `--hypothesis-profile thorough` tries many more."""

import inspect
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarmsmith
from support import GATHER, MANUAL, PATROL, ROOT, SCENARIO, STOP, changed
from swarmsmith import InputError, compare, evaluate, load_mission, read_machines, score
from swarmsmith.exports.fleet_file import fleet_template, read_fleet
from swarmsmith.missions.loading import mission_toml
from swarmsmith.studies.plan import load_plan

pytestmark = pytest.mark.filterwarnings("ignore::swarmsmith.Note")

BRIEF = changed("aac", duration=0.2, swarm={"robots": 2})
NUMBERS = ["0", "1", "-1", "2", "0.001", "1e-300", "1e300", "nan", "inf", "99", "1,5", "9" * 30, "٣", "1_0"]
WORDS = [*"\"'[]{}()=,;:.#<>/\n\t\0 -é", "", "->", "[]", "{}", '""', "true", "[[1]]", "1979-05-27", "\ufeff"]


def damaged(data, text):
    tokens = re.findall(r"-?\d+\.?\d*|[^\W\d]\w*|.", text, re.DOTALL)
    rng = data.draw(st.randoms(use_true_random=True))
    numeric = [index for index, token in enumerate(tokens) if token[-1].isdigit()]
    for _ in range(rng.randint(1, 3)):
        if rng.random() < 0.5:
            tokens[rng.choice(numeric)] = rng.choice(NUMBERS)
        else:
            tokens[rng.randrange(len(tokens))] = rng.choice(rng.choice([WORDS, tokens]))
    Path("damaged").write_text("".join(tokens), encoding="utf-8")
    return Path("damaged")


def run_briefly(path):
    mission = load_mission(path).model_copy(update={"duration": 0.5})
    is_epuck = mission.robot_type.name == "e-puck"
    for simulator in ["builtin"] if is_epuck else ["builtin", "microscopic"]:
        assert np.isfinite(evaluate(mission, GATHER if is_epuck else MANUAL, runs=1, simulator=simulator).score).all()
    assert is_epuck or 0 <= swarmsmith.bounds(mission).collaborative.cost <= 2


def read_back(path):
    for machine in read_machines(path):
        assert read_machines(str(machine)) == [machine]
        mission = BRIEF if machine.library.robot.name == "e-puck" else changed("exploration", duration=0.5)
        assert np.isfinite(evaluate(mission, machine, runs=1, simulator="builtin").score).all()


def use_library(path):
    library, rng = swarmsmith.load_library(path), Random(0)
    machines = [swarmsmith.Space(library=library).random_machine(rng) for _ in range(4)]
    assert read_machines(list(map(str, machines)), library) == machines
    mission = BRIEF if library.robot.name == "e-puck" else changed("exploration", duration=0.5)
    assert np.isfinite(evaluate(mission, machines, runs=1, simulator="builtin").score).all()


FILES = {
    "library": (PATROL.read_text(), use_library),
    "khepera's library": (swarmsmith.load_library("khepera").text.replace('name = "khepera"', ""), use_library),
    "json": (read_machines(MANUAL)[0].compiled, read_back),
    "controllers": (f"{GATHER}\n{MANUAL}\n", read_back),
    "shelter": (mission_toml("shelter", BRIEF), run_briefly),
    "exploration": (mission_toml("exploration", BRIEF), run_briefly),
    "scenario": (SCENARIO, run_briefly),
    "study": ((ROOT / "experiments/quick.toml").read_text() + "swarm.robots = [2, 3]\n", load_plan),
    "fleet": (fleet_template("pi-puck", 2), read_fleet),
    "scores": ("mission,method,design,noise,score\nm,a,1,simulation,1.5\nm,a,1,real,2\nm,b,1,simulation,3\n", compare),
    "tracks": ("time,robot,x,y\n0,a,0,0.6\n0,b,0.1,0\n0.2,a,0,0.6\n0.2,b,0.1,0\n", lambda path: score(BRIEF, path)),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_undamaged_file_is_accepted(kind):
    text, use = FILES[kind]
    Path("whole").write_text(text, encoding="utf-8")
    use(Path("whole"))


@pytest.mark.parametrize("kind", FILES)
@given(data=st.data())
def test_a_damaged_file_gives_a_result_or_a_message(kind, data):
    text, use = FILES[kind]
    with suppress(InputError):
        use(damaged(data, text))


ODD = [None, -1, 2**70, float("nan"), 1.5, "x", "", "a\0b", b"x", [], [None], {"a": 1}, object()]
CALLS = {
    "design": {"mission": BRIEF, "budget": 30, "simulator": "builtin"},
    "evaluate": {"mission": BRIEF, "controllers": STOP, "simulator": "builtin"},
    "replay": {"mission": BRIEF, "controllers": STOP, "simulator": "builtin"},
    "show": {"controllers": STOP, "mission": BRIEF, "simulator": "builtin"},
    "calibrate": {"mission": changed("exploration", duration=0.2), "runs": 1},
    "score": {"mission": BRIEF, "positions": "none.csv"},
}


@pytest.mark.parametrize("name", CALLS)
def test_an_odd_argument_gives_a_result_or_a_message(name):
    function, refused = getattr(swarmsmith, name), 0
    for parameter in inspect.signature(function).parameters:
        for value in (value for value in ODD if value is not None or parameter not in ("budget", "simulator")):
            try:
                function(**CALLS[name] | {parameter: value})
            except InputError:
                refused += 1
    assert refused > len(ODD)


def test_a_copy_of_a_mission_is_checked_as_a_file_is():
    for changes in ({"duration": 1e9}, {"swarm": BRIEF.swarm.model_copy(update={"robots": -1})}):
        with pytest.raises(InputError):
            BRIEF.model_copy(update=changes)


def test_names_in_other_widths_are_understood_and_only_a_later_format_asks_for_an_upgrade():
    assert BRIEF.noise_name("\uff33imulation") == "simulation"
    for version, message in ((2, "upgrade"), ("1", "should be 1")):
        with pytest.raises(InputError, match=message):
            BRIEF.model_copy(update={"format": version})
