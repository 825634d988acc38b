"""Stored work is never returned for, or mixed into, a question that has changed behind the same settings."""

import enum
import functools
import json
import random
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import EXPLORE, SCENARIO, STOP, Interrupter, changed
from swarmsmith import (
    Best,
    Command,
    InputError,
    Note,
    Request,
    Run,
    design,
    evaluate,
    load_design,
    parse_machine,
    study,
)
from swarmsmith.designs.rechecking import Sample
from swarmsmith.errors import Outdated
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.exploration import MicroscopicExploration

BRIEF = changed("aac", duration=2, swarm={"robots": 3})
QUICK = {"budget": 120, "simulator": "builtin"}


class Laboratory:
    axis = 0


Axis = enum.Enum("Axis", {"WANTED": 0})


@functools.cache
def cached_axis():
    return int(Path("axis").read_text())


def by_attribute(trajectory):
    return trajectory.positions[-1, :, Laboratory.axis].mean()


def by_enum(trajectory):
    return trajectory.positions[-1, :, Axis.WANTED.value].mean()


def by_cache(trajectory):
    return trajectory.positions[-1, :, cached_axis()].mean()


def by_file(trajectory):
    return trajectory.positions[-1, :, int(Path("axis").read_text())].mean()


@pytest.fixture(autouse=True)
def brief_report(monkeypatch):
    """Drawing takes longer than these studies do."""
    monkeypatch.setattr("swarmsmith.reports.study_page.StudyPage.html", lambda page, figures: "")


@pytest.fixture
def turn(monkeypatch):
    """Makes all of those objectives look along the other axis."""

    def look_along(axis):
        Path("axis").write_text(str(axis))
        cached_axis.cache_clear()
        monkeypatch.setattr(Laboratory, "axis", axis)
        monkeypatch.setitem(globals(), "Axis", enum.Enum("Axis", {"WANTED": axis}))

    look_along(0)
    return lambda: look_along(1)


