import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from support import EXPLORE, GATHER, STOP, swarmsmith
from swarmsmith import IcePop, Space, design, doctor, evaluate, load_design

BUILTIN = ("--simulator", "builtin")


@pytest.fixture(autouse=True)
def controllers(scratch_folder):
    Path("two.fsm").write_text(f"# mine\n{EXPLORE}\n\n{GATHER}\n")
    Path("bad.fsm").write_text(f"{STOP}\n--nstates 1 --s0 0\n")


def test_design_ends_with_words_and_both_scores_and_the_same_command_resumes():
    first, second = (swarmsmith("design", "aac", "--budget", 100, *BUILTIN) for _ in range(2))
    (folder,) = Path("designs").iterdir()
    result = load_design(folder)
    assert "Simulator: builtin" in first.stderr and "Resuming" not in first.stderr
    assert f"from {result.runs} runs" in second.stderr
    assert result.controller.describe() in first.stdout and "pseudo-reality" in first.stdout
    assert second.stdout == first.stdout
    assert (folder / "controller.fsm").read_text() == f"{result.controller}\n"


def test_every_icepop_option_reaches_the_method():
    Path("start.fsm").write_text(EXPLORE)
    options = (
        "--initial start.fsm --temperature 9 --acceptance Wilcoxon --sample-size 5 --temperature-length 2 "
        "--cooling 0.5 --restart reheat --restart-every 40 --max-states 2 --max-transitions 1 "
        "--behaviours stop,exploration --conditions gray-floor --budget 100 --seed 7 --time-limit 999 --out out"
    )
    assert swarmsmith("design", "aac", *options.split(), *BUILTIN).returncode == 0
    settings = {
        "temperature": 9,
        "acceptance": "wilcoxon",
        "sample_size": 5,
        "temperature_length": 2,
        "cooling": 0.5,
    }
    method = IcePop(initial=EXPLORE, restart="reheat", restart_every=40, **settings)
    space = Space(2, 1, ["stop", "exploration"], ["gray-floor"])
    twin = design("aac", method, budget=100, seed=7, space=space, time_limit=999, simulator="builtin")
    stored = json.loads(Path("out/result.json").read_text())
    assert (stored["settings"], stored["controller"]) == (twin.settings, str(twin.controller))


def test_evaluate_writes_only_when_asked_and_never_over_a_file():
    arguments = ("evaluate", "foraging", "two.fsm", "--runs", 3, "--seed", 5, *BUILTIN)
    printed = swarmsmith(*arguments).stdout
    assert len(list(Path().iterdir())) == 2
    swarmsmith(*arguments, "--out", "scores.csv")
    table = pd.read_csv("scores.csv")
    assert table.equals(evaluate("foraging", [EXPLORE, GATHER], runs=3, seed=5, simulator="builtin"))
    assert list(zip(table.controller, table.seed, strict=True)) == [(c, s) for c in (0, 1) for s in (5, 6, 7)]
    assert f"{table.score[:3].mean():.4g}" in printed.splitlines()[1]

    Path("scores.csv").write_text("precious")
    assert "--overwrite" in swarmsmith(*arguments, "--out", "scores.csv").stderr
    assert Path("scores.csv").read_text() == "precious"
    swarmsmith(*arguments, "--out", "scores.csv", "--overwrite")
    assert pd.read_csv("scores.csv").equals(table)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("evaluate aac bad.fsm", "bad.fsm, line 2: --rwm0 is missing"),
        ("evaluate aac absent.fsm", "absent.fsm"),
        ("evaluate aac .", "no controller.fsm"),
        ("evaluate forage two.fsm", "did you mean 'foraging'"),
        ("evaluate aac two.fsm --noise pseudoreality", "did you mean 'pseudo-reality'"),
        ("evaluate aac two.fsm --runs 0", "--runs"),
        ("evaluate aac two.fsm --runs 99999999", "limit"),
        ("evaluate aac two.fsm --seed -1", "--seed"),
        ("evaluate aac two.fsm --jobs 0", "--jobs"),
        ("evaluate aac two.fsm --simulator webots", "argos, builtin"),
        ("evaluate aac two.fsm --out two.fsm/scores.csv", "two.fsm"),
        ("design aac --method icepick", "did you mean 'icepop'"),
        ("design aac --initial two.fsm", "holds 2"),
        ("design aac --out two.fsm", "is a file"),
    ],
)
def test_a_mistake_gets_one_message_and_no_traceback(arguments, named):
    finished = swarmsmith(*arguments.split())
    assert finished.returncode == 1
    assert len(finished.stderr.splitlines()) == 1 and named in finished.stderr


def test_doctor_names_what_is_usable():
    diagnosis, printed = doctor(), swarmsmith("doctor").stdout
    assert all(name in printed for name in diagnosis.instruction_sets)
    assert diagnosis.default_simulator == ("argos" if diagnosis.argos.usable else "builtin")
    assert diagnosis.argos.usable or "reinstall" in printed


def test_starting_the_command_line_imports_nothing_heavy():
    code = "import sys, swarmsmith.cli; print({'numpy', 'pandas', 'pydantic', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_no_repeated_option_is_dropped():
    noises = ("--noise", "simulation", "--noise", "pseudo-reality")
    swarmsmith("evaluate", "aac", "two.fsm", "--runs", 2, *noises, *BUILTIN, "--out", "scores.csv")
    assert pd.read_csv("scores.csv").noise.value_counts().to_dict() == {"simulation": 4, "pseudo-reality": 4}
    refused = swarmsmith("replay", "aac", "two.fsm", "--out", "run.csv", *noises)
    assert refused.returncode == 2 and "--noise is given twice" in refused.stderr
