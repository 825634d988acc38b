import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from swarmsmith import compare


def table(samples, **columns):
    rows = [(name, design, score) for name, sample in samples.items() for design, score in enumerate(sample)]
    return pd.DataFrame(rows, columns=["method", "design", "score"]).assign(**columns)


THREE = {"a": [1, 2, 3, 4, 6], "b": [5, 7, 8, 9, 11], "c": [10, 12, 13, 14, 15]}


def test_three_groups_by_hand():
    found = compare(table(THREE))
    assert (found.omnibus.H[0], found.omnibus.p[0]) == pytest.approx((11.52, 0.003151), abs=1e-6)
    # Of 252 ways to split ten ranks, 2 are as extreme as one inversion on one side, and 1 as none.
    assert found.pairs.p.tolist() == pytest.approx([4 / 252, 2 / 252, 4 / 252])
    assert found.pairs.p_holm.tolist() == pytest.approx([8 / 252, 6 / 252, 8 / 252])
    assert found.pairs.A.tolist() == pytest.approx([1 / 25, 0, 1 / 25])
    near, far = 2 * stats.norm.sf([1.697056, 3.394113])
    assert found.pairs.p_dunn.tolist() == pytest.approx([2 * near, 3 * far, 2 * near], rel=1e-5)


def test_the_median_of_twenty_lies_between_the_sixth_and_the_fifteenth():
    row = compare(table({"a": range(1, 21)})).medians.iloc[0]
    assert (row.n, row["median"], row.low, row.high) == (20, 10.5, 6, 15)


def test_more_runs_of_the_same_designs_add_no_evidence():
    once, often = compare(table(THREE)), compare(pd.concat([table(THREE)] * 50))
    pd.testing.assert_frame_equal(once.pairs, often.pairs)
    assert often.medians.n.tolist() == [5, 5, 5]


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(0, 30), min_size=1, max_size=11), min_size=2, max_size=4))
def test_each_pair_is_tested_as_scipy_would_alone(samples):
    for row in compare(table(dict(zip("abcd", samples, strict=False))), by="method").pairs.itertuples():
        first, second = (samples["abcd".index(name)] for name in (row.first, row.second))
        assert row.p == pytest.approx(np.nan_to_num(stats.mannwhitneyu(first, second).pvalue, nan=1))


def test_friedman_ranks_put_the_best_first_whether_scores_or_costs():
    scores = table({"a": [3, 3], "b": [2, 1], "c": [1, 2]}, mission="m", goal="maximise")
    costs = table({"a": [1, 1], "b": [2, 2], "c": [3, 3]}, mission="n", goal="minimise")
    found = compare(pd.concat([scores, costs])).friedman
    assert found.mean_rank.tolist() == [1, 2.25, 2.75]
    assert found.p[0] == pytest.approx(np.exp(-(4**2 + 9**2 + 11**2 - 48 * 4) / 4 / 2))


@pytest.mark.parametrize(("goal", "sign"), [("maximise", 1), ("minimise", -1)])
def test_the_drop_pairs_each_design_with_itself(goal, sign):
    simulated = np.array([100, 200, 300, 400, 500, 600, 700])
    real = table({"a": simulated - sign * np.arange(1, 8)}, noise="pseudo-reality").iloc[::-1]
    row = compare(pd.concat([table({"a": simulated}, noise="simulation"), real]).assign(goal=goal)).drops.iloc[0]
    assert (row["median"], row.percent, row.p) == pytest.approx((4, 1, 2 / 2**7))


def test_identical_scores_show_no_difference():
    same = [table({name: [0] * 4 for name in "abc"}, mission=m, noise=n) for m in "mn" for n in ("simulation", "real")]
    found = compare(pd.concat(same))
    assert {*found.omnibus.p, *found.pairs.p_holm, *found.pairs.p_dunn, *found.friedman.p, *found.drops.p} == {1}
    assert "Friedman" in str(found)


def test_sorting_the_rows_changes_no_test():
    rng = np.random.default_rng(1)
    rows = pd.concat(table({name: rng.normal(size=20) for name in "ab"}, mission=m) for m in "mn")
    for scores in (rows, rows.drop(columns="design")):
        plain, in_order = compare(scores), compare(scores.sort_values(["mission", "method", "score"]))
        pd.testing.assert_frame_equal(plain.friedman, in_order.friedman)


def study_table(**levels):
    rows = [(design, noise) for design in range(3) for noise in ("simulation", "real")]
    runs = pd.DataFrame(rows, columns=["design", "noise"]).assign(design_seed=1, score=[9, 8, 7, 5, 6, 3])
    return pd.DataFrame({"mission": "m", **levels, "cell": 0, **runs})


def test_joined_studies_keep_their_cells_apart():
    for other in (study_table(method="b"), study_table(method="a").assign(lab="far")):
        assert compare(pd.concat([study_table(method="a"), other])).medians.n.tolist() == [3] * 4


def test_any_column_of_a_study_can_stand_side_by_side_or_split():
    both = pd.concat([study_table(method="a"), study_table(method="b").assign(cell=1)])
    assert compare(both, hue="method").drops["median"].tolist() == [2, 2]
    assert set(compare(both, split="noise").medians.part) == {"noise simulation", "noise real"}
    assert compare(both, by="design").medians.n.tolist() == [1] * 12
