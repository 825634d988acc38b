"""A mission as the text that cpp/mission/scene.cpp reads, for either simulator."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from swarmsmith import _core
from swarmsmith.machines import EPUCK
from swarmsmith.missions import Mission, Noise
from swarmsmith.missions.objectives import Foraging, Headcount, Term
from swarmsmith.missions.shapes import Disc, Polygon, Rectangle, Shape, edges

_SHADES = {"black": 0.0, "gray": 127 / 255, "white": 1.0}


def scene_text(mission: Mission, noise: Noise) -> str:
    return "\n".join(" ".join(map(str, words)) for words in _lines(mission, noise)) + "\n"


def running_score(mission: Mission, positions: NDArray[np.float64]) -> list[float]:
    """The score after each tick, by the terms of the objective. `positions` is (ticks, robots, 2)."""
    return _core.running_score(scene_text(mission, Noise()), positions)


def _lines(mission: Mission, noise: Noise) -> Iterator[tuple[object, ...]]:
    arena = Polygon.model_construct(points=mission.arena.corners())
    yield "ticks", mission.ticks
    yield "robots", mission.swarm.robots
    if mission.library is not EPUCK:
        yield "radius", mission.robot_radius
    yield "noise", noise.wheels, noise.proximity, noise.light, noise.ground, noise.packet_loss
    yield "arena", _region(arena)
    yield "start", _region(arena if mission.swarm.start is None else mission.regions[mission.swarm.start])
    # Robots are on a face's left: inside the arena's outline, and outside an obstacle's.
    for start, end in edges(arena.points):
        yield "face", *start, *end, mission.arena.height
    for solid in mission.solids:
        yield "obstacle", _region(solid)
        for start, end in edges(solid.corners()):
            yield "face", *end, *start, solid.height
    for region in mission.regions.values():
        if region.color:
            yield "patch", _region(region), _SHADES[region.color]
    for light in mission.lights:
        yield "light", *light.position, light.intensity
    for term in mission.objective:
        yield term.kind, term.weight, *_term(mission, term)


def _term(mission: Mission, term: Term) -> tuple[object, ...]:
    """The divisor of the term's count, then what it looks at."""

    def regions(names: Iterable[str]) -> str:
        shapes = [_region(mission.regions[name]) for name in names]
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


def _region(shape: Shape) -> str:
    """The kind of shape, its bounding box's centre and half size, and a polygon's corners."""
    words: tuple[object, ...]
    if isinstance(shape, Disc):
        words = "disc", *shape.center, shape.radius, shape.radius
    elif isinstance(shape, Rectangle) and shape.angle == 0:
        words = "box", *shape.center, shape.size[0] / 2, shape.size[1] / 2
    else:
        corners = np.array(shape.corners())
        low, high = corners.min(axis=0), corners.max(axis=0)
        words = "polygon", *(low + high) / 2, *(high - low) / 2, len(corners), *corners.ravel()
    return " ".join(map(str, words))
