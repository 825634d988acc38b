"""The grid that boxplots and convergence plots share: a row for each mission, a column for each part."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from swarmsmith.analysis.observations import Observations
from swarmsmith.display.figures import INK
from swarmsmith.errors import InputError

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FONT_SIZE = 9
_HEIGHT, _WIDEST_ROW = 2.9, 11.0  # inches

Panel = tuple["Axes", pd.DataFrame]


def lay_out(observations: Observations, width: float, given: Any) -> tuple["Figure", list[Panel]]:
    """Titled axes with their observations, in a new figure unless the caller has `given` axes."""
    from matplotlib.figure import Figure

    table = observations.table
    groups = list(table.groupby(["mission", "part"], observed=True))
    if given is not None:
        if len(places := list(np.ravel(given))) != len(groups):
            raise InputError(f"the table makes {len(groups)} panels; give as many axes, or choose with only=")
    else:
        missions, parts = list(table.mission.cat.categories), list(table.part.cat.categories)
        is_grid = len(missions) > 1 and 1 < len(parts) <= 6
        columns = len(parts) if is_grid else min(len(groups), max(1, int(_WIDEST_ROW / width)))
        rows = len(missions) if is_grid else -(-len(groups) // columns)
        figure = Figure(figsize=(columns * width, rows * _HEIGHT + 0.3), layout="constrained")
        grid, places = figure.add_gridspec(rows, columns), []
        first_of_mission: dict[object, Axes] = {}
        for index, ((mission, part), _) in enumerate(groups):
            place = grid[missions.index(mission), parts.index(part)] if is_grid else grid[index]
            places.append(figure.add_subplot(place, sharey=first_of_mission.get(mission)))
            first_of_mission.setdefault(mission, places[-1])
    for axes, (key, rows_of_panel) in zip(places, groups, strict=True):
        axes.set_title(", ".join(filter(None, map(str, key))), fontsize=FONT_SIZE + 1, color=INK, parse_math=False)
        quantity = observations.quantity or ("cost" if rows_of_panel.sign.iloc[0] < 0 else "score")
        axes.set_ylabel(quantity.capitalize(), fontsize=FONT_SIZE, parse_math=False)
        style_axes(axes)
    return places[0].figure, [(axes, rows) for axes, (_, rows) in zip(places, groups, strict=True)]


def style_axes(axes: "Axes") -> None:
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.tick_params(labelsize=FONT_SIZE - 1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e3e6ea", linewidth=0.6)
    axes.set_axisbelow(True)


def add_legend(
    figure: "Figure", entries: dict[str, "Artist"], panels: Sequence[Panel], is_ours: bool, title: str = ""
) -> None:
    style: dict[str, Any] = {"frameon": False, "fontsize": FONT_SIZE, "title_fontsize": FONT_SIZE, "handlelength": 2.6}
    # A leading space keeps matplotlib from hiding a name that starts with an underscore.
    handles, names = list(entries.values()), [f" {name}" for name in entries]
    if is_ours:
        columns = max(1, int(figure.get_figwidth() / (0.8 + 0.07 * max(map(len, names)))))
        figure.set_figheight(figure.get_figheight() + 0.22 * ((len(names) - 1) // columns + bool(title)))
        legend = figure.legend(handles, names, loc="outside upper center", ncols=columns, title=title, **style)
    else:
        legend = panels[0][0].legend(handles, names, title=title, **style)
    for text in [*legend.get_texts(), legend.get_title()]:
        text.set_parse_math(False)
