"""`compare`: every statistic of a score table."""

import html
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from swarmsmith.analysis import statistics
from swarmsmith.analysis.observations import Names, Observations, observe
from swarmsmith.analysis.reading import Results
from swarmsmith.analysis.selection import Selection
from swarmsmith.display.scores import format_score

_MOST_ROWS_SHOWN = 600
_CAPTIONS = {
    "medians": "Medians, with 95 % intervals",
    "omnibus": "Kruskal–Wallis test",
    "pairs": "Rank-sum tests (A: the chance that the first is higher; p holm and p dunn are adjusted by Holm's method)",
    "friedman": "Friedman ranks across missions (1 is best)",
    "drops": "Drop from simulation, design by design, with 95 % intervals and the signed-rank test",
    "drop_pairs": "Rank-sum tests between those drops (A: the chance that the first drops more)",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """A table is empty where the data has nothing to compare."""

    medians: pd.DataFrame
    omnibus: pd.DataFrame
    pairs: pd.DataFrame
    friedman: pd.DataFrame
    drops: pd.DataFrame
    drop_pairs: pd.DataFrame
    axis: str  # what the groups differ in
    of_designs: bool

    @classmethod
    def of(cls, observations: Observations) -> "Comparison":
        table = observations.table
        tables = [getattr(statistics, name)(table) for name in _CAPTIONS]
        return cls(*tables, observations.axis, observations.of_designs)  # type: ignore[call-arg]

    def captioned(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """The tables that have rows, as text."""
        for name, caption in _CAPTIONS.items():
            table: pd.DataFrame = getattr(self, name)
            more = f"; the first {_MOST_ROWS_SHOWN} of {len(table):,} rows" if len(table) > _MOST_ROWS_SHOWN else ""
            if len(table):
                yield caption + more, self._readable(table.head(_MOST_ROWS_SHOWN))

    def _readable(self, table: pd.DataFrame) -> pd.DataFrame:
        shown = {}
        for name, column in table.items():
            title = self.axis if name == "group" else str(name).replace("_", " ")
            if pd.api.types.is_float_dtype(column):
                digits = "{:.2g}".format if str(name).partition("_")[0] == "p" else format_score
                digits = {"A": "{:.2f}".format, "percent": "{:.1f}".format}.get(str(name), digits)
                shown[title] = column.map(digits).where(column.notna(), "–")
            elif (column != "").any():
                shown[f"{title} " if name == "group" else title] = column
        return pd.DataFrame(shown)

    def __str__(self) -> str:
        unit = "a design's mean score" if self.of_designs else "a single score"
        tables = [f"{caption}\n{table.to_string(index=False)}" for caption, table in self.captioned()]
        return "\n\n".join([f"An observation is {unit}.", *tables])

    def _repr_html_(self) -> str:
        return "".join(
            f"<h4>{html.escape(caption)}</h4>{table.to_html(index=False, border=0)}"
            for caption, table in self.captioned()
        )


def compare(
    results: Results,
    *,
    by: Names = (),
    split: Names = (),
    hue: str | None = None,
    score: Names = "score",
    only: Selection = None,
    design: str | None = None,
    goal: str | None = None,
) -> Comparison:
    """Test the groups that `plot` shows for the same arguments against each other."""
    return Comparison.of(
        observe(results, by=by, split=split, hue=hue, score=score, only=only, design=design, goal=goal)
    )
