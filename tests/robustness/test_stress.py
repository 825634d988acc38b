"""`stress`, and the studies that vary the same things."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import EXPLORE, MANUAL, STOP, changed, swarmsmith
from swarmsmith import InputError, compare, design, evaluate, load_design, stress, study

BRIEF = changed("aac", duration=20, swarm={"robots": 8})
# It stays on black only while it keeps reading black.
FRAGILE = "chocolate 0: exploration(rwm=3), black-floor(p=1) -> 1; 1: stop, gray-floor(p=1) -> 0"
STURDY = "chocolate 0: exploration(rwm=3), black-floor(p=1) -> 1; 1: stop"


def weights(values, goal="maximise", **options):
    """Standing robots score the same under any noise, and in proportion to the weight."""
    mission = changed(BRIEF, duration=1, goal=goal)
    result = stress(mission, STOP, vary={"objective.0.weight": values}, **options)
    return [line for line in result.findings["aac"] if "weight" in line]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "over 0.9"),
        ({"tolerance": 0.35}, "over 0.65"),
        ({"goal": "minimise"}, "under 1.1"),
    ],
)
def test_the_limit_is_where_the_tolerated_loss_is_reached(options, expected):
    assert weights([0.2, 3], **options) == [f"depends on objective.0.weight being {expected}"]


def test_it_finds_the_noise_that_a_controller_depends_on():
    fragile, sturdy = stress(changed(BRIEF, duration=60), [FRAGILE, STURDY]).findings.values()
    (limit,) = re.findall(r"depends on ground noise being under ([\d.]+)", " ".join(fragile))
    # Below 0.03, black always reads as black.
    assert 0.05 < float(limit) < 0.1 and not any(re.search("light|packet", line) for line in fragile)
    assert not any(re.search(r"ground noise being under 0\.0", line) for line in sturdy)


def test_swarms_are_compared_by_the_score_per_robot_where_scores_add_up():
    everywhere = {"all": {"shape": "disc", "radius": 1.3}}
    for share in (False, True):
        term = {"kind": "presence", "regions": "all", "share": share}
        result = stress(changed(BRIEF, duration=1, regions=everywhere, objective=term), STOP, runs=2)
        assert result.findings == {"aac": []} and ("per robot" in str(result)) != share


def test_every_row_can_be_repeated_alone(simulator):
    mission = changed(BRIEF, duration=3)
    table = stress(mission, EXPLORE, runs=2, vary={"lights.0.intensity": [1]}, simulator=simulator).table
    sources = [f"noise.{source}" for source in ("wheels", "proximity", "light", "ground", "packet_loss")]
    assert list(table.key.unique()) == [*sources, "swarm.robots", "lights.0.intensity"]
    for row in table.groupby("key").tail(1).itertuples():
        vary = {row.key: int(row.value) if row.key == "swarm.robots" else row.value}
        assert evaluate(mission, EXPLORE, runs=1, seed=row.seed, vary=vary, simulator=simulator).score[0] == row.score


def test_a_khepera_has_only_the_noise_that_affects_it():
    mission = changed("exploration", duration=1.6)
    assert set(stress(mission, MANUAL, runs=2).table.key) == {"noise.wheels", "noise.proximity", "swarm.robots"}
    assert set(stress(mission, MANUAL, runs=2, simulator="microscopic").table.key) == {"swarm.robots"}


def test_a_swarm_that_does_not_fit_is_left_out_unless_it_is_asked_for():
    tight = changed(BRIEF, duration=1, swarm={"robots": 30, "start": "black"})
    assert stress(tight, STOP, runs=2).table.query("key == 'swarm.robots'").value.max() < 60
    with pytest.raises(InputError, match="robots"):
        stress(tight, STOP, vary={"swarm.robots": [60]})


def test_the_command_takes_a_designs_folder_and_writes_a_table_and_a_figure():
    design(changed(BRIEF, duration=2), "manual", manual=STURDY, simulator="builtin", out="made")
    command = ["stress", "made", "--vary", "regions.black.center=[0,0],[9,9]"]
    assert "regions.black" in swarmsmith(*command).stderr
    command[-1] = "regions.black.center=[0,0]"
    assert "aac: mean score" in swarmsmith(*command, "--out", "runs.csv", "--figure", "runs.svg").stdout
    assert (
        len(pd.read_csv("runs.csv").query("value == '[0,0]'")) == 64 and "Ground noise" in Path("runs.svg").read_text()
    )


def two_controllers(**assessment):
    Path("fragile.fsm").write_text(FRAGILE)
    Path("sturdy.fsm").write_text(STURDY)
    factors = {"mission": changed(BRIEF, duration=60), "method": "manual", "manual": ["fragile.fsm", "sturdy.fsm"]}
    return {"designs": 6, "factors": factors | {"simulator": "builtin"}, "assessment": {"runs": 24, **assessment}}


def test_a_study_assesses_variants_and_compare_tells_whose_drop_is_larger():
    results = study(two_controllers(vary={"noise": {"ground": [0.1]}, "swarm.robots": [4]}), "out").results
    assert list(results.noise.unique()) == ["simulation", "pseudo-reality", "noise.ground=0.1", "swarm.robots=4"]
    row = results.query("noise == 'swarm.robots=4'").iloc[-1]
    again = evaluate(
        f"out/{row.mission_file}", row.controller, runs=1, seed=row.seed, vary={"swarm.robots": 4}, simulator="builtin"
    )
    assert again.score[0] == row.score

    means = results.pivot_table("score", ["cell", "design"], "noise")
    drops = means["simulation"] - means["noise.ground=0.1"]
    (test,) = compare("out").drop_pairs.query("condition == 'noise.ground=0.1'").itertuples()
    assert test.p == pytest.approx(stats.mannwhitneyu(drops[0], drops[1]).pvalue) and test.p < 0.01 and test.A == 1

    stressed = stress("out", runs=2)
    assert len(stressed.findings) == 2 and stressed.table.groupby("group").controller.nunique().tolist() == [6, 6]
    assert len(stressed.figure().axes) == 6


def test_a_report_with_many_variants_keeps_its_boxes_and_its_tests():
    study(two_controllers(runs=1, vary={"duration": list(range(1, 10))}) | {"designs": 2}, "out")
    page = Path("out/report.html").read_text()
    assert "boxplots" in page and "duration=9" in page and 'class="problem"' not in page


def test_a_study_designs_with_variants_as_design_does():
    mission, vary = changed(BRIEF, duration=3), {"swarm": {"robots": [4, 12]}, "noise": ["simulation", "varied"]}
    factors = {"mission": mission, "method": "sorbet", "budget": 200, "simulator": "builtin"}
    plan = {"designs": 2, "factors": factors | {"vary": [{}, vary], "quantile": [0, 0.25]}}
    results = study(plan, "out").results
    assert results.groupby(["vary", "quantile"], dropna=False).cell.nunique().tolist() == [1, 1, 1, 1]
    stored = load_design(Path("out", results.folder.iloc[-1]))
    alone = design(
        mission, "sorbet", budget=200, seed=stored.settings["seed"], vary=vary, quantile=0.25, simulator="builtin"
    )
    assert (stored.controller, stored.scores) == (alone.controller, alone.scores)
    assert np.array_equal(study(plan, "out").results.score, results.score) and len(compare("out").medians) == 8


def test_variants_are_not_assessed_without_the_model_that_they_change():
    with pytest.raises(InputError, match=r"add that to assessment\.noise"):
        study(two_controllers(noise="pseudo-reality", vary={"duration": 1}), "out")
