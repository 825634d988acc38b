"""Scores as text."""

from collections.abc import Collection, Mapping

import numpy as np


def format_score(score: float) -> str:
    return f"{score:,.0f}" if abs(score) >= 1000 else f"{score:.4g}"


def score_table(heading: str, samples: Mapping[str, Collection[float]]) -> str:
    """A row for each sample of scores. The samples have one size."""
    scores = np.array(list(samples.values()))
    runs = scores.shape[1]
    spread = {"std. error": scores.std(axis=1, ddof=1) / np.sqrt(runs)} if runs > 1 else {}
    columns = {"mean": scores.mean(axis=1), **spread, "median": np.median(scores, axis=1)}
    columns |= {"min": scores.min(axis=1), "max": scores.max(axis=1)}
    rows = [[heading, "runs", *columns]]
    rows += [[name, str(runs), *(format_score(c[i]) for c in columns.values())] for i, name in enumerate(samples)]
    width = max(len(row[0]) for row in rows)
    return "\n".join(row[0].ljust(width) + "".join(f" {cell:>11}" for cell in row[1:]) for row in rows)
