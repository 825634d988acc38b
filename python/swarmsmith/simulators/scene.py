"""A mission as the text that cpp/mission/scene.cpp reads, for either simulator."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from swarmsmith import _core
from swarmsmith.missions import Mission, Noise
from swarmsmith.missions.layout import Line, as_text, layout_lines, region_words
from swarmsmith.missions.objectives import Foraging, Headcount, Term

_SHADES = {"black": 0.0, "gray": 127 / 255, "white": 1.0}


def scene_text(mission: Mission, noise: Noise) -> str:
    return as_text(_lines(mission, noise))


def running_score(mission: Mission, positions: NDArray[np.float64]) -> list[float]:
    """The score after each tick, by the terms of the objective. `positions` is (ticks, robots, 2)."""
    return _core.running_score(scene_text(mission, Noise()), positions)


def _lines(mission: Mission, noise: Noise) -> Iterator[Line]:
    yield from layout_lines(mission)
    yield "noise", noise.wheels, noise.proximity, noise.light, noise.ground, noise.packet_loss
    for region in mission.regions.values():
        if region.color:
            yield "patch", region_words(region), _SHADES[region.color]
    for light in mission.lights:
        yield "light", *light.position, light.intensity
    for term in mission.objective:
        yield term.kind, term.weight, *_term(mission, term)


def _term(mission: Mission, term: Term) -> Line:
    """The divisor of the term's count, then what it looks at."""

    def regions(names: Iterable[str]) -> str:
        shapes = [region_words(mission.regions[name]) for name in names]
        return " ".join([str(len(shapes)), *shapes])

    if isinstance(term, Headcount):
        return (
            mission.swarm.robots if term.share else 1,
            int(term.when == "every-tick"),
            regions(term.regions),
        )
    if isinstance(term, Foraging):
        return 1, regions(term.sources), regions(term.nests)
    origin, cells = mission.coverage_grid(term)
    rows, columns = cells.shape
    return cells.sum(), *origin, term.cell, columns, rows, np.where(cells, b"1", b"0").tobytes().decode()
