"""Where robots can stand, as cpp/mission/scene.cpp reads it, and whether they can be placed there."""

import json
import math
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from swarmsmith import _core
from swarmsmith.missions.schema import Point, ends_of
from swarmsmith.missions.shapes import Disc, Polygon, Rectangle, Shape, edges, zone_of
from swarmsmith.missions.swarm import Start

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission

# A start that passes this jams so seldom that the simulators' 10,000 attempts do for every seed.
_TRIAL_SEEDS, _TRIAL_ATTEMPTS = (1, 2, 3), 20
_MANY_SEEDS = tuple(range(1, 201))  # for a start that lies elsewhere on each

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
        "zones": [region(mission.regions[str(zone_of(mission.regions[name]))]) for name in mission.drawn_regions],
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


def named_region(mission: "Mission", name: str) -> Scene:
    shape = mission.regions[name]
    return region(shape) | ({"zone": mission.drawn_regions.index(name)} if zone_of(shape) else {})


def start_of(mission: "Mission", start: Start) -> Scene:
    """As a case has it."""
    arena = Polygon.model_construct(points=mission.arena.corners())
    fields: Scene = {"start": region(arena) if start.start is None else named_region(mission, start.start), "share": 1}
    if ring := start.ring:
        turns = [degrees / 360 for degrees in ends_of(ring.angle)]
        fields["ring"] = {"centre": ring.center, "radii": ends_of(ring.radius), "turns": turns, "jitter": ring.jitter}
    return fields


def starting_area(mission: "Mission", start: Start) -> shapely.Geometry:
    floor = mission.floor(*filter(None, [start.start]))
    return floor.intersection(start.ring.extent()) if start.ring else floor


def check_room(mission: "Mission") -> None:
    robots, radius = mission.swarm.robots, mission.robot_radius
    for key, start in mission.starts.items():
        centres = mission.standing_room().intersection(starting_area(mission, start))
        # Discs dropped at random jam when they cover 55 % of an area, and take very long to get there.
        room = int(0.45 * shapely.buffer(centres, radius).area / (math.pi * radius**2))
        problem = f"swarm.robots: {robots} robots do not fit in the starting area"
        remedy = f"use fewer, or a larger {key}.{'ring' if start.ring else 'start'}"
        if robots > max(room, not centres.is_empty):
            raise ValueError(f"{problem}, which has room for about {room}; {remedy}")
        scene = json.dumps(layout_of(mission) | {"cases": [start_of(mission, start)]})
        seeds = _MANY_SEEDS if start.start in mission.drawn_regions else _TRIAL_SEEDS
        if not all(_core.robots_fit(scene, seed, _TRIAL_ATTEMPTS) for seed in seeds):
            raise ValueError(f"{problem} on every seed; {remedy}")
