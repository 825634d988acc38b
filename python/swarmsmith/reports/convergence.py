"""Convergence plots: the mean over designs of what each would have returned, with 95 % bands."""

from typing import TYPE_CHECKING, Any

import pandas as pd
from scipy import stats

from swarmsmith.analysis.observations import Observations
from swarmsmith.analysis.reading import MARKS
from swarmsmith.display.figures import FAINT, INK, state_colour
from swarmsmith.reports.panels import FONT_SIZE, add_legend, lay_out

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "osD^vPX"


def mean_band(rows: pd.DataFrame) -> pd.DataFrame:
    """By `x`, from Student's t. Points that only some of the designs had reached would bias the mean."""
    points = rows.groupby("x").score.agg(["mean", "sem", "count"])
    points = points[points["count"] == rows.unit.nunique()]
    half = stats.t.ppf(0.975, points["count"] - 1) * points["sem"]
    return pd.DataFrame({"mean": points["mean"], "low": points["mean"] - half, "high": points["mean"] + half})


def line_style(index: int) -> dict[str, Any]:
    look = {"color": state_colour(index), "marker": _MARKERS[index % len(_MARKERS)]}
    return look | {"linestyle": _DASHES[index % len(_DASHES)], "linewidth": 1.3, "markersize": 3.5}


def draw_convergence(observations: Observations, axes: Any = None) -> "Figure":
    from matplotlib.ticker import EngFormatter

    groups: list[Any] = list(observations.table.groupby(["group", "condition"], observed=True).groups)
    figure, panels = lay_out(observations, 3.8 if observations.table.mission.nunique() > 1 else 5.2, axes)
    entries: dict[Any, Artist] = {}
    for panel, rows in panels:
        for name, own in rows.groupby(["group", "condition"], observed=True):
            style, band = line_style(groups.index(name)), mean_band(own)
            if list(band.index) == [0]:  # a controller that no search made holds throughout
                del style["marker"]
                entries[name] = panel.axhline(band["mean"].iloc[0], **style)
                continue
            (entries[name],) = panel.plot(band["mean"], markevery=0.12, **style)
            panel.fill_between(band.index, band.low, band.high, color=style["color"], alpha=0.16, linewidth=0)
        _draw_marks(panel, rows)
        has_steps = "boundary" in rows and rows.boundary.notna().any()
        panel.set_xlabel("Equivalent spatial runs" if has_steps else "Runs", fontsize=FONT_SIZE)
        panel.set_xlim(left=0)
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    if len(groups) > 1:
        several = observations.table.condition.nunique() > 1
        names = {", ".join(filter(None, name[: 1 + several])): entries[name] for name in groups}
        add_legend(figure, names, panels, axes is None, observations.axis)
    return figure


def _draw_marks(panel: "Axes", rows: pd.DataFrame) -> None:
    """Those that the panel's cells agree on."""
    line: dict[str, Any] = {"color": FAINT, "linestyle": ":", "linewidth": 1}
    words: dict[str, Any] = {"fontsize": FONT_SIZE - 2, "color": INK, "textcoords": "offset points"}
    for name in (name for name in MARKS if name in rows and rows[name].nunique() == 1):
        value = rows[name].max()
        if name == "boundary":
            panel.axvline(value, **line)
            panel.annotate("step 2", (value, 1), (3, -8), xycoords=("data", "axes fraction"), **words)
        else:
            panel.axhline(value, **line)
            panel.update_datalim([(0, value - 0.04)])  # room for its name
            side: dict[str, Any] = {
                "va": "bottom" if name == MARKS[1] else "top",
                "xycoords": ("axes fraction", "data"),
            }
            panel.annotate(name.replace("_", " "), (0, value), (4, 2 if name == MARKS[1] else -2), **side, **words)
            panel.autoscale_view()
