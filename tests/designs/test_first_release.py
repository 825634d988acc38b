"""What release 0.1.0 stored opens, and its searches go on as they would have."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from support import DATA, Interrupter, changed
from swarmsmith import InputError, Note, Sorbet, compare, design, load_design, study
from swarmsmith.designs.settings import folder_name


@pytest.fixture(autouse=True)
def old(scratch_folder):
    shutil.copytree(DATA / "designs", "old")


def again(**settings):
    return design(changed("aac", duration=10), budget=600, simulator="builtin", **settings)


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_finished_design_opens():
    finished = load_design("old/finished")
    assert str(finished.controller) == Path("old/finished/controller.fsm").read_text().strip()
    assert finished.history.runs.iloc[-1] == finished.runs
    assert again(out="old/finished", temperature=125) == finished


def test_the_papers_temperature_gives_the_same_search_bit_for_bit():
    again(out="new", temperature=125)
    for name in ("history.csv", "controller.fsm"):
        assert Path("new", name).read_bytes() == Path("old/finished", name).read_bytes()
    assert load_design("old/finished").scores.items() < load_design("new").scores.items()


def test_half_a_design_resumes():
    resumed = again(out="old/half", temperature=125, observer=(observer := Interrupter(10**9)))
    assert resumed.controller == load_design("old/finished").controller
    assert observer.resumed_from >= 300


@pytest.mark.parametrize("overwrite", [False, True])
def test_whoever_used_the_old_default_is_told_how_to_resume_and_loses_nothing(overwrite):
    before = files("old")
    with pytest.raises(InputError, match="To go on with it, add --temperature 125"):
        again(out="old/half", overwrite=overwrite)
    assert files("old") == before


def test_so_is_whoever_let_the_folder_be_named():
    folder = Path("designs", folder_name(load_design("old/finished").settings))
    shutil.copytree("old/half", folder)
    with pytest.warns(Note, match=f"{folder} .* add --temperature 125"):
        assert again(out=True).folder != folder
    assert again(out=True, temperature=125).folder == folder


def test_a_study_keeps_its_designs_at_the_old_temperature():
    shutil.copytree(DATA / "study", "study")
    before, file = files("study/designs"), Path("study/study.toml")
    with pytest.raises(InputError, match="To keep them, add temperature = 125"):
        study(file, "study")
    file.write_text(file.read_text().replace("[factors]", "[factors]\ntemperature = 125"))
    results = study(file, "study").results
    assert files("study/designs") == before
    assert results.score.tolist() == pytest.approx(pd.read_csv(DATA / "study/results.csv").score.tolist())


def spread(trajectory):
    return float(trajectory.positions[-1].std(axis=0).sum())


def test_a_design_for_a_python_objective_resumes_and_keeps_its_folder():
    mission = changed("aac", duration=2).with_objective(spread, "minimise")
    whole = design(mission, temperature=125, budget=100, simulator="builtin")
    folder = Path(shutil.copytree("old/python-objective", "designs/aac-icepop-seed1-00000000"))
    observer = Interrupter(10**9)
    resumed = design(mission, temperature=125, budget=100, simulator="builtin", out=True, observer=observer)
    assert (resumed.folder, resumed.controller) == (folder, whole.controller)
    assert observer.resumed_from >= 50


def test_a_design_of_sorbets_first_version_opens_and_is_never_taken_for_a_new_one():
    before, options = files("old"), {"budget": 100, "simulator": "builtin"}
    first = load_design("old/sorbet")
    assert first.history.runs.iloc[-1] == first.runs and "pseudo-reality" in str(first)
    with pytest.raises(InputError, match="holds a design of version 1 of this method"):
        design(changed("aac", duration=2), "sorbet", out="old/sorbet", **options)
    assert files("old") == before
    assert design(changed("aac", duration=2), "sorbet", out=True, **options).folder.name != folder_name(first.settings)


def test_two_versions_of_a_method_never_share_a_cell(monkeypatch):
    factors = {
        "mission": changed("aac", duration=2),
        "method": ["sorbet", "random"],
        "budget": 50,
        "simulator": "builtin",
    }
    plan = {"designs": 2, "factors": factors, "assessment": {"noise": "simulation"}}
    with monkeypatch.context() as patch:
        patch.setattr(Sorbet, "method_version", 1)
        first = study(plan, "out").results.drop(columns="method_version")  # as earlier releases wrote it
    with pytest.warns(Note, match="2 designs of an earlier version of sorbet"):
        second = study(plan, "out").results
    assert len(list(Path("out/designs").iterdir())) == 6
    assert list(compare(second).medians.group) == ["sorbet", "random"]
    joined = pd.concat([first.query("method == 'sorbet'"), second.query("method == 'sorbet'")])
    assert compare(joined).medians.n.tolist() == [2, 2]
