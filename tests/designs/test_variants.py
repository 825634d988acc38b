"""Designs for several noise models, values of a mission's keys, or missions."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

from support import EXPLORE, GATHER, MANUAL, STOP, Interrupter, changed, swarmsmith
from swarmsmith import (
    Best,
    Command,
    InputError,
    Request,
    Run,
    design,
    evaluate,
    load_design,
    parse_machine,
    replay,
    stress,
)

BRIEF = changed("aac", duration=4)
SIZES = {"swarm.robots": [4, 12]}
QUICK = {"simulator": "builtin", "budget": 300}


@dataclass
class Listener:
    """Keeps what it is told of one controller."""

    controller: str
    count: int
    heard: list = field(default_factory=list, compare=False)

    def search(self, problem):
        machine = parse_machine(self.controller)
        self.seeds = [problem.episode_seed(i) for i in range(self.count)]
        self.heard[:] = yield Request([Run(machine, seed) for seed in self.seeds])
        self.problem = problem
        yield Best(machine, np.mean(self.heard))


def alone(seed, mission=BRIEF, controller=GATHER, simulator="builtin", **options):
    return evaluate(mission, controller, runs=1, seed=seed, simulator=simulator, **options).score[0]


def test_each_seed_has_one_noise_model_and_can_be_repeated_alone(simulator):
    models, listener = ["simulation", "pseudo-reality", "varied"], Listener(GATHER, 6)
    design(changed("aac", duration=12), listener, noise=models, budget=6, simulator=simulator)
    mission = changed("aac", duration=12)
    assert listener.heard == [alone(s, mission, simulator=simulator, noise=models[s % 3]) for s in listener.seeds]


@pytest.mark.parametrize(("quantile", "runs"), [(0.5, 2), (0.25, 4), (0.1, 10)])
def test_a_quantile_is_taken_over_runs_of_every_variant(quantile, runs):
    models, listener = ["simulation", "varied"], Listener(GATHER, 3)
    result = design(BRIEF, listener, noise=models, quantile=quantile, budget=3 * runs + 1, simulator="builtin")
    assert (result.runs, listener.problem.budget) == (3 * runs, 3)
    for heard, seed in zip(listener.heard, listener.seeds, strict=True):
        scores = sorted(alone(s, noise=models[s % 2]) for s in listener.problem.seed_block(seed, runs))
        assert heard == pytest.approx(np.interp(quantile * (runs + 1), range(1, runs + 1), scores))


def test_a_variant_with_larger_scores_does_not_count_for_more():
    listener = Listener(EXPLORE, 200)
    design(
        changed("aac", duration=20), listener, vary={"objective.0.weight": [1, 1000]}, budget=2000, simulator="builtin"
    )
    light, heavy = (
        np.mean([x for x, s in zip(listener.heard, listener.seeds, strict=True) if s % 2 == k]) for k in (0, 1)
    )
    assert heavy == pytest.approx(light, rel=0.3)


def test_a_cost_and_a_score_pull_the_same_way():
    gain = changed("aac", duration=20)
    cost = changed(gain, name="cost", goal="minimise", objective={**gain.objective[0].model_dump(), "weight": -5})
    for missions in ([gain, cost], [cost, gain]):
        listener = Listener(EXPLORE, 40)
        design(missions, listener, budget=2000, simulator="builtin")
        for k in (0, 1):
            pairs = [
                (x, alone(s, gain, EXPLORE)) for x, s in zip(listener.heard, listener.seeds, strict=True) if s % 2 == k
            ]
            assert np.corrcoef(np.transpose(pairs))[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("quantile", [None, 0.3])
@pytest.mark.parametrize("method", ["icepop", "sorbet", "chocolate", "vanilla", "random", "mdpso-ocba"])
def test_every_method_keeps_to_the_budget_and_resumes(method, quantile):
    options = {
        "vary": SIZES,
        "quantile": quantile,
        "budget": 2000 if method == "chocolate" else 700,
        "simulator": "builtin",
    }
    whole = design(BRIEF, method, **options, jobs=1)
    with pytest.raises(KeyboardInterrupt):
        design(BRIEF, method, **options, out="out", observer=Interrupter(250))
    resumed = design(BRIEF, method, **options, out="out")
    assert options["budget"] / 2 < whole.runs <= options["budget"]
    assert (resumed.controller, resumed.scores) == (whole.controller, whole.scores)
    assert design(BRIEF, method, **options, out="out").scores == load_design("out").scores == whole.scores


def test_two_levels_work_with_variants_in_both_models():
    result = design(changed("exploration", duration=8), "two-level", vary={"swarm.robots": [2, 4]}, budget=3000)
    assert set(result.history.microscopic) == {0, 1} and 2000 < result.runs <= 3000


def test_the_closing_table_has_each_standard_model_and_each_variant(simulator):
    result = design(changed("aac", duration=2), "random", vary=SIZES, budget=60, simulator=simulator)
    assert list(result.scores) == ["simulation", "pseudo-reality", "varied", "swarm.robots=4", "swarm.robots=12"]
    again = evaluate(changed("aac", duration=2), result, runs=32, seed=result.seeds[0], vary=SIZES, simulator=simulator)
    assert again.score[again["swarm.robots"] == 12].tolist() == result.scores["swarm.robots=12"]


@pytest.mark.argos
def test_the_finalists_race_over_the_variants_in_argos():
    result = design(BRIEF, "sorbet", vary=SIZES, quantile=0.3, budget=500, finish_on="argos")
    assert result.assessed_on == "argos" and 400 < result.runs <= 500
    assert all(each["runs"] % 4 == 0 for each in result.finalists)


def test_a_recorded_run_is_replayed_alone():
    row = evaluate(BRIEF, GATHER, runs=3, noise="varied", vary=SIZES, simulator="builtin").iloc[-1]
    vary = {"swarm.robots": row["swarm.robots"]}
    assert replay(BRIEF, GATHER, seed=row.seed, noise=row.noise, vary=vary, simulator="builtin").score == row.score


def test_other_variants_are_another_design_and_one_variant_is_a_plain_one():
    folders = [
        design(BRIEF, "random", **QUICK, out=True, **options).folder
        for options in ({}, {"vary": SIZES}, {"vary": SIZES, "quantile": 0.25}, {"vary": {"swarm.robots": [4, 13]}})
    ]
    assert len(set(folders)) == 4
    for same in ({"noise": ["simulation", "Simulation"]}, {"vary": {"swarm.robots": 20}}):
        assert design([BRIEF], "random", **QUICK, out=True, **same).folder == folders[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"swarm.robot": [1, 2]}}, "did you mean 'robots'"),
        ({"vary": {"swarm.robots": [5, 5000]}}, "swarm.robots"),
        ({"vary": {"swarm.robots": []}}, "needs from 1 to 64 values"),
        ({"vary": {"swarm.robots": range(1, 10**12)}}, "needs from 1 to 64 values"),
        ({"vary": {"swarm.robots": range(1, 10), "duration": range(1, 10)}}, "81 variants"),
        ({"vary": "swarm.robots=1,2"}, "vary is a table"),
        ({"vary": {"noise.grond": [0, 0.1]}}, "did you mean 'ground'"),
        ({"vary": {"noise.pseudo-reality.ground": [0, 0.1]}}, "would change nothing"),
        ({"vary": {"noise": ["varied", "simulation"]}, "noise": ["varied", "simulation"]}, "varied twice"),
        ({"vary": {"mission": ["aac", "exploration"]}}, "different robots"),
        ({"vary": {"mission": ["aac", BRIEF]}}, "two different missions are called aac"),
        ({"quantile": 25}, "--quantile must be a number from 0.01 to 0.5"),
        ({"quantile": 0.01, "budget": 50}, "first score takes 99 runs"),
        ({"vary": SIZES, "simulator": Command("true")}, "cannot be varied"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(options, message):
    with pytest.raises(InputError, match=message):
        design(BRIEF, "sorbet", **QUICK | options, out="out")
    assert not Path("out").exists()


def test_the_command_line_takes_lists_points_and_words():
    Path("stop.fsm").write_text(STOP)
    keys = ["duration=1", "regions.black.center=[0, 0.6], [0, 0]", "regions.white.color=white,gray"]
    done = swarmsmith(
        "evaluate", "aac", "stop.fsm", "--simulator", "builtin", *(w for k in keys for w in ("--vary", k))
    )
    assert done.stdout.count("regions.black.center: ") == 4 and "[0,0], regions.white.color: gray" in done.stdout
    done = swarmsmith(
        "design", "aac", "aggregation", "--vary", "duration=2", "--budget", "200", "--simulator", "builtin"
    )
    assert "mission=aggregation" in done.stdout and done.stderr.count("\n") == 1


@pytest.mark.filterwarnings("error")
def test_a_design_is_not_said_to_be_for_another_objective_on_its_second_mission():
    missions = [changed(name, duration=10) for name in ("aac", "aggregation")]
    assert len(evaluate(missions[1], design(missions, "random", **QUICK), simulator="builtin")) == 10


def constant(trajectory):
    return 777.0


def test_a_python_objective_also_scores_the_missions_that_are_named_later():
    vary = {"mission": ["aac", "shelter"], "duration": 1}
    table = evaluate(BRIEF.with_objective(constant), STOP, vary=vary, runs=1, simulator="builtin")
    assert table.score.tolist() == [777, 777]


def test_the_designs_own_score_is_for_a_noise_model_that_it_was_made_for():
    result = design(BRIEF, "random", vary={"noise": ["pseudo-reality", "varied"]}, **QUICK)
    assert result.score == np.mean(result.scores["pseudo-reality"])


@pytest.mark.parametrize(("key", "simulator"), [("noise.packet_loss", "builtin"), ("noise.wheels", "microscopic")])
def test_noise_that_has_no_effect_is_refused(key, simulator):
    for function, second in ((evaluate, MANUAL), (stress, MANUAL), (design, "random")):
        with pytest.raises(InputError, match=f"{key} would change nothing"):
            function("exploration", second, vary={key: [0, 0.5]}, simulator=simulator)


@pytest.mark.argos
def test_a_race_that_a_quantile_leaves_no_room_for_is_refused_at_once():
    with pytest.raises(InputError, match="needs a --budget of 4,950"):
        design(BRIEF, "sorbet", quantile=0.01, budget=400, finish_on="argos", out="out")
    assert not Path("out").exists()
