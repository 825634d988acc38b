"""The promises about a design's result and its folder."""

import json
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest

from support import COMMAND, EXPLORE, STOP, Interrupter, changed, swarmsmith, wait_until
from swarmsmith import InputError, Observer, RunFailed, Space, design, evaluate, load_design, parse_machine
from swarmsmith.designs.driver import Task, drive
from swarmsmith.methods import METHODS, Best, IcePop, Problem, Request
from swarmsmith.simulators import Run
from swarmsmith.simulators.builtin import Builtin, instruction_sets

SHORT = changed("aac", duration=10)
SEARCHES = [name for name in METHODS if name not in ("manual", "two-level")]  # those are tested on exploration
RESULTS = ("controller.fsm", "result.json", "history.csv")


def quick(mission=SHORT, **settings):
    return design(mission, **{"budget": 600, "simulator": "builtin", **settings})


def contents(folder, names=RESULTS):
    return {name: Path(folder, name).read_bytes() for name in names}


def half_finished(**settings):
    with pytest.raises(KeyboardInterrupt):
        quick(out="half", observer=Interrupter(300), **settings)
    return Path("half/journal.log")


@pytest.fixture
def simulated(monkeypatch):
    """Every batch that reaches the built-in simulator."""
    batches, score = [], Builtin.score
    monkeypatch.setattr(Builtin, "score", lambda self, runs: batches.append(list(runs)) or score(self, runs))
    return batches


@pytest.mark.parametrize("method", SEARCHES)
def test_a_design_depends_only_on_its_settings_and_seed(method, monkeypatch):
    expected = quick(method=method, jobs=1)
    for jobs, instruction_set in enumerate(instruction_sets(), start=2):
        monkeypatch.setenv("SWARMSMITH_INSTRUCTION_SET", instruction_set)
        again = quick(method=method, jobs=jobs)
        assert again == expected and again.history.equals(expected.history)
    assert quick(method=method, seed=2).controller != expected.controller


def test_reported_scores_are_the_written_controllers_on_unseen_seeds(simulator):
    result = design(SHORT, budget=100, simulator=simulator, out="out")
    for noise in ("simulation", "pseudo-reality", "varied"):
        table = evaluate(SHORT, "out", seed=result.seeds[0], runs=len(result.seeds), noise=noise, simulator=simulator)
        assert list(table.score) == result.scores[noise]
    assert load_design("out") == result
    assert load_design("out").history.equals(result.history)
    assert json.loads(Path("out/result.json").read_text())["settings"]["simulator"] == simulator


@pytest.mark.parametrize("method", SEARCHES)
def test_the_search_keeps_to_its_budget_its_seeds_and_its_space(method, simulated):
    space = Space(2, 1, ["exploration", "phototaxis"], ["gray-floor"])
    result = quick(method=method, space=space)
    searched = [run for batch in simulated[:-3] for run in batch]
    assert 400 < result.runs <= 600
    assert not {run.seed for run in searched} & {*result.seeds, *range(1, 10**5)}
    for run in searched:
        space.adopt(run.controller)


@dataclass
class Guesser:
    """Asks for one run at a time, and guesses that the next will follow."""

    guess: str = EXPLORE

    def search(self, problem):
        for seed in range(10**6):
            ahead = [Run(parse_machine(self.guess), later) for later in range(seed + 1, seed + 99)]
            (score,) = yield Request([Run(parse_machine(EXPLORE), seed)], ahead.copy)
            yield Best(parse_machine(EXPLORE), score)


def test_runs_made_ahead_fill_lanes_and_cost_nothing(simulated):
    lanes = max(instruction_sets().values())
    right = quick(method=Guesser(), budget=2 * lanes, jobs=1)
    assert [len(batch) for batch in simulated[:-3]] == [lanes, lanes]
    wrong = quick(method=Guesser(STOP), budget=2 * lanes, jobs=1)
    assert right.runs == wrong.runs == 2 * lanes
    assert list(right.history.score) == list(wrong.history.score)
    assert list(right.history.score) == list(
        evaluate(SHORT, EXPLORE, seed=0, runs=2 * lanes, simulator="builtin").score
    )


