"""Trajectories: making them in a simulator, and scoring those of real robots."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from swarmsmith.architectures import Controllers, read_controllers
from swarmsmith.errors import InputError
from swarmsmith.libraries import LibraryLike
from swarmsmith.missions import MissionLike, Trajectory, load_mission
from swarmsmith.simulators import Run, open_spatial
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.referee import Drawn, Referee
from swarmsmith.storage.files import PathLike

if TYPE_CHECKING:
    import pandas as pd


def trace(
    mission: MissionLike,
    controllers: Controllers,
    *,
    library: LibraryLike | None = None,
    runs: int = 1,
    seed: int = 1,
    noise: str = "simulation",
    simulator: str | None = None,
    jobs: int | None = None,
) -> Iterator[Trajectory]:
    """The episodes that `evaluate` scores with the same arguments, in the same order, one at a time."""
    loaded = read_controllers(controllers, library)
    seeds = consecutive_seeds(seed, runs, len(loaded))
    with open_spatial(simulator, mission, noise, jobs) as engine:
        for controller in loaded:
            for first in range(0, len(seeds), engine.batch_size):
                yield from engine.trace([Run(controller, seed) for seed in seeds[first : first + engine.batch_size]])


def score(
    mission: MissionLike,
    positions: "PathLike | pd.DataFrame | Trajectory",
    *,
    start: float | None = None,
    drawn: Drawn | None = None,
) -> float:
    """Score one run by the mission's objective. A table has the columns time (s), robot, x and y (m).

    `start` is the table's time at which the run began, if that is not its first. `drawn` says what the mission
    leaves to chance was in this run, such as {"case": "black"}, unless the table or the Trajectory does.
    """
    from swarmsmith.missions.tracking import read_tracks

    loaded = load_mission(mission)
    if not loaded.is_scored_by_positions and not (isinstance(positions, Trajectory) and loaded.scorer):
        raise InputError(
            f"{loaded.name}'s cost counts reports and transitions, which positions do not show; use evaluate"
        )
    loaded.require_objective()
    if start is not None and isinstance(positions, Trajectory):
        raise InputError("start is for a table; a Trajectory begins with its run")
    trajectory = positions if isinstance(positions, Trajectory) else read_tracks(loaded, positions, start)
    if trajectory.positions.shape != (shape := (loaded.ticks + 1, loaded.swarm.robots, 2)):
        raise InputError(f"{loaded.name} needs positions of shape {shape}, not {trajectory.positions.shape}")
    referee = Referee(loaded)
    return referee.score(referee.staged(trajectory, drawn or {}))
