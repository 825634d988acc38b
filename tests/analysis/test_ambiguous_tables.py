"""A table that could mean two things stops with the cause, and an option or a correction then settles it."""

from pathlib import Path

import pandas as pd
import pytest

from support import CASES, EXPLORE, STOP, changed
from swarmsmith import InputError, compare, evaluate, plot

TABLES = CASES / "tables"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("decimal-comma", {}, "line 2: the last column comment holds 5, which looks like the decimals"),
        ("thousands-dot", {}, "thousands or decimals"),
        ("row-of-means", {"score": ["IcePop", "Sorbet"]}, "line 11, the row below the gap"),
        ("repetitions", {}, "Which column names the design.*repetition"),
        ("cost", {"score": "cost"}, "--goal maximise or --goal minimise"),
        ("joined-evaluations", {}, "tells them apart"),
    ],
)
def test_an_ambiguous_table_names_the_cause(name, options, message):
    with pytest.raises(InputError, match=message):
        compare(TABLES / f"{name}.csv", **options)


@pytest.mark.parametrize("column", ["repetition", "Replicate", "seed", "design_id", "trial"])
def test_runs_are_never_counted_as_designs(column):
    table = pd.read_csv(TABLES / "repetitions.csv").rename(columns={"repetition": column})
    with pytest.raises(InputError, match="--design"):
        compare(table)
    result = compare(table, design=column)
    # Three against three, wholly apart, is 2 of the 20 ways to split six.
    assert (result.medians.n.tolist(), result.pairs.p[0]) == ([3, 3], pytest.approx(0.1))
    assert compare(table, design="none").medians.n.tolist() == [30, 30]


def test_the_cheaper_method_ranks_first_and_the_ranking_says_why():
    table = pd.read_csv(TABLES / "cost.csv")
    cheaper = table.groupby("method").cost.mean().idxmin()
    result = compare(TABLES / "cost.csv", score="cost", goal="minimise")
    assert result.friedman.set_index("group").mean_rank[cheaper] == 1
    assert set(result.friedman.better) == {"lower"} and "lower" in str(result)


def test_the_goal_cost_is_minimised_and_an_unknown_goal_is_refused():
    table = pd.read_csv(TABLES / "goal-cost.csv")
    assert compare(table).friedman.equals(compare(table.replace("cost", "minimise")).friedman)
    assert not compare(table).friedman.equals(compare(table.replace("cost", "maximise")).friedman)
    with pytest.raises(InputError, match="unknown goal 'fast'; the goals are maximise and minimise"):
        compare(table.replace("cost", "fast"))


def test_scores_and_costs_never_share_a_panel():
    table = pd.DataFrame({"method": list("abab") * 2, "goal": ["max"] * 4 + ["min"] * 4, "score": range(8)})
    assert sorted(axes.get_ylabel() for axes in plot(table).axes) == ["Cost", "Score"]


def test_joined_evaluations_keep_their_controllers_apart():
    tables = [evaluate(changed("aac", duration=1), each, runs=4, simulator="builtin") for each in (STOP, EXPLORE)]
    pd.concat(tables).to_csv("joined.csv", index=False)
    assert compare("joined.csv").medians["median"].tolist() == [table.score.median() for table in tables]


@pytest.mark.parametrize(
    "text",
    [
        "method,score,\nA,31,5\nA,28,\nB,22,4\n",
        "method,score,robot\nA,31,5\nA,28,e1\nB,22,e2\n",
        "method,score,notes\nA,1,250\nA,980,\n",
        "method;score\nA;1 250\nA;980\n",
        "method;score\nA;1'250\nA;980\n",
    ],
)
def test_no_stray_separator_cuts_a_number_short(text):
    Path("t.csv").write_text(text)
    with pytest.raises(InputError, match=r"line 2"):
        compare("t.csv")


def test_a_typeset_minus_is_read_and_thousands_are_blamed_only_where_they_are():
    Path("t.csv").write_text("method,score\na,−0.3013\na,−0.1013\n", encoding="utf-8")
    assert compare("t.csv").medians["median"][0] == pytest.approx(-0.2013)
    Path("t.csv").write_text("method,score\na,(0.3013)\na,2\n")
    with pytest.raises(InputError, match=r"no number: '\(0.3013\)'$"):
        compare("t.csv")
