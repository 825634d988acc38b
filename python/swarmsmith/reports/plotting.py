"""`plot`: a score table as a figure."""

from typing import TYPE_CHECKING, Any

from swarmsmith.analysis.observations import Names, observe
from swarmsmith.analysis.reading import CONVERGENCE_FILE, Results
from swarmsmith.analysis.selection import Selection
from swarmsmith.display.figures import FIGURE_FORMATS, save_figure
from swarmsmith.errors import choose
from swarmsmith.storage.files import PathLike, output_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PRINT_RESOLUTION = 300  # dots per inch


def plot(
    results: Results,
    out: PathLike | None = None,
    *,
    kind: str = "boxes",
    by: Names = (),
    split: Names = (),
    hue: str | None = None,
    score: Names = "score",
    only: Selection = None,
    design: str | None = None,
    goal: str | None = None,
    ax: Any = None,
    overwrite: bool = False,
) -> "Figure":
    """Notched boxplots of a study, its folder, a CSV file or a frame, or with kind="convergence" a study's curves.

    Each mission has a panel, and so has each value of the columns in `split`. `by` names the columns along the
    axis, by default the settings that vary; `hue` the one whose boxes stand side by side, by default the noise.
    In a table of your own, `design` names the column whose rows are averaged, and `goal` may be "minimise".
    `ax` is your own axes to draw on, or one for each panel.
    """
    kind = choose("kind of plot", kind, ["boxes", "convergence"])
    path = None if out is None else output_path(out, overwrite, FIGURE_FORMATS)
    choices: dict[str, Any] = {"by": by, "split": split, "hue": hue, "score": score, "only": only}
    choices |= {"design": design, "goal": goal}
    if kind == "boxes":
        from swarmsmith.reports.boxplot import draw_boxes

        figure = draw_boxes(observe(results, **choices), ax)
    else:
        from swarmsmith.reports.convergence import draw_convergence

        figure = draw_convergence(observe(results, **choices, along="runs", in_folder=CONVERGENCE_FILE), ax)
    if path:
        save_figure(figure, path, PRINT_RESOLUTION)
    return figure
