"""A mission as the JSON that cpp/mission/scene.cpp reads, for either simulator."""

import json
from collections.abc import Iterable
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from swarmsmith import _core
from swarmsmith.missions import Mission, Noise
from swarmsmith.missions.layout import Scene, layout_of, region
from swarmsmith.missions.objectives import Coverage, Foraging, Headcount, Term

_SHADES = {"black": 0.0, "gray": 127 / 255, "white": 1.0}


def scene_text(mission: Mission, noise: Noise, **more: object) -> str:
    """`more` adds to its fields, or replaces them."""
    painted = [(each, each.color) for each in mission.regions.values() if each.color]
    scene = layout_of(mission) | {
        "least_noise": noise.lowest(),
        "most_noise": noise.highest(),
        "patches": [{"region": region(shape), "shade": _SHADES[colour]} for shape, colour in painted],
        "lights": [
            {"position": light.position[:2], "height": light.position[2], "intensity": light.intensity}
            for light in mission.lights
        ],
        "terms": [{"kind": term.kind, "weight": term.weight, **_term(mission, term)} for term in mission.objective],
    }
    return json.dumps(scene | more)


def running_score(mission: Mission, positions: NDArray[np.float64]) -> list[float]:
    """The score after each tick, by the terms of the objective. `positions` is (ticks, robots, 2)."""
    return _core.running_score(scene_text(mission, Noise()), positions)


def _term(mission: Mission, term: Term) -> Scene:
    """The divisor of the term's count, and what it looks at."""

    def regions(names: Iterable[str]) -> list[Scene]:
        return [region(mission.regions[name]) for name in names]

    if isinstance(term, Headcount):
        divisor = mission.swarm.robots if term.share else 1
        return {"divisor": divisor, "every_tick": term.when == "every-tick", "regions": regions(term.regions)}
    if isinstance(term, Foraging):
        return {"divisor": 1, "sources": regions(term.sources), "nests": regions(term.nests)}
    if isinstance(term, Coverage):
        origin, cells = mission.coverage_grid(term)
        grid = {"origin": origin, "cell_size": term.cell, "rows": cells.shape[0], "columns": cells.shape[1]}
        return {"divisor": int(cells.sum()), **grid, "cells": np.where(cells, b"1", b"0").tobytes().decode()}
    assert_never(term)
