"""Tests and intervals, each as a table with a row per comparison."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from swarmsmith.analysis.observations import KEYS
from swarmsmith.errors import InputError

_FAMILY = KEYS[:3]  # groups are compared, and p-values adjusted, within these
_BASELINE = "simulation"

Row = dict[str, Any]
Sample = NDArray[np.float64]


def _grouped(table: pd.DataFrame, keys: list[str]) -> Iterator[tuple[Row, pd.DataFrame]]:
    for values, rows in table.groupby(keys, observed=True):
        yield dict(zip(keys, values, strict=True)), rows


def _families(table: pd.DataFrame) -> Iterator[tuple[Row, dict[str, Sample]]]:
    for key, rows in _grouped(table, _FAMILY):
        samples = {str(name): scores.to_numpy() for name, scores in rows.groupby("group", observed=True).score}
        if len(samples) > 1:
            yield key, samples


def median_interval(sample: Sample) -> Row:
    """From order statistics, so it assumes no distribution. It needs six observations."""
    interval: Any = stats.quantile_test(sample).confidence_interval(0.95)
    return {"median": np.median(sample), "low": float(interval.low), "high": float(interval.high)}


def medians(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {**key, "n": len(rows), **median_interval(rows.score.to_numpy()), "mean": rows.score.mean()}
        for key, rows in _grouped(table, KEYS)
    )


def omnibus(table: pd.DataFrame) -> pd.DataFrame:
    """Kruskal and Wallis's test."""
    rows = []
    for key, samples in _families(table):
        statistic, p = (0.0, 1.0) if _all_equal(samples) else stats.kruskal(*samples.values())
        rows.append({**key, "groups": len(samples), "H": statistic, "p": p})
    return pd.DataFrame(rows)


