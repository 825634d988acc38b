"""What boxes and panels are called, and their order."""

import pandas as pd


def are_numbers(values: "pd.Index[str]") -> bool:
    return bool(pd.to_numeric(pd.Series(values[values != ""]), errors="coerce").notna().all())


def labels(table: pd.DataFrame, names: list[str], separator: str, with_names: bool = False) -> "pd.Categorical[str]":
    """One label for each row, from its values. They are ordered: numbers by size, and words as they first appear."""
    if not names:
        return pd.Categorical.from_codes([0] * len(table), pd.Index([""]))
    codes = table.groupby(names, observed=True, sort=False).ngroup().to_numpy()
    distinct = table[names].drop_duplicates().astype(object).reset_index(drop=True)
    numeric = {name for name in names if are_numbers(pd.Index(distinct[name].unique()))}

    def rank(column: "pd.Series[str]") -> "pd.Series[float]":
        return pd.to_numeric(column, errors="coerce") if column.name in numeric else pd.Series(column.factorize()[0])

    def text(name: str, value: str) -> str:
        whole = value.removesuffix(".0")
        shown = f"{int(whole):,}" if name in numeric and whole.isascii() and whole.isdigit() else value or "–"
        return f"{name.replace('_', ' ')} {shown}" if with_names else shown

    texts = pd.Index([separator.join(map(text, names, row)) for row in distinct.itertuples(index=False)])
    order = distinct.sort_values(names, key=rank).index
    return pd.Categorical(texts[codes], categories=texts[order].unique())
