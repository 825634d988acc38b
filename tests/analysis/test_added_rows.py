"""Runs of real robots, typed under a study's results."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from support import DATA
from swarmsmith import InputError, Note, compare, study

RESULTS = pd.read_csv(DATA / "study/results.csv", dtype=str).query("mission == 'aac'")
SIMULATED = RESULTS.query("noise == 'simulation'").astype({"score": float}).groupby("design").score.mean()


def with_rows(*rows):
    pd.concat([RESULTS, pd.DataFrame(rows)]).to_csv("results.csv", index=False)
    return "results.csv"


@pytest.mark.parametrize(
    "fields",
    [
        lambda own: {"design": own.design, "noise": "reality"},
        lambda own: {"folder": own.folder, "simulator": "reality", "battery": "3.9"},
        lambda own: own.to_dict() | {"noise": "reality", "simulator": "e-puck", "seed": "", "model_version": ""},
        lambda own: own.to_dict() | {"simulator": "reality"},
    ],
    ids=["little", "by folder", "copied", "noise left as it was"],
)
def test_a_real_run_joins_its_design_and_gets_a_drop(fields):
    designs = [own for _, own in RESULTS.drop_duplicates("design").iterrows()]
    result = compare(with_rows(*(fields(own) | {"score": 1} for own in designs)))
    assert result.medians.group.nunique() == 1
    drop = result.drops.set_index("condition").loc["reality"]
    assert (drop.n, drop["median"]) == (2, pytest.approx(SIMULATED.median() - 1))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"noise": "reality"}, "line 10 could be of 2 designs; fill in its design"),
        ({"design": 7, "noise": "reality"}, "line 10: no design of the study has design = 7"),
        ({"design": 0}, "line 10: say where this run was made"),
    ],
)
def test_a_row_that_fits_no_single_design_is_named(row, message):
    with pytest.raises(InputError, match=message):
        compare(with_rows(row | {"score": 1}))


def test_running_the_study_again_does_not_cost_the_added_rows():
    plan = {"designs": 1, "factors": {"mission": "aac", "duration": 1, "budget": 30, "simulator": "builtin"}}
    study(plan, "out")
    study(plan, "out")
    assert not list(Path("out").glob("results-edited*"))
    shutil.copy(with_rows({"design": 0, "noise": "reality", "score": 1}), "out")
    with pytest.warns(Note, match="results-edited-1.csv"):
        study(plan, "out")
    assert Path("out/results-edited-1.csv").read_bytes() == Path("results.csv").read_bytes()
