"""automode_main's protocol in both directions, and the target runner's."""

import os
import subprocess
import sysconfig
from pathlib import Path

import psutil
import pytest

from support import COMMAND, EXPLORE, GATHER, is_gone, swarmsmith, wait_until
from swarmsmith import Command, InputError, RunFailed, design, evaluate

SCRIPTS = Path(sysconfig.get_path("scripts"))
MISSION = "my mission; $(touch hacked).toml"


@pytest.fixture(autouse=True)
def mission_file(scratch_folder, monkeypatch):
    Path(MISSION).write_text('duration = 3\narena = {sides = 4, apothem = 1}\nobjective.kind = "coverage"\n')
    monkeypatch.setenv("SWARMSMITH_SIMULATOR", "builtin")
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")


def script(body):
    """A laboratory's program. Its seed is $5."""
    path = Path("their program").resolve()
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_we_can_be_our_own_external_command():
    theirs = evaluate(MISSION, GATHER, runs=3, simulator=Command("swarmsmith-automode"))
    assert list(theirs.score) == pytest.approx(list(evaluate(MISSION, GATHER, runs=3, simulator="builtin").score))
    assert set(theirs.simulator) == {"external"} and not Path("hacked").exists()


def test_a_design_against_a_command_resumes_only_on_the_same_file():
    command = Command(script('echo "[INFO] Score = 99"; echo "Score $#"'))
    result = design(MISSION, budget=120, simulator=command, out="out")
    assert result.scores == {"simulation": [6 + len(str(result.controller).split())] * 32}
    assert design(MISSION, budget=120, simulator=command, out="out") == result
    Path(MISSION).write_text("edited")
    with pytest.raises(InputError, match="digest"):
        design(MISSION, budget=120, simulator=command, out="out")


def test_commands_run_in_parallel():
    """Each waits for the other."""
    command = Command(script('touch "$5"; until [ -e 1 ] && [ -e 2 ]; do sleep 0.01; done; echo "Score $5"'), 10)
    assert list(evaluate(MISSION, EXPLORE, runs=2, jobs=2, simulator=command).score) == [1, 2]


def test_a_command_that_fails_once_is_retried():
    command = Command(script("[ -e tried ] || { touch tried; exit 1; }; echo Score -2.5e1"))
    assert list(evaluate(MISSION, EXPLORE, runs=1, simulator=command).score) == [-25]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("echo Score 3; echo no such library >&2; exit 2", "status 2.*no such library"),
        ("echo Score 3; echo Score -nan", "no line 'Score <number>'"),
        ("echo Score 1e999", "no line 'Score <number>'"),
        ("sleep 600", "no answer within --timeout 0.3 s"),
    ],
)
def test_a_failing_command_is_reported_and_never_scored(body, named):
    with pytest.raises(RunFailed, match=f"seed 7 .*{named}.*\n.*{EXPLORE}"):
        evaluate(MISSION, EXPLORE, runs=1, seed=7, simulator=Command(script(body), timeout=0.3))


def test_a_hung_command_does_not_outlive_us():
    Path("one.fsm").write_text(EXPLORE)
    arguments = ["evaluate", MISSION, "one.fsm", "--runs", "1", "--command", script("sleep 600; :")]
    with psutil.Popen([*COMMAND, *arguments]) as parent:
        wait_until(lambda: "sleep" in [child.name() for child in parent.children(recursive=True)])
        family = parent.children(recursive=True)
        parent.kill()
    wait_until(lambda: all(map(is_gone, family)), seconds=10)


def test_seeds_that_would_not_be_honoured_are_refused():
    with pytest.raises(InputError, match="clock"):
        evaluate(MISSION, EXPLORE, seed=0, simulator=Command(script("echo Score 1")))
    late = ["swarmsmith-automode", "-c", MISSION, "--fsm-config", *EXPLORE.split(), "--seed", "5"]
    assert b"put --seed before" in subprocess.run(late, capture_output=True, check=False).stderr


def test_a_missing_command_is_named():
    assert "--command: 'no_such_main'" in swarmsmith("design", MISSION, "--command", "no_such_main -x").stderr


def test_the_target_runner_prints_costs_alone_and_in_batches():
    Path("cost.toml").write_text(f'goal = "minimise"\n{Path(MISSION).read_text()}')
    first, second = evaluate(MISSION, GATHER, runs=2, seed=5, simulator="builtin").score
    alone = subprocess.check_output(["swarmsmith-target-runner", "1", "1", "5", MISSION, *GATHER.split()])
    assert float(alone) == pytest.approx(-first)
    lines = f"1 1 6 '{MISSION}' {GATHER}\n1 2 5 cost.toml {GATHER}\n\n2 1 5 '{MISSION}' {GATHER}\n"
    costs = subprocess.check_output(["swarmsmith-target-runner", "--batch"], input=lines, text=True)
    assert list(map(float, costs.split())) == pytest.approx([-second, first, -first])
