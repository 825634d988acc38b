"""The terms of an objective, as cpp/mission/scene.cpp reads them."""

from collections.abc import Iterable
from itertools import groupby
from typing import assert_never

import numpy as np

from swarmsmith.missions import Mission
from swarmsmith.missions.layout import Scene, face, named_region
from swarmsmith.missions.objectives import (
    Coverage,
    Covered,
    Crossings,
    Distance,
    Foraging,
    Headcount,
    Motion,
    Term,
    Time,
)
from swarmsmith.missions.sampling import coverage_grid, spread_points


def term_fields(mission: Mission, term: Term) -> Scene:
    fields = {"kind": term.kind, "weight": term.weight, "exponent": term.exponent, "divisor": 1}
    fields["every_tick"] = getattr(term, "when", "every-tick") == "every-tick"
    for key in ("after", "before", "event", "case"):
        if (name := getattr(term, key, None)) is not None:
            fields[key] = sorted(mission.cases if key == "case" else mission.events).index(name)
    return fields | _own_fields(mission, term)


def _own_fields(mission: Mission, term: Term) -> Scene:
    def regions(names: Iterable[str]) -> list[Scene]:
        return [named_region(mission, name) for name in names]

    match term:
        case Headcount():
            return {"divisor": mission.swarm.robots if term.share else 1, "regions": regions(term.regions)}
        case Foraging(values=values):
            alike = groupby(term.sources, key=lambda name: values.get(name, 1))
            sources = [{"value": value, "regions": regions(names)} for value, names in alike]
            return {"sources": sources, "regions": regions(term.nests)}
        case Coverage():
            origin, cells = coverage_grid(mission, term)
            grid = {"origin": origin, "cell_size": term.cell, "rows": cells.shape[0], "columns": cells.shape[1]}
            return {"divisor": int(cells.sum()), **grid, "cells": np.where(cells, b"1", b"0").tobytes().decode()}
        case Crossings():
            return {"line": face(term.start, term.end, 0)}
        case Motion():
            rule = {"counts_moving": term.robots == "moving", "is_by_axes": term.rule == "both-axes"}
            return {"threshold": term.threshold, **rule}
        case Time():
            return {"weight": term.weight * (mission.swarm.robots if term.per_robot else 1)}
        case Distance() | Covered():
            points, area_each = spread_points(mission, term)
            return {
                "divisor": 1 / area_each if isinstance(term, Covered) and not term.share else len(points),
                "points": points.tolist(),
                "radius": term.radius if isinstance(term, Covered) else term.cap,
                "link": term.link or 0,
                "inside": regions(term.inside),
                "outside": regions(term.outside),
            }
    assert_never(term)
