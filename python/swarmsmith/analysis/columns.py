"""The column names that mean something to the analysis."""

from collections.abc import Iterable

from swarmsmith.missions.noise import HIGHEST, drawn_column

COUNTERS = frozenset(
    {"id", "seed", "run", "trial", "rep", "repeat", "repetition", "replicate", "index", "#", "no", "nr"}
)
REMARKS = frozenset({"note", "notes", "comment", "comments", "remark", "remarks"})
# What Swarmsmith writes about how a score was made.
PROVENANCE = frozenset(
    {"goal", "model_version", "argos", "python_objective", "controller_id", *map(drawn_column, HIGHEST)}
)
BULKY = ("controller", "folder", "mission_file", "seed")  # in a study's table, and of no use in analysis


def is_of_study(columns: Iterable[str]) -> bool:
    return {"cell", "design", "design_seed"} <= set(columns)


def is_unnamed(name: str) -> bool:
    return name.startswith("unnamed:")  # as pandas calls a column without a heading
