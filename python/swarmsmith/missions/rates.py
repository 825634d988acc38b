"""How often a roaming Khepera meets things, and for how long: the microscopic model's numbers."""

import math
from dataclasses import dataclass

import shapely

from swarmsmith.missions.exploration import ExplorationMission

_INFRARED_RANGE = 0.2  # m


@dataclass(frozen=True)
class Rates:
    """Named as in a mission's table `microscopic`. Rates are per second, and times in seconds."""

    mean_speed: float
    obstacle_rate: float
    avoid_time: float
    wander_time: float
    poi_rate: float
    view_time: float
    distress_rate: float
    rescue_time: float


def rates(mission: ExplorationMission, speed: float | None = None) -> Rates:
    """At `speed`, by default the mean one. What the mission does not give follows from the area that sensors sweep."""
    model, robot = mission.microscopic, mission.khepera
    arena = shapely.Polygon(mission.arena.corners())
    body = _two_digits(math.pi * (model.infrared_width / 2) ** 2)
    zones = _two_digits(arena.area - arena.buffer(-_INFRARED_RANGE).area) + (mission.swarm.robots - 1) * body
    zones += sum(_two_digits(shapely.Polygon(solid.corners()).buffer(_INFRARED_RANGE).area) for solid in mission.solids)
    faster = (speed or model.mean_speed) / model.mean_speed

    def rate(given: float | None, swept_width: float) -> float:
        return faster * (model.mean_speed * swept_width / arena.area if given is None else given)

    approach = model.rescue_time or (robot.radio_range - robot.repair_range) / model.mean_speed
    return Rates(
        mean_speed=faster * model.mean_speed,
        obstacle_rate=rate(model.obstacle_rate, model.infrared_width * zones / body),
        avoid_time=model.avoid_time,
        wander_time=model.wander_time,
        poi_rate=rate(model.poi_rate, len(mission.points_of_interest) * model.camera_width * robot.view_angle / 360),
        view_time=model.view_time,
        distress_rate=rate(model.distress_rate, 2 * robot.radio_range),
        rescue_time=approach / faster,
    )


def _two_digits(area: float) -> float:
    """As the paper gives its areas."""
    return float(f"{area:.2g}")
