"""What each model of a Khepera's mission adds to the scene."""

import math

from swarmsmith.missions.exploration import MICROSCOPIC_TICK, ExplorationMission
from swarmsmith.missions.layout import Scene, face
from swarmsmith.missions.rates import rates


def spatial_fields(mission: ExplorationMission) -> Scene:
    robot = mission.khepera
    points = [face(point.start, point.end, 1) for point in mission.points_of_interest]
    constants = robot.model_dump(exclude={"failure_rate", "view_angle"})
    constants["spread"] = round(math.tan(math.radians(robot.view_angle / 2)), 6)
    return {"points_of_interest": points} | _fields(mission, mission.tick, mission.ticks, constants)


def microscopic_fields(mission: ExplorationMission) -> Scene:
    constants = {**chances(mission), "timer": mission.microscopic.timer}
    constants["speed_share"] = mission.microscopic.mean_speed / mission.khepera.top_speed
    return _fields(mission, MICROSCOPIC_TICK, mission.microscopic_ticks, constants)


def chances(mission: ExplorationMission) -> dict[str, float]:
    """Per tick of the microscopic model."""
    model = rates(mission)
    per_second = {
        "obstacle": model.obstacle_rate,
        "avoided": 1 / model.avoid_time,
        "wandered_off": 1 / model.wander_time,
        "point": model.poi_rate,
        "point_lost": 1 / model.view_time,
        "distress": model.distress_rate,
        "rescued": 1 / model.rescue_time,
    }
    return {name: min(round(rate * MICROSCOPIC_TICK, 12), 1) for name, rate in per_second.items()}


def _fields(mission: ExplorationMission, tick: float, ticks: int, constants: dict[str, float]) -> Scene:
    shared = {
        "tick": tick,
        "failure": mission.khepera.failure_rate * tick,
        "most_changes": round(mission.cost.switching_share * ticks, 6),
        "report_factor": mission.report_factor,
    }
    return {"ticks": ticks, "constants": shared | constants}