def test_requests_of_several_designs_share_batches_and_change_nothing(simulated):
    tasks = [Task(IcePop(), Problem(Space(), 600, seed)) for seed in (1, 2, 3, 4)]
    with Builtin(SHORT, jobs=1) as engine:
        list(drive(tasks, engine))
    assert len(simulated[0]) >= 80
    assert [task.best.controller for task in tasks] == [quick(seed=seed).controller for seed in (1, 2, 3, 4)]


def fails_when_still(trajectory):
    return 1 / float(abs(trajectory.positions[-1] - trajectory.positions[0]).sum())


def test_a_failed_run_is_an_error_and_never_a_score():
    with pytest.raises(RunFailed, match=r"seed \d+ failed.*ZeroDivisionError.*\n.*--nstates"):
        quick(SHORT.with_objective(fails_when_still), out="out")
    assert not Path("out/journal.log").read_bytes() and not Path("out/controller.fsm").exists()


def test_a_guess_that_fails_does_not_end_the_design():
    with Builtin(SHORT.with_objective(fails_when_still)) as engine:
        list(drive([task := Task(Guesser(STOP), Problem(Space(), 5, 1))], engine))
    assert task.runs == 5


def test_a_cost_is_minimised():
    lowest, highest = (quick(changed(SHORT, goal=goal, duration=30), budget=1500) for goal in ("minimise", "maximise"))
    assert lowest.score < highest.score / 2
    assert (lowest.history.score >= 0).all()


@pytest.mark.parametrize("method", SEARCHES)
def test_wall_time_stops_a_design(method):
    result = quick(method=method, budget=20_000, time_limit=0)
    assert result.stopped_by == "time" and 0 < result.runs <= (
        4 * 100 if method == "mdpso-ocba" else 320
    )  # its particles


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGTERM])
def test_killing_at_random_moments_and_resuming_gives_the_unbroken_result(simulator, blow):
    Path("short.toml").write_text(
        'duration = 2\nswarm.robots = 5\narena = {sides = 4, apothem = 0.8}\nobjective.kind = "coverage"\n'
    )
    budget = {"builtin": 20_000, "argos": 400}[simulator]
    arguments = ["design", "short.toml", "--budget", str(budget), "--simulator", simulator, "--out"]
    design("short.toml", budget=budget, simulator=simulator, out="unbroken")
    rng, journal, total = Random(1), Path("broken/journal.log"), Path("unbroken/journal.log").stat().st_size
    for share in (0, 0.2, 0.5, 0.9):
        with subprocess.Popen(
            [*COMMAND, *arguments, "broken"], stderr=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            wait_until(lambda share=share: journal.exists() and journal.stat().st_size >= share * total)
            time.sleep(rng.uniform(0, 0.05))
            process.send_signal(blow)
            assert b"Traceback" not in process.stderr.read()
    finished = swarmsmith(*arguments, "broken")
    assert int(finished.stderr.split(" from ")[1].split()[0].replace(",", "")) > 0.8 * budget
    assert contents("broken") == contents("unbroken")


@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data,
        lambda data: data[:-7],
        lambda data: data[:40] + b"77" + data[42:],
        lambda data: data + bytes(99),
    ],
    ids=["intact", "cut short", "changed", "padded"],
)
def test_a_damaged_journal_only_costs_time(damage, method):
    journal = half_finished(method=method)
    journal.write_bytes(damage(journal.read_bytes()))
    quick(method=method, out="half")
    quick(method=method, out="whole")
    assert contents("half") == contents("whole")


def test_resuming_repeats_only_the_sample_that_it_checks(simulated):
    half_finished()
    simulated.clear()
    quick(out="half", observer=(observer := Interrupter(10**9)))
    problem = Problem(Space(), 600, 1)
    sample, *later = simulated
    assert observer.resumed_from >= 300 and len(sample) <= 128 + 3
    assert problem.episode_seed(10) not in {run.seed for batch in later for run in batch}


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"budget": 700}, "budget was 600, now 700"),
        ({"seed": 2}, "seed was 1"),
        ({"sample_size": 5}, "method.sample_size"),
        ({"noise": "pseudo-reality"}, "noise"),
        ({"space": Space(max_states=2)}, "space.max_states"),
        ({"mission": changed(SHORT, duration=11)}, "mission.duration"),
    ],
)
def test_resuming_with_other_settings_is_refused_and_changes_nothing(settings, named):
    half_finished()
    before = contents("half", ["journal.log", "settings.json"])
    with pytest.raises(InputError, match=named):
        quick(out="half", **settings)
    assert contents("half", before) == before
    assert quick(out="half", overwrite=True, **settings).controller == quick(**settings).controller


