"""A study's report: one page that needs no other file, and its figures for papers."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

import pandas as pd

from swarmsmith.analysis.comparison import Comparison
from swarmsmith.analysis.grouping import grouping
from swarmsmith.analysis.labels import labels
from swarmsmith.analysis.observations import observe
from swarmsmith.analysis.reading import read_scores
from swarmsmith.architectures.reading import parse_controller
from swarmsmith.display.figures import render, save_figure
from swarmsmith.display.scores import format_score
from swarmsmith.errors import InputError
from swarmsmith.libraries import Library
from swarmsmith.reports.boxplot import MAX_SIDE_BY_SIDE, draw_boxes
from swarmsmith.reports.convergence import draw_convergence
from swarmsmith.storage.files import replacing, slug

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_DIAGRAMS = 400
_BOXES = (
    "One observation is a design's mean score on fresh seeds. Boxes span the quartiles, whiskers reach the furthest "
    "observation within 1.5 IQR, and notches are ±1.58·IQR/√n. Notches are a rough guide, and with few designs a "
    "poor one: the tests below say whether groups differ."
)
_CURVES = "The controller that each design held after so many runs, scored on fresh seeds: means with 95 % bands."
_ESTIMATES = "Each search's own estimate of its best, in the model that it was then using: means with 95 % bands."


@dataclass(frozen=True)
class StudyPage:
    title: str
    remarks: Sequence[str]
    problems: Sequence[str]
    results: pd.DataFrame
    convergence: pd.DataFrame
    experiments: Mapping[str, Sequence[int]]  # their cells
    split: Sequence[str]
    libraries: Sequence[Library]  # by cell

    def html(self, figures: Path) -> str:
        """The figures are also saved in their folder."""
        parts = [f"<p>{escape(remark)}</p>" for remark in self.remarks if remark]
        parts += [f'<p class="problem">{escape(problem)}</p>' for problem in self.problems]
        if len(self.results):
            means = _design_means(self.results)
            for number, (name, cells) in enumerate(self.experiments.items(), start=1):
                parts += [f"<h2>{escape(name)}</h2>"] * (len(self.experiments) > 1)
                stem = f"{number}-{slug(name)}-" if len(self.experiments) > 1 else ""
                parts += self._experiment(means[means.cell.isin(cells)], figures, stem)
            parts += [
                '<h2>The best machine of each cell</h2><div class="machines">',
                *_best_controllers(means, self.libraries),
                "</div>",
            ]
        template = Template(files("swarmsmith.reports").joinpath("study.html").read_text(encoding="utf-8"))
        return template.substitute(title=escape(self.title), body="\n".join(parts))

    def _experiment(self, means: pd.DataFrame, figures: Path, stem: str) -> Iterator[str]:
        if means.empty:
            yield "<p>None of its designs is done yet.</p>"
            return
        yield from self._comparison(means, figures, stem, ())
        if "class" in means and means["class"].nunique() > 1:
            factors = grouping(read_scores(means, ["score"], None), (), self.split, None).factors
            yield "<h3>By class</h3>"
            yield from self._comparison(means, figures, f"{stem}class-", [*factors, "class"])

    def _comparison(self, means: pd.DataFrame, figures: Path, prefix: str, by: Sequence[str]) -> Iterator[str]:
        curves = self.convergence[self.convergence.cell.isin(means.cell)]
        try:
            observations = observe(means, by=by, split=self.split)
            drawn = observations
            if observations.table.condition.nunique() > MAX_SIDE_BY_SIDE:  # the variants are then only in the tables
                drawn = observe(means[~means.noise.str.contains("=")], by=by, split=self.split)
            yield _figure(draw_boxes(drawn), figures / f"{prefix}boxplots", _BOXES)
            if len(curves):
                figure = draw_convergence(observe(curves, by=by, split=self.split, along="runs"))
                yield _figure(figure, figures / f"{prefix}convergence", _CURVES)
            if "boundary" in curves and curves.boundary.notna().any():
                figure = draw_convergence(observe(curves, by=by, split=self.split, along="runs", score="estimate"))
                yield _figure(figure, figures / f"{prefix}estimates", _ESTIMATES)
        except InputError as error:
            yield f'<p class="problem">Use the plot and compare commands: {escape(str(error))}</p>'
            return
        for caption, table in Comparison.of(observations).captioned():
            opened, rows = " open" * (len(table) <= 30), table.to_html(index=False, border=0)
            yield f"<details{opened}><summary>{escape(caption)}</summary>{rows}</details>"


def _design_means(results: pd.DataFrame) -> pd.DataFrame:
    """Still a study's table, but with one row for each design, noise model and simulator."""
    groups = results.groupby(["cell", "design", "simulator", "noise"], observed=True, sort=False)
    return groups.head(1).assign(score=groups.score.mean().to_numpy())


def _figure(figure: "Figure", path: Path, caption: str) -> str:
    path.parent.mkdir(exist_ok=True)
    drawing = render(figure, ".svg")
    with replacing(path.with_suffix(".svg")) as temporary:
        temporary.write_bytes(drawing)
    figure.set_layout_engine("none")  # it is laid out by now
    save_figure(figure, path.with_suffix(".pdf"))
    return f"<figure>{_image(drawing, path.name)}<figcaption>{escape(caption)}</figcaption></figure>"


def _image(drawing: bytes, words: str) -> str:
    return f'<img alt="{escape(words)}" src="data:image/svg+xml;base64,{base64.b64encode(drawing).decode()}">'


def _best_controllers(means: pd.DataFrame, libraries: Sequence[Library]) -> Iterator[str]:
    """By the first noise model and simulator of the assessment."""
    first = means.drop_duplicates(["cell", "design"])
    gains = first.score.where(first.goal == "maximise", -first.score)
    rows = first.loc[gains.groupby(first.cell).idxmax()]
    texts = read_scores(rows, ["score"], None)
    plan = grouping(texts, (), (), None)
    names = zip(labels(texts, plan.panels, ""), labels(texts, plan.factors, ", ", with_names=True), strict=True)
    for index, (row, name) in enumerate(zip(rows.to_dict("records"), names, strict=True)):
        best = parse_controller(row["controller"], libraries[row["cell"]])
        diagram = _image(render(best.draw(), ".svg"), str(best)) if index < _MOST_DIAGRAMS else ""
        origin = f"Design {row['design']}: {format_score(row['score'])} in {row['noise']}. {row['folder']}"
        yield (
            f"<figure><h4>{escape(', '.join(filter(None, name)))}</h4>{diagram}"
            f"<figcaption>{escape(origin)}<br><code>{escape(str(best))}</code></figcaption></figure>"
        )
