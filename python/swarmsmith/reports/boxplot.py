"""Notched boxplots."""

import textwrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from swarmsmith.analysis.boxes import Box, box_of
from swarmsmith.analysis.observations import SEPARATOR, Observations
from swarmsmith.display.figures import INK
from swarmsmith.errors import InputError
from swarmsmith.reports.panels import FONT_SIZE, add_legend, lay_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Neighbours differ in lightness or in hatching, and so also in gray and with colour blindness.
_FILLS = ("#56a0d8", "#ffe3a3")
_HATCHES = ("", "////", "....", "xxxx")
MAX_SIDE_BY_SIDE = len(_FILLS) * len(_HATCHES)
_INCHES_PER_BOX, _INCHES_PER_LETTER = 0.27, 0.068
_LETTERS_PER_LINE = 18


def draw_boxes(observations: Observations, axes: Any = None) -> "Figure":
    from matplotlib.patches import Patch

    table = observations.table
    conditions = list(table.condition.cat.categories)
    if len(conditions) > MAX_SIDE_BY_SIDE:
        raise InputError(
            f"that makes {len(conditions)} conditions side by side, more than the limit of {MAX_SIDE_BY_SIDE}; "
            "choose with --by or --only"
        )
    groups = int(table.groupby(["mission", "part"], observed=True).group.nunique().max())
    longest = max(len(line) for name in table.group.cat.categories for line in _tick_label(name).split("\n"))
    slot = max(_INCHES_PER_BOX * len(conditions) + 0.14, _INCHES_PER_LETTER * longest + 0.1)
    figure, panels = lay_out(observations, max(2.8, 0.8 + groups * slot), axes)
    for panel, rows in panels:
        _draw_panel(panel, rows, conditions)
        panel.set_xlabel(observations.axis[:1].upper() + observations.axis[1:], fontsize=FONT_SIZE, parse_math=False)
    if len(conditions) > 1:
        entries = {name: Patch(**_style(index)) for index, name in enumerate(conditions)}
        add_legend(figure, dict(entries), panels, is_ours=axes is None)
    return figure


def _draw_panel(axes: "Axes", rows: pd.DataFrame, conditions: list[str]) -> None:
    groups = list(rows.group.cat.remove_unused_categories().cat.categories)
    step = 0.8 / len(conditions)
    for index, condition in enumerate(conditions):
        samples = rows[rows.condition == condition].groupby("group", observed=True).score
        offset = (index - (len(conditions) - 1) / 2) * step
        boxes = {groups.index(name) + offset: box_of(sample) for name, sample in samples}
        if boxes:
            _draw(axes, boxes, min(0.84 * step, 0.5), _style(index))
    axes.set_xticks(range(len(groups)), list(map(_tick_label, groups)), parse_math=False)
    axes.set_xlim(-0.55, len(groups) - 0.45)


def _draw(axes: "Axes", boxes: dict[float, Box], width: float, style: dict[str, Any]) -> None:
    """A few collections for all boxes, which is far faster than matplotlib's six artists for each."""
    from matplotlib.collections import LineCollection, PolyCollection

    outlines, thin, medians, outliers = [], [], [], []
    for x, box in boxes.items():
        heights = [box.hinges[0], box.notch[0], box.median, box.notch[1], box.hinges[1]]
        side = list(zip([width / 2, width / 2, width / 4, width / 2, width / 2], heights, strict=True))
        outlines.append([(x + dx, y) for dx, y in side] + [(x - dx, y) for dx, y in reversed(side)])
        medians.append([(x - width / 4, box.median), (x + width / 4, box.median)])
        for hinge, end in zip(box.hinges, box.whiskers, strict=True):
            thin += [[(x, hinge), (x, end)], [(x - width / 4, end), (x + width / 4, end)]]
        outliers += [(x, y) for y in box.outliers]
    axes.add_collection(LineCollection(thin, colors=INK, linewidths=0.8, label="_whiskers"))
    axes.add_collection(PolyCollection(outlines, **style, zorder=2.1, label="_boxes"))
    axes.add_collection(LineCollection(medians, colors="black", linewidths=2.2, zorder=3, label="_medians"))
    circles: dict[str, Any] = {"markersize": 3.5, "fillstyle": "none", "markeredgewidth": 0.7, "color": INK}
    if outliers:
        axes.plot(*zip(*outliers, strict=True), "o", **circles, rasterized=len(outliers) > 2000, label="_outliers")
    axes.autoscale_view()


def _style(index: int) -> dict[str, Any]:
    return {"facecolor": _FILLS[index % 2], "hatch": _HATCHES[index // 2], "edgecolor": INK, "linewidth": 0.8}


def _tick_label(name: str) -> str:
    lines = [textwrap.fill(part, _LETTERS_PER_LINE, max_lines=4, placeholder="…") for part in name.split(SEPARATOR)]
    return "\n".join(lines)
