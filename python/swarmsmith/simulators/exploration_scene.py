"""What each model of a Khepera's mission adds to the scene text."""

import math

from swarmsmith.missions.exploration import MICROSCOPIC_TICK, ExplorationMission
from swarmsmith.missions.rates import rates


def spatial_lines(mission: ExplorationMission) -> str:
    robot = mission.khepera
    points = "".join(f"poi {p.start[0]} {p.start[1]} {p.end[0]} {p.end[1]} 1\n" for p in mission.points_of_interest)
    constants = robot.model_dump(exclude={"failure_rate", "view_angle"})
    constants["spread"] = round(math.tan(math.radians(robot.view_angle / 2)), 6)
    return points + _lines(mission, mission.tick, mission.ticks, constants)


def microscopic_lines(mission: ExplorationMission) -> str:
    constants = {**chances(mission), "timer": mission.microscopic.timer}
    constants["speed_share"] = mission.microscopic.mean_speed / mission.khepera.top_speed
    return _lines(mission, MICROSCOPIC_TICK, mission.microscopic_ticks, constants)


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


def _lines(mission: ExplorationMission, tick: float, ticks: int, constants: dict[str, float]) -> str:
    shared = {
        "tick": tick,
        "failure": mission.khepera.failure_rate * tick,
        "most_changes": round(mission.cost.switching_share * ticks, 6),
        "report_factor": mission.report_factor,
    }
    return f"ticks {ticks}\n" + "".join(f"constant {name} {value}\n" for name, value in (shared | constants).items())
