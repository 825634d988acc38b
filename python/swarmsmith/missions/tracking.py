"""A table of tracked positions, as a trajectory with one row per tick."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from swarmsmith.errors import InputError, located, real_number
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.plausibility import refuse_impossible_places, refuse_impossible_samples, refuse_unclear_clock
from swarmsmith.missions.trajectory import TICK, Trajectory
from swarmsmith.missions.world_state import DRAWN, WorldState
from swarmsmith.storage.csv_reading import column_name, find_header, numbers, read_table, refuse_missing
from swarmsmith.storage.files import PathLike, as_path

_COLUMNS = ("time", "robot", "x", "y")
_LONGEST_GAP = 2.0  # s; a robot covers 24 cm in that time


def read_tracks(mission: Mission, source: PathLike | pd.DataFrame, start: float | None = None) -> Trajectory:
    """The episode starts at the time `start`, or else at the first. Between samples, robots move straight."""
    origin = "the table" if isinstance(source, pd.DataFrame) else str(source)
    if isinstance(source, pd.DataFrame):
        table = _flattened(source)
    else:
        table = read_table(as_path(source), find_header(as_path(source), _COLUMNS, megabytes=512), low_memory=False)
    with located(origin):
        samples = _numeric(table)
        if (robots := samples.robot.nunique()) != mission.swarm.robots:
            raise InputError(f"it has {robots} robots, but the mission's swarm.robots is {mission.swarm.robots}")
        run = _of_the_run(mission, samples, start)
        refuse_impossible_samples(mission, run)
        trajectory = _resampled(mission, run)
        refuse_impossible_places(mission, trajectory, list(run.robot.unique()))
        return replace(trajectory, world=WorldState(_drawn_in(table)))


def _drawn_in(table: pd.DataFrame) -> dict[str, str]:
    drawn = {}
    for heading, column in table.items():
        if (name := column_name(heading)).startswith(DRAWN) and (
            values := {str(v).strip().lower() for v in column.dropna().unique()}
        ):
            if len(values) > 1:
                raise InputError(f"the column {heading} has several values; keep one run per table")
            drawn[name.removeprefix(DRAWN)] = values.pop()
    return drawn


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
        result[name] = numbers(table, [name])[name]
    for name in _COLUMNS:
        refuse_missing(result[name], table, name)
    if (repeated := result.duplicated(["time", "robot"])).any():
        raise InputError(f"line {repeated.idxmax()} repeats a time and robot; keep one run per table")
    return result.sort_values("time", kind="stable")


def _robot_name(value: object) -> str:
    return re.sub(r"\.0$", "", str(value).strip())


def _of_the_run(mission: Mission, table: pd.DataFrame, start: float | None) -> pd.DataFrame:
    """With time counted from the start. A robot's last sample before the run and its first after it are kept."""
    first = table.time.iloc[0] if start is None else real_number("--start", start, -1e18)
    if not table.time.iloc[0] - _LONGEST_GAP <= first <= table.time.iloc[-1]:
        raise InputError(
            f"--start {first:.12g} is outside its times, {table.time.iloc[0]:.12g} to {table.time.iloc[-1]:.12g}"
        )
    table = table.assign(time=(table.time - first).round(6))
    if table.time.iloc[-1] < mission.duration - TICK - 1e-6:
        span = f"it spans {table.time.iloc[-1]:g} s{' from --start' * (start is not None)}"
        raise InputError(f"{span}, but the mission's duration is {mission.duration:g} s")
    refuse_unclear_clock(mission, table, first if start is None else None)
    times = table.groupby("robot", sort=False).time
    is_needed = ~(times.shift(-1) <= 0) & ~(times.shift(1) >= mission.duration)
    return table[is_needed]


def _resampled(mission: Mission, table: pd.DataFrame) -> Trajectory:
    clock = np.round(np.arange(mission.ticks + 1) * TICK, 6)
    columns = []
    for robot, track in table.groupby("robot", sort=False):
        seen = np.concatenate([[0], track.time.clip(0, mission.duration), [mission.duration]])
        if (gaps := np.diff(seen)).max() > _LONGEST_GAP:
            when = f"for {gaps.max():g} s from {seen[gaps.argmax()]:g} s on"
            raise InputError(f"robot {robot} is not seen {when}, more than {_LONGEST_GAP:g} s; is time in seconds?")
        heading = np.unwrap(track.heading) if "heading" in track else np.full(len(track), np.nan)
        columns.append([np.interp(clock, track.time, values) for values in (track.x, track.y, heading)])
    values = np.transpose(columns, (2, 0, 1))
    unknown = np.full(values.shape[:2], -1, np.int8)
    return Trajectory(values[..., :2], np.angle(np.exp(1j * values[..., 2])), unknown, unknown)
