"""Where robots can stand, as cpp/mission/scene.cpp reads it, and whether they can be placed there."""

import json
import math
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from swarmsmith import _core
from swarmsmith.missions.schema import Point
from swarmsmith.missions.shapes import Disc, Polygon, Rectangle, Shape, edges

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission

# A start that passes this jams so seldom that the simulators' 10,000 attempts do for every seed.
_TRIAL_SEEDS, _TRIAL_ATTEMPTS = (1, 2, 3), 20

Scene = dict[str, Any]


def layout_of(mission: "Mission") -> Scene:
    arena = Polygon.model_construct(points=mission.arena.corners())
    # Robots are on a face's left: inside the arena's outline, and outside an obstacle's.
    faces = [face(start, end, mission.arena.height) for start, end in edges(arena.points)]
    faces += [face(end, start, solid.height) for solid in mission.solids for start, end in edges(solid.corners())]
    return {
        "ticks": mission.ticks,
        "robots": mission.swarm.robots,
        "robot_radius": mission.robot_radius,
        "arena": region(arena),
        "start": region(arena if mission.swarm.start is None else mission.regions[mission.swarm.start]),
        "obstacles": [region(solid) for solid in mission.solids],
        "faces": faces,
    }


def face(start: Point, end: Point, height: float) -> Scene:
    return {"from": start, "to": end, "height": height}


def region(shape: Shape) -> Scene:
    """With the centre and half size of its bounding box."""
    if isinstance(shape, Disc):
        return {"shape": "disc", "centre": shape.center, "half_size": (shape.radius, shape.radius)}
    if isinstance(shape, Rectangle) and shape.angle == 0:
        return {"shape": "box", "centre": shape.center, "half_size": (shape.size[0] / 2, shape.size[1] / 2)}
    corners = np.array(shape.corners())
    low, high = corners.min(axis=0), corners.max(axis=0)
    box = {"centre": ((low + high) / 2).tolist(), "half_size": ((high - low) / 2).tolist()}
    return {"shape": "polygon", **box, "corners": corners.tolist()}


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
    scene = json.dumps(layout_of(mission))
    if not all(_core.robots_fit(scene, seed, _TRIAL_ATTEMPTS) for seed in _TRIAL_SEEDS):
        raise ValueError(f"swarm.robots: {robots} robots do not fit in the starting area on every seed; {remedy}")
