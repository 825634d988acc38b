"""A table of tracked positions, as a trajectory with one row per tick."""

import re

import numpy as np
import pandas as pd
import shapely

from swarmsmith.errors import InputError
from swarmsmith.files import PathLike, as_path
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.trajectory import TICK, Trajectory
from swarmsmith.tables import column_name, find_header, numbers, read_table, refuse_missing

_COLUMNS = ("time", "robot", "x", "y")
_LONGEST_GAP = 2.0  # s; a robot covers 24 cm in that time
_BEYOND_WALLS = 0.1  # m of tracking error that is put up with


def read_tracks(mission: Mission, source: PathLike | pd.DataFrame) -> Trajectory:
    """The episode starts at the table's first time. Between samples, robots move in straight lines."""
    origin = "the table" if isinstance(source, pd.DataFrame) else str(source)
    if isinstance(source, pd.DataFrame):
        table = _flattened(source)
    else:
        table = read_table(as_path(source), find_header(as_path(source), _COLUMNS, megabytes=512), low_memory=False)
    try:
        return _resampled(mission, _numeric(table))
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def _flattened(table: pd.DataFrame) -> pd.DataFrame:
    levels = [name for name in table.index.names if name is not None and name not in table.columns]
    return (table.reset_index(levels) if levels else table).reset_index(drop=True)


def _numeric(table: pd.DataFrame) -> pd.DataFrame:
    table = table.rename(columns=column_name)
    for name in _COLUMNS:
        if list(table.columns).count(name) != 1:
            raise InputError(f"it needs exactly one column '{name}'")
    table = table.dropna(subset=["x", "y"], how="all")  # the tracker lost the robot
    result = pd.DataFrame({"robot": table.robot.map(_robot_name, na_action="ignore")})
    for name in ("time", "x", "y", *({"heading"} & set(table.columns))):
        result[name] = numbers(table, name)
    for name in _COLUMNS:
        refuse_missing(result[name], table, name)
    if (repeated := result.duplicated(["time", "robot"])).any():
        raise InputError(f"line {repeated.idxmax()} repeats a time and robot; keep one run per table")
    return result.sort_values("time", kind="stable")


def _robot_name(value: object) -> str:
    return re.sub(r"\.0$", "", str(value).strip())


def _resampled(mission: Mission, table: pd.DataFrame) -> Trajectory:
    if (robots := table.robot.nunique()) != mission.swarm.robots:
        raise InputError(f"it has {robots} robots, but the mission's swarm.robots is {mission.swarm.robots}")
    floor = shapely.Polygon(mission.arena.corners()).buffer(_BEYOND_WALLS)
    if (outside := table[~shapely.contains_xy(floor, table.x, table.y)]).size:
        place = f"({outside.x.iloc[0]:g}, {outside.y.iloc[0]:g})"
        raise InputError(f"line {outside.index[0]}: {place} is outside the arena; use metres and the mission's axes")
    clock = np.round(np.arange(mission.ticks + 1) * TICK, 6)
    table = table.assign(time=(table.time - table.time.iloc[0]).round(6))
    if table.time.iloc[-1] < mission.duration - TICK - 1e-6:
        raise InputError(f"it spans {table.time.iloc[-1]:g} s, but the mission's duration is {mission.duration:g} s")
    if table.time.iloc[-1] > 2 * mission.duration + _LONGEST_GAP:
        span = f"it spans {table.time.iloc[-1]:g} s, and the mission only {mission.duration:g} s"
        raise InputError(f"{span}; give time in seconds rather than frames, and cut the table to the run")
    columns = []
    for robot, track in table.groupby("robot", sort=False):
        seen = np.concatenate([[0], track.time.clip(upper=mission.duration), [mission.duration]])
        if (gaps := np.diff(seen)).max() > _LONGEST_GAP:
            when = f"for {gaps.max():g} s from {seen[gaps.argmax()]:g} s on"
            raise InputError(f"robot {robot} is not seen {when}, more than {_LONGEST_GAP:g} s; is time in seconds?")
        heading = np.unwrap(track.heading) if "heading" in track else np.full(len(track), np.nan)
        columns.append([np.interp(clock, track.time, values) for values in (track.x, track.y, heading)])
    values = np.transpose(columns, (2, 0, 1))
    unknown = np.full(values.shape[:2], -1, np.int8)
    return Trajectory(values[..., :2], np.angle(np.exp(1j * values[..., 2])), unknown, unknown)
