import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import cbook
from matplotlib.figure import Figure
from PIL import Image

from support import swarmsmith
from swarmsmith import InputError, plot
from swarmsmith.analysis.boxes import box_of
from swarmsmith.display.figures import render


@pytest.mark.parametrize(
    ("sample", "median", "hinges", "whiskers", "half_notch", "outliers"),
    [
        ([1, 2, 3, 4, 5, 6, 7, 8, 30], 5, (3, 7), (1, 8), 1.58 * 4 / 3, [30]),
        ([4, 1, 3, 2], 2.5, (1.75, 3.25), (1, 4), 1.185, []),  # the notch passes both hinges
        ([-3, 2, 3, 4, 5, 6, 7, 8, 13], 5, (3, 7), (-3, 13), 1.58 * 4 / 3, []),  # both ends on the fences
        ([0.1, 0.7, 0.8, 1.1, 1.7], 0.8, (0.7, 1.1), (0.1, 1.7), 1.58 * 0.4 / 5**0.5, []),  # so too, but for rounding
        ([1, 2, 2, 2, 2, 2, 2, 2, 9], 2, (2, 2), (2, 2), 0, [1, 9]),
        ([0, 0, 0, 100], 0, (0, 25), (0, 25), 19.75, [100]),  # nothing between the hinge and the fence
        ([7, 7, 7], 7, (7, 7), (7, 7), 0, []),
        ([7], 7, (7, 7), (7, 7), 0, []),
    ],
)
def test_boxes_match_hand_calculations(sample, median, hinges, whiskers, half_notch, outliers):
    box = box_of(sample)
    expected = [median, *hinges, *whiskers, median - half_notch, median + half_notch]
    assert [box.median, *box.hinges, *box.whiskers, *box.notch] == pytest.approx(expected)
    assert box.outliers == outliers


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=30))
def test_boxes_match_matplotlibs_but_for_its_notch_factor(sample):
    box, (theirs,) = box_of(sample), cbook.boxplot_stats(sample)
    assert (*box.whiskers, *box.outliers) == (theirs["whislo"], theirs["whishi"], *sorted(theirs["fliers"]))
    assert box.notch[1] - box.median == pytest.approx((theirs["cihi"] - theirs["med"]) * 1.58 / 1.57)


def drawn(axes, label):
    return [path.vertices for each in axes.collections if each.get_label() == label for path in each.get_paths()]


def test_the_drawing_has_those_numbers_and_a_design_is_one_observation():
    means = [1, 2, 3, 4, 5, 6, 7, 8, 30]
    table = pd.DataFrame({"design": np.repeat(range(9), 2), "score": np.repeat(means, 2) + [-50, 50] * 9})
    axes = (figure := Figure()).add_subplot()
    assert plot(table, ax=axes) is figure
    (outline,) = drawn(axes, "_boxes")
    assert outline[:5, 1] == pytest.approx([3, 5 - 1.58 * 4 / 3, 5, 5 + 1.58 * 4 / 3, 7])
    assert {y for line in drawn(axes, "_whiskers") for y in line[:, 1]} == {1, 3, 7, 8}
    assert [list(line.get_ydata()) for line in axes.lines] == [[30]]
    assert axes.get_ylim()[0] < 1 < 30 < axes.get_ylim()[1]


def two_noises():
    rows = [(m, b, n, b + k) for m in "xy" for b in (100, 20) for n in ("simulation", "real") for k in range(6)]
    return pd.DataFrame(rows, columns=["mission", "budget", "noise", "score"])


def test_missions_get_panels_and_noises_stand_side_by_side_apart_in_gray():
    figure = plot(two_noises())
    assert [axes.get_title() for axes in figure.axes] == ["x", "y"]
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == ["20", "100"]
    assert [line[:, 0].mean() for line in drawn(figure.axes[0], "_medians")] == pytest.approx([-0.2, 0.8, 0.2, 1.2])
    dark, light = (patch.get_facecolor()[:3] @ np.array([0.3, 0.59, 0.11]) for patch in figure.legends[0].get_patches())
    assert light - dark > 0.25
    with pytest.raises(InputError, match="2 panels"):
        plot(two_noises(), ax=Figure().add_subplot())


def test_users_labels_are_not_read_as_formulas():
    table = two_noises().replace({"x": r"$\bad{$", "real": r"_$\bad{$"}).rename(columns={"budget": r"$\bad{$"})
    assert render(plot(table), ".svg").decode().count(r"$\bad{$") == 4


def test_the_command_writes_the_format_that_is_named_and_overwrites_nothing():
    two_noises().to_csv("mine.csv", index=False)
    assert swarmsmith("plot", "mine.csv", "--out", "a.png", "--only", "mission=X").returncode == 0
    assert Image.open(io.BytesIO(Path("a.png").read_bytes())).width > 800
    plot("mine.csv", "a.pdf")
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match="--overwrite"):
        plot("mine.csv", "a.pdf")


def test_convergence_bands_are_students_t_over_designs():
    table = pd.DataFrame({"design": [0, 0, 1, 1, 2, 2, 2], "runs": [10, 20] * 3 + [5], "score": [1, 5, 2, 5, 3, 8, 99]})
    (axes,) = plot(table, kind="convergence").axes
    assert axes.lines[0].get_xydata().tolist() == [[10, 2], [20, 6]]
    band = axes.collections[0].get_paths()[0].vertices
    assert band[band[:, 0] == 10, 1].max() == pytest.approx(2 + 4.302653 / 3**0.5)


def test_convergence_curves_side_by_side_are_told_apart():
    table = pd.DataFrame({"method": list("aabb"), "design": 0, "runs": [10, 20] * 2, "score": [1, 2, 3, 4]})
    figure = plot(table, kind="convergence", hue="method")
    assert len({line.get_color() for line in figure.axes[0].lines}) == 2
    assert [text.get_text().strip() for text in figure.legends[0].get_texts()] == ["a", "b"]


def test_a_search_that_names_its_result_late_is_not_drawn_from_the_start():
    (axes,) = plot(pd.DataFrame({"design": [0, 1], "runs": 600, "score": [1, 3]}), kind="convergence").axes
    assert axes.lines[0].get_xydata().tolist() == [[600, 2]]
