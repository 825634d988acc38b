"""Rows that a researcher added to a study's table, such as runs of real robots, and the designs that they are of."""

from collections.abc import Sequence

import pandas as pd

from swarmsmith.errors import InputError
from swarmsmith.simulators.choice import SIMULATOR_NAMES

_ALWAYS_FILLED = ("mission", "method", "budget", "design_simulator", "design_noise", "cell", "design", "design_seed")
_OF_A_DESIGN = (
    "cell",
    "experiment",
    "design",
    "design_seed",
    "class",
    "goal",
    "method_version",
    "folder",
    "controller",
)


def completed(table: pd.DataFrame, scores: Sequence[str]) -> pd.DataFrame:
    """An added row need only say enough to single out a design. Its empty fields become that design's."""
    is_added = table[[name for name in _ALWAYS_FILLED if name in table]].eq("").any(axis=1)
    if "simulator" in table:
        is_added |= ~table.simulator.isin(SIMULATOR_NAMES)
    if is_added.all() or not is_added.any():
        return table
    own, columns = table[~is_added], list(table.columns)
    # What only the added rows have, such as a battery's charge, is no setting of a design.
    table = table.drop(columns=[name for name in columns if name not in scores and own[name].eq("").all()])
    settings = [name for name in [*columns[: columns.index("cell")], *_OF_A_DESIGN] if name in table]
    settings = [name for name in dict.fromkeys(settings) if name not in scores]
    designs = own[settings].drop_duplicates().astype(object)
    texts = [name for name in table.columns if name not in scores]
    added = table.loc[is_added, texts].astype(object)
    for _, rows in added.groupby(settings, sort=False):
        added.loc[rows.index, settings] = _design_of(rows[settings].iloc[0], designs).to_numpy()
    if {"noise", "simulator"} <= set(texts):
        added["noise"] = _conditions(added, set(own.noise.unique()))
    for name in texts:
        column = table[name].cat.add_categories(added[name][~added[name].isin(table[name].cat.categories)].unique())
        column[is_added] = added[name].to_numpy()
        table[name] = column.cat.remove_unused_categories()
    return table


def _design_of(row: "pd.Series[str]", designs: pd.DataFrame) -> "pd.Series[str]":
    if row.get("method", "") and not designs.method.eq(row["method"]).any():
        return row  # a group of its own, such as a controller that someone wrote
    for name, value in row[row != ""].items():
        if (designs := designs[designs[name] == value]).empty:
            raise InputError(
                f"line {row.name}: no design of the study has {name} = {value} and this row's other fields"
            )
    if len(designs) > 1:
        open_questions = [str(name) for name in designs if designs[name].nunique() > 1 and name != "cell"]
        raise InputError(f"line {row.name} could be of {len(designs)} designs; fill in its {open_questions[0]}")
    return designs.iloc[0]


def _conditions(added: pd.DataFrame, models: set[str]) -> "pd.Series[str]":
    """A run outside the simulators has a noise of its own, or else takes the name of what it ran on."""
    is_unnamed = (added.noise == "") | (added.noise.isin(models) & ~added.simulator.isin(SIMULATOR_NAMES))
    if (nameless := is_unnamed & added.simulator.isin(["", *SIMULATOR_NAMES])).any():
        raise InputError(
            f"line {nameless.idxmax()}: say where this run was made, for instance with the noise 'reality'"
        )
    return added.noise.mask(is_unnamed, added.simulator)