def begin(mission, is_finished, **settings):
    if is_finished:
        return design(mission, **settings)
    with pytest.raises(KeyboardInterrupt):
        design(mission, observer=Interrupter(settings["budget"] // 2), **settings)


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize("objective", [by_attribute, by_enum, by_cache, by_file])
def test_a_folder_is_refused_once_its_objective_scores_differently(objective, is_finished, turn):
    mission = BRIEF.with_objective(objective)
    begin(mission, is_finished, out="out", **QUICK)
    journal = Path("out/journal.log").read_bytes()
    turn()
    with pytest.raises(InputError, match=r"out of date: a run on seed \d+ that scored .* now scores"):
        design(mission, out="out", **QUICK)
    assert Path("out/journal.log").read_bytes() == journal
    assert design(mission, out="out", overwrite=True, **QUICK).scores == design(mission, **QUICK).scores


def test_without_a_name_the_new_question_gets_a_folder_of_its_own(turn):
    mission = BRIEF.with_objective(by_file)
    first = design(mission, out=True, **QUICK)
    turn()
    with pytest.warns(Note, match="passing over"):
        second = design(mission, out=True, **QUICK)
    assert second.scores == design(mission, **QUICK).scores != first.scores
    assert load_design(first.folder) == first


def test_an_objective_with_randomness_of_its_own_has_not_changed_for_that():
    noise = random.Random(1)
    mission = BRIEF.with_objective(lambda trajectory: noise.random())
    assert design(mission, out="out", **QUICK) == design(mission, out="out", **QUICK)


class Chooser:
    def search(self, problem):
        machines = [parse_machine(STOP), parse_machine(EXPLORE)]
        yield Request([Run(machine, 1) for machine in machines])
        yield Best(machines[Laboratory.axis], 0)


def test_a_users_method_that_now_chooses_otherwise_is_found_out(turn):
    assert design(BRIEF, Chooser(), out="out", **QUICK) == design(BRIEF, Chooser(), out="out", **QUICK)
    turn()
    with pytest.raises(InputError, match="makes something else"):
        design(BRIEF, Chooser(), out="out", **QUICK)


@pytest.mark.parametrize("is_finished", [False, True])
def test_a_rebuilt_program_is_found_out(is_finished):
    Path("s.argos").write_text(SCENARIO)
    program = Path("simulate")
    program.write_text('#!/bin/sh\necho "Score $#"\n')
    program.chmod(0o755)
    settings = {"budget": 60, "simulator": Command("./simulate"), "out": "out"}
    begin("s.argos", is_finished, **settings)
    program.write_text('#!/bin/sh\necho "Score -$#"\n')
    with pytest.raises(InputError, match="out of date"):
        design("s.argos", **settings)


def test_a_study_makes_again_what_is_out_of_date_and_keeps_the_old(turn):
    def objective(trajectory):  # a worker cannot import this file's own functions
        return trajectory.positions[-1, :, int(Path("axis").read_text())].mean()

    def scores(out):
        plan = {
            "designs": 2,
            "assessment": {"runs": 2},
            "factors": {"mission": BRIEF.with_objective(objective), **QUICK},
        }
        return study(plan, out, jobs=1).results.score.tolist()

    before = scores("out")
    assert scores("out") == before and not Path("out/outdated").exists()
    turn()
    with pytest.warns(Note, match="2 of the designs"):
        assert scores("out") == scores("fresh") != before
    assert len(list(Path("out/outdated").rglob("result.json"))) == 2


def test_a_design_that_fails_again_on_replay_does_not_stop_the_others():
    class Faulty:
        def search(self, problem):
            yield Request([Run(parse_machine(STOP), 1)])
            raise ZeroDivisionError

    for designs in (1, 2):
        with pytest.warns(Note, match="failed, and the study goes on"):
            plan = {"designs": designs, "factors": {"mission": BRIEF, "method": [Faulty(), "random"], **QUICK}}
            done = study(plan, "out", jobs=1)
    assert (len(done.failures), done.results.design.nunique()) == (2, 2)


def test_an_interrupted_evaluation_starts_again(turn):
    mission, settings = BRIEF.with_objective(by_file), {"runs": 1500, "simulator": "builtin", "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        evaluate(mission, EXPLORE, out="scores.csv", observer=Interrupter(1), **settings)
    turn()
    assert evaluate(mission, EXPLORE, out="scores.csv", **settings).equals(evaluate(mission, EXPLORE, **settings))


def test_a_two_level_design_is_tied_to_the_microscopic_model(monkeypatch):
    mission, settings = changed("exploration", duration=2), {"budget": 170, "out": "out"}
    design(mission, "two-level", **settings)
    monkeypatch.setattr(MicroscopicExploration, "model_version", 99)
    with pytest.raises(InputError, match="microscopic_model_version was 1, now 99"):
        design(mission, "two-level", **settings)


@pytest.mark.argos
def test_results_name_the_argos_that_made_them():
    build = find_installation().build
    assert "build" in build or sys.platform != "linux"
    design(BRIEF, budget=30, simulator="argos", out="out")
    assert json.loads(Path("out/result.json").read_text())["argos"] == [build]
    assert set(evaluate(BRIEF, STOP, simulator="argos").argos) == {build}
    plan = {"designs": 1, "factors": {"mission": BRIEF, **QUICK}, "assessment": {"simulator": ["builtin", "argos"]}}
    assert set(study(plan, "study").results.query("simulator == 'argos'").argos) == {build}


class Arithmetic:
    batch_size = 16

    def __init__(self, rule):
        self.rule, self.runs = rule, 0

    def model(self, name):
        return self

    def score(self, runs):
        self.runs += len(runs)
        return [self.rule(run.seed) for run in runs]


@given(st.lists(st.integers(1, 700), min_size=1, max_size=20), st.floats(0, 0.75))
def test_a_few_runs_find_a_change_in_any_quarter_of_a_journal(batches, share):
    sample, machine, total = Sample(), parse_machine(STOP), 0
    for size in batches:
        sample.add([Run(machine, seed) for seed in range(total, total + size)], list(range(total, total + size)))
        total += size
    sample.recheck(same := Arithmetic(lambda seed: seed))
    assert same.runs <= 19
    first = int(share * total)
    with pytest.raises(Outdated):
        sample.recheck(Arithmetic(lambda seed: seed + (first <= seed <= first + total // 4)))
