"""A mission without an objective, a function that the command line names, and whose score is printed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import EXPLORE, changed, swarmsmith
from swarmsmith import (
    InputError,
    Note,
    design,
    evaluate,
    export,
    load_design,
    load_mission,
    load_objective,
    replay,
    trace,
)

ROOM = "duration = 3\nswarm.robots = 4\narena = {sides = 4, apothem = 0.6}\n"
OBJECTIVE = """
from pathlib import Path

Path("ran").touch()


def spread(trajectory):
    return trajectory.positions[-1].std(axis=0).sum()
"""
BUILTIN = ("--simulator", "builtin")
NAMED = ("--objective", "mine.py:spread")


@pytest.fixture(autouse=True)
def laboratory(scratch_folder):
    Path("room.toml").write_text(ROOM)
    Path("placeholder.toml").write_text(f'{ROOM}objective.kind = "coverage"\n')
    Path("mine.py").write_text(OBJECTIVE)


def designed(mission, **settings):
    scored = load_mission(mission).with_objective(load_objective("mine.py:spread"), "minimise")
    return design(scored, budget=40, simulator="builtin", **settings)


def test_every_command_scores_by_the_named_function(simulator):
    chosen = ("--simulator", simulator, *NAMED)
    done = swarmsmith("design", "room.toml", "--budget", 40, "--goal", "minimise", "--out", "out", *chosen)
    assert "Costs on 32 fresh seeds" in done.stdout, done.stderr
    result = load_design("out")
    (trajectory,) = trace("room.toml", result, runs=1, seed=result.seeds[0], simulator=simulator)
    expected = np.std(trajectory.positions[-1], axis=0).sum()
    assert result.scores["simulation"][0] == expected

    again = ("room.toml", "out", "--seed", result.seeds[0], "--goal", "minimise", *chosen)
    assert "designed for" not in swarmsmith("evaluate", *again, "--out", "scores.csv").stderr
    assert pd.read_csv("scores.csv").score[0] == pytest.approx(expected)
    assert f"cost {expected:.10g}" in swarmsmith("replay", *again, "--out", "run.csv").stdout
    assert float(swarmsmith("score", "room.toml", "run.csv", *NAMED).stdout.split()[1]) == pytest.approx(expected)


def test_a_study_takes_the_function_and_writes_the_missions_that_it_names():
    Path("s.toml").write_text('designs = 1\nfactors = {mission = "room.toml", budget = 40, simulator = "builtin"}\n')
    assert swarmsmith("study", "s.toml", "--out", "out", *NAMED).returncode == 0
    row = pd.read_csv("out/results.csv").iloc[0]
    mission = load_mission(Path("out", row.mission_file))
    assert (row.python_objective, mission.has_objective) == ("spread", False)
    mission = mission.with_objective(load_objective("mine.py:spread"))
    again = evaluate(mission, Path("out", row.folder), runs=1, seed=row.seed, noise=row.noise, simulator="builtin")
    assert again.score[0] == pytest.approx(row.score)


def test_without_an_objective_a_mission_can_be_watched_but_not_scored(simulator):
    assert np.isnan(replay("room.toml", EXPLORE, simulator=simulator, out="run.html").score)
    for attempt in (lambda: design("room.toml", out="out"), lambda: evaluate("room.toml", EXPLORE)):
        with pytest.raises(InputError, match=r"no objective.*--objective FILE\.py:NAME"):
            attempt()
    assert not Path("out").exists()


def test_a_score_by_another_objective_says_so_and_no_stored_file_runs_code():
    designed("placeholder.toml", out="out")
    Path("ran").unlink()
    remark = "was designed for the Python objective spread, but is scored here by the objective of the mission"
    for command in (
        ("evaluate", "placeholder.toml", "out", *BUILTIN),
        ("replay", "placeholder.toml", "out/controller.fsm", "--out", "run.csv", *BUILTIN),
        ("export", "out", "--target", "argos", "--mission", "placeholder.toml", "--out", "argos"),
    ):
        done = swarmsmith(*command)
        assert done.returncode == 0 and remark in " ".join((done.stdout + done.stderr).split())
    assert remark in Path("argos/README.md").read_text()
    assert not Path("ran").exists()
    assert "mine.py" not in json.dumps(load_design("out").settings)


def test_only_a_change_in_the_scoring_is_remarked_on(recwarn):
    mission = changed("aac", duration=1)
    result = design(mission, budget=30, simulator="builtin")
    evaluate(changed(mission, swarm={"robots": 5}), result, simulator="builtin", noise="pseudo-reality")
    assert not recwarn.list
    with pytest.warns(Note, match="another version of it"):
        evaluate(mission.model_copy(update={"regions": {"black": {"radius": 0.1}}}), result, simulator="builtin")


def test_an_export_of_a_mission_without_an_objective_promises_no_score():
    exported = export(designed("room.toml"), "argos", "out")
    assert "prints no score" in str(exported)
    assert "prints the score" not in Path("out/README.md").read_text()


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("mine.py", "FILE.py:NAME"),
        ("mine.py:spred", "did you mean 'spread'"),
        ("mine.py:Path", "must be a function"),
        ("none.py:spread", "cannot read none.py"),
        ("room.toml:spread", "SyntaxError.*line 3"),
    ],
)
def test_a_function_that_cannot_be_loaded_says_why(reference, message):
    with pytest.raises(InputError, match=message):
        load_objective(reference)
