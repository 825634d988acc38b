"""What e-pucks cannot do, and so a table of their tracked positions cannot show."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from swarmsmith.errors import InputError
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.trajectory import TICK, Trajectory

_DRIVING_SPEED = 0.12  # m/s, straight ahead, in every behaviour that moves
_TOP_SPEED = 0.2  # m/s; the motors reach 0.13, and the widest noise model somewhat more
_TRACKING_ERROR = 0.05  # m, in a single sample
_LASTING_ERROR = 0.015  # m, for half a second or more
_LASTING_TICKS = 5
_BEYOND_WALLS = 0.1  # m, in a single sample
_SLACK = 2.0  # s by which a recording may outlast the run unremarked
_SHORTEST_RUN = 1.0  # s; in less, nothing can be told from a tracker's errors
_UNITS = "use seconds, metres and the mission's axes"


def refuse_unclear_clock(mission: Mission, table: pd.DataFrame, first_time: float | None) -> None:
    """Time counts from the start. `first_time` is the table's own time there, unless the user gave that start."""
    span = table.time.iloc[-1]
    is_longer = span > mission.duration + _SLACK
    lengths = f"it spans {span:g} s, and the mission only {mission.duration:g} s"
    if is_longer and (table.time % 1 == 0).all() and 0 < _speeds(table).max() < 0.6 * _DRIVING_SPEED:
        raise InputError(f"{lengths}, and its robots crawl; give time in seconds rather than frames")
    if first_time is None:
        return
    departures = _departures(table)
    begin = departures.quantile(0.1, interpolation="lower") if len(departures) else 0
    # Robots in a machine's first state leave it by chance, one by one. Only being switched on moves them together.
    is_together = (departures < begin + 1).sum() >= max(3, mission.swarm.robots / 2)
    if begin > _SLACK and (is_together or is_longer):
        raise InputError(
            f"its robots stand still for the first {begin:g} s; if the run began later than the recording, "
            f"give that time with --start, about {first_time + begin:.12g}. Otherwise give --start {first_time:.12g}"
        )
    if is_longer and len(_departures(table[table.time > mission.duration + _SLACK])):
        raise InputError(f"{lengths}; give the time at which the run began with --start, in seconds rather than frames")


def _departures(table: pd.DataFrame) -> "pd.Series[float]":
    """For each robot that moves, roughly when it left its first place."""
    places = table.groupby("robot", sort=False)[["x", "y"]]
    has_left = np.hypot(*(table[["x", "y"]] - places.transform("first")).to_numpy().T) > _TRACKING_ERROR
    times = table.time[has_left].groupby(table.robot[has_left]).first()
    return pd.Series(times - _TRACKING_ERROR / _DRIVING_SPEED).round(1)


def _speeds(table: pd.DataFrame) -> "pd.Series[float]":
    steps = table.groupby("robot", sort=False)[["time", "x", "y"]].diff()
    return (steps.x**2 + steps.y**2) ** 0.5 / steps.time


def refuse_impossible_samples(mission: Mission, table: pd.DataFrame) -> None:
    floor = shapely.Polygon(mission.arena.corners()).buffer(_BEYOND_WALLS)
    if (outside := table[~shapely.contains_xy(floor, table.x, table.y)]).size:
        place = f"({outside.x.iloc[0]:g}, {outside.y.iloc[0]:g})"
        raise InputError(f"line {outside.index[0]}: {place} is outside the arena; use metres and the mission's axes")
    steps = table.groupby("robot", sort=False)[["time", "x", "y"]].diff()
    lengths = (steps.x**2 + steps.y**2) ** 0.5
    if mission.duration >= _SHORTEST_RUN and (jumps := lengths > _TOP_SPEED * steps.time + 2 * _TRACKING_ERROR).any():
        row, step = table[jumps].iloc[0], steps[jumps].iloc[0]
        is_zero = (row.x, row.y) in ((0, 0), (step.x, step.y))
        remedy = (
            "where the tracker lost a robot, leave x and y empty rather than 0,0"
            if is_zero
            else f"{_UNITS}, and one name for each robot"
        )
        jump = f"robot {row.robot} jumps {lengths[jumps].iloc[0]:.2f} m in {step.time:.3g} s"
        raise InputError(f"line {row.name}: {jump}, which no e-puck can; {remedy}")


def refuse_impossible_places(mission: Mission, trajectory: Trajectory, robots: list[str]) -> None:
    """Only what lasts counts, for a tracker is often a little off."""
    if mission.duration < _SHORTEST_RUN:
        return
    places, second = trajectory.positions, round(1 / TICK)
    speeds = np.linalg.norm(places[second:] - places[:-second], axis=-1)
    if (found := _first_lasting(speeds > _TOP_SPEED + _LASTING_ERROR)) is not None:
        pace = f"{speeds[found]:.2f} m/s from {found[0] * TICK:g} s on"
        raise InputError(f"robot {robots[found[1]]} drives at {pace}, faster than an e-puck can; {_UNITS}")
    free = shapely.buffer(mission.floor(), _LASTING_ERROR)
    shapely.prepare(free)
    if (found := _first_lasting(~shapely.contains_xy(free, places[..., 0], places[..., 1]))) is not None:
        where = "at ({:.3g}, {:.3g})".format(*places[found])
        raise InputError(
            f"robot {robots[found[1]]} is in a wall or an obstacle {where}, from {found[0] * TICK:g} s on; {_UNITS}"
        )
    _refuse_overlaps(trajectory, robots, 2 * mission.robot_radius)


def _first_lasting(is_wrong: NDArray[np.bool_]) -> tuple[int, int] | None:
    """The tick and the robot."""
    lasting = np.lib.stride_tricks.sliding_window_view(is_wrong, min(_LASTING_TICKS + 1, len(is_wrong)), axis=0).all(-1)
    return next(((int(tick), int(robot)) for tick, robot in np.argwhere(lasting)[:1]), None)


def _refuse_overlaps(trajectory: Trajectory, robots: list[str], diameter: float) -> None:
    from scipy.spatial import KDTree

    places, least = trajectory.positions, diameter - _LASTING_ERROR
    for tick in range(0, len(places) - _LASTING_TICKS, _LASTING_TICKS):
        first, second = KDTree(places[tick]).query_pairs(least, output_type="ndarray").T
        during = places[tick : tick + _LASTING_TICKS + 1]
        apart = np.linalg.norm(during[:, first] - during[:, second], axis=-1).max(axis=0)
        for pair in np.flatnonzero(apart < least)[:1]:
            cause = (
                f"the coordinates may be scaled; {_UNITS}"
                if apart[pair]
                else "leave x and y empty where a robot was lost"
            )
            raise InputError(
                f"robots {robots[first[pair]]} and {robots[second[pair]]} are {apart[pair]:.3f} m apart from "
                f"{tick * TICK:g} s on, but an e-puck is {diameter:g} m wide; {cause}"
            )