def pairs(table: pd.DataFrame) -> pd.DataFrame:
    """`A` is Vargha and Delaney's: the chance that one of `first` is higher than one of `second`, ties halved."""
    from scikit_posthocs import posthoc_dunn
    from statsmodels.stats.multitest import multipletests

    frames = []
    for key, samples in _families(table):
        names, values = list(samples), list(samples.values())
        first, second = np.array(list(combinations(range(len(names)), 2))).T
        effects, p = _rank_sums([(values[i], values[j]) for i, j in zip(first, second, strict=True)])
        dunn = np.ones(len(p)) if _all_equal(samples) else posthoc_dunn(values).to_numpy()[first, second]
        adjusted = {name: multipletests(raw, method="holm")[1] for name, raw in (("p_holm", p), ("p_dunn", dunn))}
        columns = {"first": np.array(names)[first], "second": np.array(names)[second], "A": effects, "p": p}
        frames.append(pd.DataFrame({**key, **columns, **adjusted}))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _rank_sums(samples: list[tuple[Sample, Sample]]) -> tuple[Sample, Sample]:
    """Pairs that scipy would treat alike go to it together, which is much faster."""
    alike = defaultdict(list)
    for index, (a, b) in enumerate(samples):
        is_exact = min(len(a), len(b)) <= 8 and max(len(a), len(b)) <= 1000 and len({*a, *b}) == len(a) + len(b)
        alike[len(a), len(b), is_exact].append(index)
    effects, p = np.empty(len(samples)), np.empty(len(samples))
    for (m, n, is_exact), indices in alike.items():
        for batch in np.array_split(indices, min(len(indices), 1 + len(indices) * (m + n) // 10**6)):
            a, b = (np.array([samples[index][side] for index in batch]) for side in (0, 1))
            test = stats.mannwhitneyu(a, b, axis=1, method="exact" if is_exact else "asymptotic")
            effects[batch], p[batch] = test.statistic / (m * n), np.nan_to_num(test.pvalue, nan=1.0)
    return effects, p


def _all_equal(samples: dict[str, Sample]) -> bool:
    return bool(np.ptp(np.concatenate(list(samples.values()))) == 0)


def friedman(table: pd.DataFrame) -> pd.DataFrame:
    """Mean ranks across missions, 1 being the best. A block is one observation of every group on one mission."""
    frames = []
    for key, rows in _grouped(table, ["part", "condition"]):
        numbered = _in_blocks(rows.assign(gain=rows.score * rows.sign))
        blocks = numbered.pivot_table("gain", ["mission", "k"], "group", observed=True).dropna()
        if blocks.shape[1] > 1 and (missions := blocks.index.get_level_values("mission").nunique()) > 1:
            ranks = blocks.rank(axis=1, ascending=False).mean()
            columns = {"group": ranks.index.astype(str), "mean_rank": ranks.to_numpy(), "missions": missions}
            columns["better"] = _better(rows)
            frames.append(pd.DataFrame({**key, **columns, "blocks": len(blocks), "p": _friedman_p(blocks.to_numpy())}))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _better(rows: pd.DataFrame) -> str:
    """What a ranking or a drop takes for good."""
    if (rows.sign == 0).any():
        raise InputError(
            "ranks and drops need to know whether higher or lower is better; add --goal maximise or --goal minimise"
        )
    costs = rows.mission[rows.sign < 0].unique()
    if len(costs) and (rows.sign > 0).any():
        return f"lower on {', '.join(costs)}; else higher"
    return "lower" if len(costs) else "higher"


def _in_blocks(rows: pd.DataFrame) -> pd.DataFrame:
    """By their designs' labels if groups share those, and else at random: the rows may be sorted by score."""
    keys = ["mission", "group"]
    if not rows.duplicated([*keys, "design"]).any() and rows.duplicated(["mission", "design"]).any():
        return rows.assign(k=rows.design.astype(str))
    shuffled = rows.sort_values([*keys, "gain"]).sample(frac=1, random_state=0)
    return shuffled.assign(k=shuffled.groupby(keys, observed=True).cumcount().to_numpy())


def _friedman_p(blocks: Sample) -> float:
    if not np.ptp(blocks, axis=1).any():
        return 1.0
    if blocks.shape[1] > 2:
        return float(stats.friedmanchisquare(*blocks.T).pvalue)
    # With two groups it is the sign test.
    wins, losses = int((blocks[:, 0] > blocks[:, 1]).sum()), int((blocks[:, 0] < blocks[:, 1]).sum())
    return float(stats.binomtest(wins, wins + losses).pvalue)


def drops(table: pd.DataFrame) -> pd.DataFrame:
    """How much worse each design does than in simulation, with Wilcoxon's signed-rank test."""
    return pd.DataFrame(
        {**names, **_drop(drop, before), "better": better} for names, drop, before, better in _each_drop(table)
    )


def drop_pairs(table: pd.DataFrame) -> pd.DataFrame:
    """Whether two groups' drops differ, by the rank-sum test. `A` is the chance that the first drops more."""
    frames = [pd.DataFrame({**names, "score": drop}) for names, drop, _, _ in _each_drop(table)]
    if not frames:
        return pd.DataFrame()
    tested = []
    for baseline, rows in pd.concat(frames).groupby("baseline", sort=False):
        ordered = rows.astype({key: table[key].dtype for key in KEYS})
        if len(found := pairs(ordered)):
            found.insert(2, "baseline", str(baseline))
            tested.append(found.drop(columns="p_dunn"))
    return pd.concat(tested, ignore_index=True) if tested else pd.DataFrame()


def _each_drop(table: pd.DataFrame) -> Iterator[tuple[Row, Sample, "pd.Series[float]", str]]:
    """For each group and condition: their names, each design's drop, the gains before it, and what is better."""
    gains = table.assign(gain=table.score * table.sign)
    for key, rows in _grouped(gains, ["mission", "part", "group"]):
        by_condition = {
            str(name): each.set_index("unit").gain for name, each in rows.groupby("condition", observed=True)
        }
        for condition, after in by_condition.items():
            for baseline in _baselines(condition, list(by_condition)):
                before = by_condition[baseline]
                if drop := (before - after).dropna().tolist():
                    names = {"baseline": "" if baseline.lower() == _BASELINE else baseline, "condition": condition}
                    yield key | names, np.array(drop), before, _better(rows)


def _baselines(condition: str, conditions: list[str]) -> list[str]:
    """The same but for the noise. Real robots have none such, and are set against every simulation."""
    parts = condition.lower().split(", ")
    simulations = [name for name in conditions if _BASELINE in name.lower().split(", ") and _BASELINE not in parts]
    alike = [", ".join([*parts[:i], _BASELINE, *parts[i + 1 :]]) for i in range(len(parts))]
    return [name for name in simulations if name.lower() in alike] or simulations


def _drop(drop: Sample, before: "pd.Series[float]") -> Row:
    percent = 100 * np.median(drop) / abs(before.median()) if before.median() else np.nan
    return {"n": len(drop), **median_interval(drop), "percent": percent, "p": _signed_rank_p(drop)}


def _signed_rank_p(differences: Sample) -> float:
    if not (differences := differences[differences != 0]).size:
        return 1.0
    is_exact = len(set(abs(differences))) == len(differences) <= 50
    with warnings.catch_warnings(action="ignore"):  # that a sample with ties is small
        return float(stats.wilcoxon(differences, method="exact" if is_exact else "approx").pvalue)
