"""Rows of a researcher's own table that read as scores, but may be something else."""

import math
from typing import Any

import numpy as np
import pandas as pd

from swarmsmith.analysis.columns import COUNTERS, REMARKS, is_unnamed
from swarmsmith.analysis.labels import are_numbers
from swarmsmith.errors import InputError
from swarmsmith.missions.exploration import MEASURES

_TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "average"}
_SUMMARIES = _TOTALS | {"mean", "median", "avg", "sd", "std", "stdev", "min", "max"}
_MOST_SUMMARY_ROWS = 4
_TOO_UNLIKELY = 1e-3  # for a last row to equal the others' means by chance


def refuse_cut_numbers(table: pd.DataFrame, scores: list[str]) -> None:
    """Between commas, 31,5 is a score of 31, and the 5 moves everything after it one column on."""
    columns = list(table.columns)
    if table.attrs.get("separator") != "," or any(table[name].str.contains(r"[.,]").any() for name in scores):
        return
    later = columns[max(map(columns.index, scores)) + 1 :]
    for name in dict.fromkeys([*later[:1], *later[-1:]]):
        is_digits = table[name].str.strip().str.fullmatch(r"\d+", na=False)
        is_filled_with_numbers = pd.to_numeric(table[name], errors="coerce").notna().all()
        is_spare = name in REMARKS or is_unnamed(name)
        if is_digits.any() and (is_spare or (name == later[0] and not is_filled_with_numbers)):
            line = is_digits.idxmax()
            raise InputError(
                f"line {line}: the {'last ' * (name == later[-1])}column {'' if is_unnamed(name) else name + ' '}holds "
                f"{table[name][is_digits].iloc[0]}, which looks like the decimals of a number that a comma has cut in "
                "two; write decimals with a point, or separate the columns by semicolons"
            )


def refuse_summaries(labels: pd.DataFrame, scores: pd.DataFrame, raw: pd.DataFrame) -> None:
    """Means or totals below the scores. `labels` are the other columns, as text."""
    for name, column in labels.items():
        if name != "goal" and (line := _named_summary(column) or (name in COUNTERS and _uncounted(column))):
            raise InputError(f"line {line} looks like a summary of the other rows; delete it")
    spacing = np.diff(raw.index) if "separator" in raw.attrs else np.array([])
    if (gaps := np.flatnonzero(spacing > spacing.min(initial=len(raw) + 2))).size:
        below = labels.iloc[gaps[-1] + 1 :]
        if len(below) <= _MOST_SUMMARY_ROWS and (below == "").to_numpy().all():
            raise InputError(
                f"line {below.index[0]}, the row below the gap, looks like a summary of the other rows; "
                "delete it, or the empty row above it"
            )
    if (labels.iloc[-1] == "").all() and _is_mean_or_sum(scores, raw.iloc[-1]):
        raise InputError(f"line {raw.index[-1]} is the mean or the sum of the rows above it; delete that summary")


def _named_summary(column: "pd.Series[Any]") -> object:
    """A word such as "mean" can also name a group, but then it is neither among numbers nor alone among repeats."""
    counts = column.value_counts(sort=False)
    is_summary = counts.index.str.lower().str.rstrip(":").isin(_SUMMARIES)
    others = counts[~is_summary]
    among_numbers = any(others.index != "") and are_numbers(others.index.astype(str))
    for word, count in counts[is_summary].items():
        if among_numbers or (count == 1 and (str(word).lower() in _TOTALS or (others > 1).any())):
            return (column == word).idxmax()
    return None


def _uncounted(column: "pd.Series[Any]") -> object:
    """The first of the last few rows, if only they have a word where the others are numbered."""
    is_word = ~column.str.fullmatch(r"[\d.,]*").to_numpy(bool)
    count = int(is_word.sum())
    is_tail = 0 < count <= min(_MOST_SUMMARY_ROWS, len(column) // 3) and is_word[-count:].all()
    return column.index[-count] if is_tail and (column.iloc[:-count] != "").all() else None


def _is_mean_or_sum(scores: pd.DataFrame, written: "pd.Series[Any]") -> bool:
    above, last = scores.iloc[:-1], scores.iloc[-1]
    if len(above) < 4 or last.isna().any():
        return False
    decimals = [len(str(written[str(name)]).replace(",", ".").partition(".")[2]) for name in scores]
    step = 10.0 ** -np.array(decimals)
    chance = math.prod(np.minimum(1, 0.4 * step / np.maximum(above.std().to_numpy(), 1e-300)))
    is_near = (
        abs(summary - last) <= np.maximum(0.51 * step, 1e-9 * abs(last)) for summary in (above.mean(), above.sum())
    )
    return chance < _TOO_UNLIKELY and any(near.all() for near in is_near)


def controllers_apart(runs: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    """Of tables that `evaluate` wrote. Joined, they number different controllers alike."""
    made = runs[(runs.seed != "") & (runs.model_version != "")].drop(columns=[*scores, *MEASURES], errors="ignore")
    advice = "as in joined tables of evaluate; add a column that tells them apart"
    if (repeated := made.duplicated()).any():
        raise InputError(f"line {repeated.idxmax()} repeats a controller's seed, {advice}")
    if "controller_id" not in runs:
        if are_numbers(made.controller.cat.categories) and (line := _first_stray_seed(made)) is not None:
            raise InputError(f"line {line}: controller {made.controller[line]} has seeds of two evaluations, {advice}")
        return runs
    known = made[made.controller_id != ""]
    if not (known.groupby("controller", observed=True).controller_id.nunique() > 1).any():
        return runs
    names = (runs.controller.astype(str) + " " + runs.controller_id.astype(str)).str.strip()
    return runs.assign(controller=names.astype("category"))


def _first_stray_seed(runs: pd.DataFrame) -> Any:
    """One evaluation gives all its controllers the same consecutive seeds."""
    seeds = pd.to_numeric(runs.seed.astype(object), errors="coerce").sort_values()
    alike = [runs[name] for name in runs if name != "seed"]
    after_gap = seeds.groupby(alike, observed=True).diff() > 1
    others = [runs[name] for name in runs if name not in ("seed", "controller")]
    last = seeds.groupby(alike, observed=True).transform("max")
    beyond = seeds > (last.groupby(others, observed=True).transform("min"))
    return stray.idxmax() if (stray := after_gap | beyond).any() else None
