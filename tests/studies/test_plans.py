from pathlib import Path

import pytest

from support import GATHER, ROOT
from swarmsmith import IcePop, InputError, load_mission, parse_machine, study
from swarmsmith.studies.plan import load_plan

BASE = {"mission": "aac", "simulator": "builtin"}


def plan(keys=None, **factors):
    return load_plan({"factors": BASE | factors, **(keys or {})})


def test_the_papers_experiments_share_their_default_cells():
    paper = load_plan(ROOT / "experiments/icepop-paper.toml")
    sizes = {name: len(cells) for name, cells in paper.experiments.items()}
    assert sizes == {"budget": 10, "sample-size": 18, "restart": 24, "method": 12}
    assert len(paper.cells) == 10 + 12 + 18 + 6
    assert len(paper.selected(["budget=25000", "Mission=AAC"])) == 1 + 2 + 3 + 1
    assert len(paper.selected({"experiment": "method", "budget": [25_000, 50_000]})) == 8


@pytest.mark.parametrize("file", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda path: path.name)
def test_every_shipped_study_is_valid(file):
    assert load_plan(file).cells


def test_a_setting_applies_only_to_the_methods_that_have_it():
    cells = plan(method=["icepop", "chocolate"], restart=["fixed", "once"]).cells
    assert [(c.levels["method"], c.levels["restart"]) for c in cells] == [
        ("icepop", "fixed"),
        ("icepop", "once"),
        ("chocolate", None),
    ]


def test_any_setting_of_a_mission_can_be_a_factor():
    factors = {"swarm": {"robots": [5, 20]}, "lights.0.intensity": 1, "noise.simulation.wheels": 0.2}
    small, usual = (cell.mission for cell in plan(**factors, **{"regions.black.center": [[0, 0.5]]}).cells)
    assert (small.swarm.robots, usual.swarm.robots, small.lights[0].intensity) == (5, 20, 1)
    assert small.regions["black"].center == (0, 0.5)
    assert small.noise_models["simulation"].wheels == 0.2
    assert small.noise_models["pseudo-reality"] == load_mission("aac").noise_models["pseudo-reality"]


def test_naming_a_default_gives_the_same_cell():
    named = plan(duration=120, restart="FIXED", temperature="Auto", max_states=4, **{"noise.simulation.wheels": 0.05})
    assert named.cells[0].key == plan().cells[0].key


def test_cells_have_seeds_of_their_own_unless_asked():
    own = plan(budget=[1000, 2000])
    assert len({own.design_seed(cell, repetition) for cell in own.cells for repetition in range(20)}) == 40
    common = plan({"common_seeds": True, "seed": 7}, budget=[1000, 2000])
    assert [common.design_seed(cell, 2) for cell in common.cells] == [9, 9]


def test_files_are_found_beside_the_study_file():
    Path("é dir").mkdir()
    Path("é dir/start.fsm").write_text(GATHER)
    Path("é dir/mine.toml").write_bytes((ROOT / "tests/data/horseshoe.toml").read_bytes())
    text = '\ufeff[factors]\r\nMission = "mine.toml"\r\n\r\ninitial = ["stop", "start.fsm"]\r\nSample-Size = 3\r\n'
    Path("é dir/s.toml").write_text(text, encoding="utf-8")
    cells = load_plan("é dir/s.toml").cells
    assert [cell.method.initial for cell in cells] == ["stop", parse_machine(GATHER)]
    assert cells[0].method.sample_size == 3


@pytest.mark.parametrize(
    ("keys", "factors", "message"),
    [
        ({}, {"budgett": 5}, "did you mean 'budget'"),
        ({}, {"budget": []}, "budget has no levels"),
        ({}, {"budget": "many"}, "budget must be a whole number"),
        ({}, {"budget": 5}, "less than the first step"),
        ({}, {"budget": 100, "Budget": 200}, "given twice"),
        ({}, {"mission": 3}, "a name or a file"),
        ({}, {"method": 3}, "unknown method"),
        ({}, {"behaviours": 3}, "behaviour"),
        ({}, {"initial": 3}, "expected controllers"),
        ({}, {"restart": 3}, "unknown restart"),
        ({}, {"acceptance": True}, "unknown acceptance"),
        ({}, {"method": "sorbet", "cooling": 0.5}, "none of its methods has the setting cooling"),
        ({}, {"swarm.robot": 3}, "did you mean 'robots'"),
        ({}, {"swarm.robots": 0}, "swarm.robots"),
        ({}, {"lights.4.intensity": 3}, "unknown position"),
        ({}, {"method": [IcePop(), IcePop(temperature=3)]}, "a name of its own"),
        ({}, {"budget": range(100, 300), "temperature": range(200)}, "limit of 10,000"),
        ({"design": 3}, {}, "did you mean 'designs'"),
        ({"designs": 10_000, "assessment": {"runs": 10_000}}, {}, "assessment runs, more than the limit"),
        ({"assessment": {"noise": "real"}}, {}, "unknown noise model"),
        ({"assessment": {"simulator": "webots"}}, {}, "unknown simulator"),
        ({"split": "colour"}, {}, "unknown factor"),
        ({"budget": 100}, {}, r"belongs under \[factors\]"),
        ({"format": 2}, {}, "upgrade"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(keys, factors, message):
    with pytest.raises(InputError, match=message):
        study({"factors": BASE | factors, **keys}, "out")
    assert not Path("out").exists()


def test_a_dry_run_counts_the_runs_and_writes_nothing():
    outline = study({"designs": 3, "factors": BASE | {"budget": [1000, 2000]}}, "out", dry_run=True).outline
    assessments, checkpoints = 6 * 2 * 10, 3 * (5 + 10) * 8
    assert outline.startswith(f"2 cells, 6 designs, {9000 + assessments + checkpoints:,} runs. That should take about")
    assert not Path("out").exists()
