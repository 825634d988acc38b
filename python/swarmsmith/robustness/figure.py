"""The figure of `stress`: a panel for each mission and key, and in it a line for each group."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from swarmsmith.display.figures import FAINT, INK
from swarmsmith.missions.variants import value_text
from swarmsmith.reports.convergence import line_style, mean_band
from swarmsmith.reports.panels import FONT_SIZE, add_legend, style_axes
from swarmsmith.robustness.curves import Curve
from swarmsmith.robustness.sweeps import key_in_words

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLUMNS, _WIDTH, _HEIGHT = 3, 2.7, 2.1  # the last two in inches


def draw_stress(curves: Sequence[Curve]) -> "Figure":
    from matplotlib.figure import Figure

    panels: dict[str, dict[str, list[Curve]]] = {}
    for curve in curves:
        panels.setdefault(curve.group.mission.name, {}).setdefault(curve.sweep.key, []).append(curve)
    columns = min(_COLUMNS, max(map(len, panels.values())))
    rows = [-(-len(keys) // columns) for keys in panels.values()]
    figure = Figure(figsize=(columns * _WIDTH + 0.6, sum(rows) * _HEIGHT + 0.2), layout="constrained")
    grid, names = figure.add_gridspec(sum(rows), columns), list(dict.fromkeys(curve.group.name for curve in curves))
    entries: dict[str, Artist] = {}
    for number, (mission, keys) in enumerate(panels.items()):
        first = None
        for index, own in enumerate(keys.values()):
            axes = figure.add_subplot(grid[sum(rows[:number]) + index // columns, index % columns], sharey=first)
            first = first or axes
            style_axes(axes)
            entries |= _draw_panel(axes, own, names)
            if index % columns == 0:
                quantity = "score" if own[0].group.mission.goal == "maximise" else "cost"
                axes.set_ylabel(f"{mission}: {quantity}", fontsize=FONT_SIZE, color=INK, parse_math=False)
    if len(names) > 1:
        add_legend(figure, entries, (), is_ours=True)
    return figure


def _draw_panel(axes: "Axes", curves: list[Curve], names: list[str]) -> dict[str, "Artist"]:
    is_numeric = all(curve.sweep.is_numeric for curve in curves)
    ticks = list(dict.fromkeys(value_text(point.value) for curve in curves for point in curve.points))

    def place(value: Any) -> Any:
        return value if is_numeric else ticks.index(value_text(value))

    lines: dict[str, Artist] = {}
    for curve in curves:
        frames = []
        for point in curve.points:
            scores = curve.comparable(point.value, point.scores)
            observed = scores.mean(axis=1) if len(scores) > 1 else scores[0]  # designs, or else runs
            frames.append(pd.DataFrame({"x": place(point.value), "score": observed, "unit": range(len(observed))}))
        band, style = mean_band(pd.concat(frames)), line_style(names.index(curve.group.name))
        if is_numeric:
            axes.fill_between(band.index, band.low, band.high, color=style["color"], alpha=0.16, linewidth=0)
        else:
            axes.vlines(band.index, band.low, band.high, color=style["color"], linewidth=1)
            style["linestyle"] = "none"
        (lines[curve.group.name],) = axes.plot(band["mean"], **style)
        axes.axvline(place(curve.sweep.usual), color=FAINT, linestyle=":", linewidth=1)
    if not is_numeric:
        axes.set_xlim(-0.5, len(ticks) - 0.5)
        axes.set_xticks(range(len(ticks)), ticks, rotation=30, ha="right", parse_math=False)
    name = key_in_words(curves[0].sweep.key)
    name = name if name == curves[0].sweep.key else name.capitalize()
    axes.set_xlabel(
        name + f" (score per {curves[0].sweep.usual} robots)" * curves[0].is_per_robot,
        fontsize=FONT_SIZE,
        parse_math=False,
    )
    return lines
