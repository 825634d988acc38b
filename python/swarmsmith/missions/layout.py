"""Where robots can stand, as the lines that cpp/mission/scene.cpp reads, and whether they can be placed there."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import shapely

from swarmsmith import _core
from swarmsmith.machines import EPUCK
from swarmsmith.missions.shapes import Disc, Polygon, Rectangle, Shape, edges

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission

# A start that passes this jams so seldom that the simulators' 10,000 attempts do for every seed.
_TRIAL_SEEDS, _TRIAL_ATTEMPTS = (1, 2, 3), 20

Line = tuple[object, ...]


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(" ".join(map(str, words)) for words in lines) + "\n"


def layout_lines(mission: "Mission") -> Iterator[Line]:
    arena = Polygon.model_construct(points=mission.arena.corners())
    yield "ticks", mission.ticks
    yield "robots", mission.swarm.robots
    if mission.library is not EPUCK:
        yield "radius", mission.robot_radius
    yield "arena", region_words(arena)
    yield "start", region_words(arena if mission.swarm.start is None else mission.regions[mission.swarm.start])
    # Robots are on a face's left: inside the arena's outline, and outside an obstacle's.
    for start, end in edges(arena.points):
        yield "face", *start, *end, mission.arena.height
    for solid in mission.solids:
        yield "obstacle", region_words(solid)
        for start, end in edges(solid.corners()):
            yield "face", *end, *start, solid.height


def region_words(shape: Shape) -> str:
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


def check_room(mission: "Mission") -> None:
    robots, radius = mission.swarm.robots, mission.robot_radius
    centres = mission.standing_room().intersection(mission.floor(*filter(None, [mission.swarm.start])))
    # Discs dropped at random jam when they cover 55 % of an area, and take very long to get there.
    room = int(0.45 * shapely.buffer(centres, radius).area / (math.pi * radius**2))
    remedy = "use fewer, or a larger swarm.start"
    if robots > max(room, not centres.is_empty):
        raise ValueError(
            f"swarm.robots: {robots} robots do not fit in the starting area, which has room for about {room}; {remedy}"
        )
    scene = as_text(layout_lines(mission))
    try:
        for seed in _TRIAL_SEEDS:
            _core.check_placement(scene, seed, _TRIAL_ATTEMPTS)
    except ValueError:
        raise ValueError(
            f"swarm.robots: {robots} robots do not fit in the starting area on every seed; {remedy}"
        ) from None
