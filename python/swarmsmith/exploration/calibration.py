"""`calibrate`: the microscopic model's rates and durations, measured in the spatial simulator."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures import Controller
from swarmsmith.architectures.reading import parse_controller
from swarmsmith.missions import Event, Mission, MissionLike, Trajectory
from swarmsmith.missions.exploration import MICROSCOPIC_TICK
from swarmsmith.missions.loading import load_exploration, mission_toml
from swarmsmith.missions.rates import rates
from swarmsmith.missions.settings import with_settings
from swarmsmith.simulators.tracing import trace
from swarmsmith.storage.files import PathLike, output_path, write_text

_AVOIDING = "khepera 0: avoid(gain=3, range=0.12)"
_WANDERING = "khepera 0: wander(speed=0.24)"
_RESCUING = f"{_AVOIDING}, distress -> 1; 1: rescue(speed=0.24, gain=3), rescue-done -> 0, timer(rate=0.1) -> 0"
_FEWEST_EVENTS = 10

Mask = NDArray[np.bool_]
Counts = dict[str, tuple[float, float]]  # by quantity: its events, and the robot-ticks in which they could happen


@dataclass(frozen=True)
class Calibration:
    model: dict[str, float]  # as the mission had them
    measured: dict[str, float]  # without those that happened too seldom
    events: dict[str, int]  # that each measurement rests on
    mission: Mission = field(repr=False)  # with the measured values

    def __str__(self) -> str:
        rows = [f"{'':14} {'model':>10} {'measured':>10} {'events':>10}"]
        for name, value in self.model.items():
            measured = f"{self.measured[name]:.4g}" if name in self.measured else "too few"
            rows.append(f"{name:14} {value:10.4g} {measured:>10} {self.events.get(name, '–'):>10}")
        return "\n".join([*rows, "Speeds are in m/s, rates per second, and times in seconds."])


def calibrate(
    mission: MissionLike = "exploration",
    *,
    runs: int = 500,
    seed: int = 1,
    noise: str = "simulation",
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
) -> Calibration:
    """Watch three probing controllers for `runs` episodes each. `out` gets the mission with the measured values."""
    loaded = load_exploration(mission, "calibration")
    path = None if out is None else output_path(out, overwrite, (".toml",))
    events: dict[str, float] = defaultdict(float)
    ticks: dict[str, float] = defaultdict(float)
    probes: Iterable[tuple[str, Callable[[Trajectory, Mask], Counts]]]
    probes = (_AVOIDING, _while_avoiding), (_WANDERING, _while_wandering), (_RESCUING, _while_rescuing)
    for text, count in probes:
        machine = parse_controller(text)
        for trajectory in trace(loaded, machine, runs=runs, seed=seed, noise=noise, jobs=jobs):
            for name, (happened, exposure) in count(trajectory, _alive(machine, trajectory)).items():
                events[name] += happened
                ticks[name] += exposure

    model, measured = asdict(rates(loaded)), {}
    for name in (name for name in model if ticks[name] and (events[name] >= _FEWEST_EVENTS or name == "mean_speed")):
        per_second = events[name] / (ticks[name] * loaded.tick)
        if name.endswith("_time"):
            value = min(max(1 / per_second, MICROSCOPIC_TICK), 1e6)
        else:
            value = (
                min(max(per_second, 0.001), loaded.khepera.top_speed)
                if name == "mean_speed"
                else min(per_second, 1 / MICROSCOPIC_TICK)
            )
        measured[name] = float(f"{value:.4g}")
    calibrated = with_settings(loaded, {f"microscopic.{name}": value for name, value in measured.items()})
    if path:
        write_text(path, mission_toml(calibrated, calibrated))
    return Calibration(model, measured, {n: int(events[n]) for n in model if n != "mean_speed"}, calibrated)


def _alive(machine: Controller, trajectory: Trajectory) -> Mask:
    """During each tick."""
    return np.asarray(trajectory.states[:-1] < len(machine.labels()))


def _rises(flag: Mask, during: Mask) -> tuple[float, float]:
    waiting = ~flag[:-1] & during
    return (waiting & flag[1:]).sum(), waiting.sum()


def _while_avoiding(trajectory: Trajectory, alive: Mask) -> Counts:
    obstacle, poi, distress = map(trajectory.had, (Event.NEAR_OBSTACLE, Event.SEES_POI, Event.HEARS_DISTRESS))
    steps = np.hypot(*np.moveaxis(np.diff(trajectory.positions, axis=0), -1, 0))
    broken = np.count_nonzero(~alive, axis=1, keepdims=True)
    return {
        "mean_speed": (float(steps[alive].sum()), alive.sum()),
        "obstacle_rate": _rises(obstacle, alive),
        "avoid_time": _rises(~obstacle, alive),
        "poi_rate": _rises(poi, alive),
        "view_time": _rises(~poi, alive),
        "distress_rate": (_rises(distress, alive)[0], float((broken * (~distress[:-1] & alive)).sum())),
    }


def _while_wandering(trajectory: Trajectory, alive: Mask) -> Counts:
    return {"wander_time": _rises(~trajectory.had(Event.NEAR_OBSTACLE), alive)}


def _while_rescuing(trajectory: Trajectory, alive: Mask) -> Counts:
    approaching = (trajectory.states == 1) & trajectory.had(Event.HEARS_DISTRESS)
    return {"rescue_time": (trajectory.had(Event.REPAIRED).sum(), approaching.sum())}