def test_a_folder_of_another_model_version_opens_but_is_not_resumed(monkeypatch):
    result = quick(out="old")
    monkeypatch.setattr(Builtin, "model_version", 99)
    assert load_design("old") == result
    with pytest.raises(InputError, match="model_version"):
        quick(out="old")


def test_a_finished_design_is_not_taken_for_one_with_another_component():
    assert quick(out="out", cooling=lambda heat: 0.9 * heat) == quick(out="out", cooling=lambda heat: 0.9 * heat)
    with pytest.raises(InputError, match=r"method\.cooling"):
        quick(out="out", cooling=lambda heat: 0 * heat)


def test_a_method_that_behaves_differently_is_not_resumed():
    def cooling(temperature):
        return float(Path("temperature").read_text())

    Path("temperature").write_text("1e9")
    half_finished(cooling=cooling)
    Path("temperature").write_text("0")
    with pytest.raises(InputError, match="asks for other runs"):
        quick(out="half", cooling=cooling)


def test_the_same_command_resumes_even_if_it_overwrites():
    quick(out="half", seed=9)
    half_finished(overwrite=True)
    quick(out="half", overwrite=True, observer=(observer := Interrupter(10**9)))
    assert observer.resumed_from >= 300


def test_a_users_files_are_never_overwritten():
    Path("mine").mkdir()
    Path("mine/controller.fsm").write_text("precious")
    with pytest.raises(InputError, match="--overwrite"):
        quick(out="mine")
    assert [path.read_text() for path in Path("mine").iterdir()] == ["precious"]

    result = quick(out="done")
    Path("done/controller.fsm").write_text("edited")
    assert quick(out="done") == result
    assert Path("done/controller.fsm").read_text() == "edited"


def test_two_designs_cannot_share_a_folder():
    class Intruder(Observer):
        def started(self, *details):
            with pytest.raises(InputError, match="another design is running"):
                quick(out="out", overwrite=True)
            self.tried = True

    assert quick(out="out", observer=(intruder := Intruder())).controller == quick().controller
    assert intruder.tried


def test_a_budget_below_one_step_is_refused_before_a_folder_is_made():
    with pytest.raises(InputError, match="--budget 5"):
        quick(budget=5, out="out")
    assert not Path("out").exists()


@pytest.mark.argos
@pytest.mark.parametrize("method", SEARCHES)
def test_finishing_on_argos_races_and_scores_there_within_the_budget(method, simulated):
    few = changed(SHORT, duration=3, swarm={"robots": 5}, objective={"kind": "coverage"})
    settings = {"mission": few, "method": method, "simulator": None, "finish_on": "argos"}
    result = quick(out="whole", **settings)
    assert result.assessed_on == "argos" and result.settings["simulator"] == "builtin"
    assert result.history.runs.max() < result.runs <= 600
    assert result.controller in {run.controller for batch in simulated for run in batch}
    assert len(result.finalists) > 1 and "Finalist 1: mean" in str(result)
    assert str(result.controller) in [finalist["controller"] for finalist in result.finalists]
    in_argos = evaluate(few, "whole", seed=result.seeds[0], runs=len(result.seeds), simulator="argos")
    assert list(in_argos.score) == result.scores["simulation"]

    Path("whole/result.json").unlink()
    Path("whole/finish.log").write_bytes(Path("whole/finish.log").read_bytes()[:-5])
    assert quick(out="whole", **settings) == result


@pytest.mark.argos
def test_a_race_that_was_begun_in_another_order_starts_again_and_keeps_the_search():
    settings = {"simulator": None, "finish_on": "argos", "out": "design"}
    result = quick(**settings)
    search = Path("design/journal.log").read_bytes()
    Path("design/result.json").unlink()
    Path("design/finish.log").write_bytes(search)
    assert quick(**settings) == result
    assert Path("design/journal.log").read_bytes() == search
