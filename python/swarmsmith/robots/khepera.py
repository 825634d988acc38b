"""The Khepera IV of the exploration mission. Its top speed is a percept, because a mission sets it."""

import math
from random import Random

from swarmsmith.robots.robot import Robot, always

_REACH = 0.2  # m, of the infrared sensors


def _in_the_open(share: float, rng: Random) -> dict[str, float]:
    return dict.fromkeys(("range_left", "range_ahead", "range_right", "clearance"), _REACH) | {"top_speed": 0.2}


def _at_an_obstacle(share: float, rng: Random) -> dict[str, float]:
    side = rng.choice(("range_left", "range_ahead", "range_right"))
    return {side: _REACH * share, "clearance": _REACH * share, "near_obstacle": share < 0.5}


def _hearing_distress(share: float, rng: Random) -> dict[str, float]:
    bearing = math.tau * (share - 0.5)
    return {"distress": 1, "distress_bearing": bearing, "distress_cosine": math.cos(bearing)}


KHEPERA = Robot(
    name="khepera",
    tick=0.032,
    radius=0.07,
    default_library="khepera",
    numbers=(
        *("range_left", "range_ahead", "range_right", "clearance", "near_obstacle", "poi"),
        *("distress", "distress_bearing", "distress_cosine", "rescue_done", "top_speed"),
    ),
    constants={"wheel_base": 0.1054},
    outputs=("report", "repair"),
    noise_sources=("wheels", "proximity"),
    surroundings=(_in_the_open,),
    events={
        "obstacle": _at_an_obstacle,
        "point of interest": always(poi=1),
        "distress": _hearing_distress,
        "repair": always(rescue_done=1),
    },
    microscopic_behaviours=("avoid", "stop", "rescue", "straight", "wander", "spin", "report"),
    microscopic_conditions=(
        *("nothing", "obstacle", "no-obstacle", "distress", "rescue-done"),
        *("poi", "no-poi", "always", "timer", "never"),
    ),
)
