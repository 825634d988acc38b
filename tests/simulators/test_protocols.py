"""automode_main's protocol in both directions, and the target runner's."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import psutil
import pytest

from support import COMMAND, EXPLORE, GATHER, SCENARIO, is_gone, swarmsmith, wait_until
from swarmsmith import Command, InputError, RunFailed, design, evaluate, trace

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


def automode(*options, mission=MISSION, controller=GATHER):
    command = ["swarmsmith-automode", "-c", mission, *options, "--fsm-config", *controller.split()]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_without_a_seed_or_with_0_each_run_draws_a_new_one_and_says_which():
    """As ARGoS's CSimulator::InitFramework does, in the same words."""
    pattern = r"\[INFO\] Using random seed = (\d+)\nScore (.*)\n"
    found = dict(re.fullmatch(pattern, automode(*options).stdout).groups() for options in ([], [], ["-s", "0"]))
    assert len(found) == 3
    for seed, score in found.items():
        assert float(score) == pytest.approx(
            evaluate(MISSION, GATHER, runs=1, seed=int(seed), simulator="builtin").score[0]
        )


def test_the_logs_take_the_output_and_the_notes_but_no_fatal_error():
    Path("noted.argos").write_text(SCENARIO.replace("chocolate_aac", "chocolate_sca"))
    plain = automode("-s", "3", mission="noted.argos")
    logged = automode("-s", "3", "-l", "log", "--logerr-file", "notes", mission="noted.argos")
    assert (logged.returncode, logged.stdout, logged.stderr) == (0, "", "")
    assert Path("log").read_text() == plain.stdout and plain.stdout.startswith("Score ")
    assert Path("notes").read_text() == plain.stderr and "shelter" in plain.stderr
    failed = automode("-l", "log", "-e", "notes", mission="absent.toml")
    assert failed.returncode == 1 and "absent.toml" in failed.stderr and not Path("log").read_text()


def test_the_history_of_certain_transitions_by_hand():
    """After AutoMoDeFiniteStateMachine::ControlStep, which tests nothing on the first tick in a state."""
    machine = (
        "--nstates 3 --s0 1 --n0 1 --n0x0 0 --c0x0 5 --p0x0 1 --s1 3 --n1 1 --n1x0 1 --c1x0 1 --p1x0 1 "
        "--s2 2 --n2 2 --n2x0 0 --c2x0 5 --p2x0 0 --n2x1 1 --c2x1 0 --p2x1 1"
    )
    assert automode("-t", controller=machine).returncode == 0
    assert {path.name for path in Path().glob("fsm_*")} == {f"fsm_history_{robot}.txt" for robot in range(20)}
    assert Path("fsm_history_19.txt").read_text().splitlines() == [
        "--t 0 --s0 1 ",
        "--t 1 --s1 3 --c0 5 1 ",
        "--t 2 --s1 3 ",
        "--t 3 --s2 2 --c0 1 1 ",
        "--t 4 --s2 2 ",
        *(f"--t {tick} --s2 2 --c0 5 0 --c1 0 0 " for tick in range(5, 30)),
    ]


def test_the_history_is_of_the_episode_that_is_scored(simulator, monkeypatch):
    monkeypatch.setenv("SWARMSMITH_SIMULATOR", simulator)
    assert automode("--history", "-s", "4").stdout == automode("-s", "4").stdout != ""
    (episode,) = trace(MISSION, GATHER, seed=4, simulator=simulator)
    written = [re.findall(r"--s(\d)", Path(f"fsm_history_{robot}.txt").read_text()) for robot in range(20)]
    assert written == episode.states[1:].T.astype(str).tolist() and episode.states.any()


def test_a_cost_is_negated_because_the_protocols_score_is_maximised():
    Path("cost.toml").write_text(f'goal = "minimise"\n{Path(MISSION).read_text()}')
    (cost,) = evaluate("cost.toml", GATHER, runs=1, simulator="builtin").score
    (score,) = evaluate("cost.toml", GATHER, runs=1, simulator=Command("swarmsmith-automode")).score
    assert score == pytest.approx(-cost) and cost > 0


@pytest.mark.parametrize("late", ["-t", "-l log", "--seed=5", "--readable-fsm"])
def test_an_option_after_the_controller_is_refused_and_not_dropped(late):
    assert f"put {re.split('[ =]', late)[0]} before" in automode(controller=f"{GATHER} {late}").stderr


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
