"""Scoring given controllers."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from swarmsmith.designs.observer import Observer
from swarmsmith.errors import InputError, whole_number
from swarmsmith.files import PathLike, output_path, write_table
from swarmsmith.machines import Controllers, read_machines
from swarmsmith.missions import MissionLike, load_mission
from swarmsmith.simulators import MAX_SEED, Run, open_simulator

if TYPE_CHECKING:
    import pandas as pd

MAX_RUNS = 10**8


def evaluate(
    mission: MissionLike,
    controllers: Controllers,
    *,
    runs: int = 10,
    seed: int = 1,
    noise: str = "simulation",
    simulator: str | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> "pd.DataFrame":
    """Score each controller on `runs` consecutive seeds, from `seed` on.

    The table has a row per run: controller (its 0-based position), seed, score, and what produced them.
    """
    machines = read_machines(controllers)
    runs = whole_number("--runs", runs, 1, MAX_RUNS)
    first = whole_number("--seed", seed, 0, MAX_SEED + 1 - runs)
    seeds, total = range(first, first + runs), runs * len(machines)
    if total > MAX_RUNS:
        raise InputError(f"{total:,} runs are more than the limit of {MAX_RUNS:,}; lower --runs")
    observer = observer or Observer()

    with open_simulator(simulator, load_mission(mission), noise, jobs) as engine:
        path = None if out is None else output_path(out, overwrite)
        observer.started(engine, total, 0, None)
        scores = np.empty(total)
        pending = (Run(machine, seed) for machine in machines for seed in seeds)
        for done in range(0, total, engine.batch_size):
            batch = list(islice(pending, engine.batch_size))
            scores[done : done + len(batch)] = engine.score(batch)
            observer.advanced(done + len(batch), None)

    import pandas as pd

    origin = {"mission": engine.mission.name, "noise": engine.noise, "simulator": engine.name}
    table = pd.DataFrame(
        {
            "controller": np.repeat(np.arange(len(machines)), runs),
            "seed": np.tile(np.arange(seeds.start, seeds.stop), len(machines)),
            "score": scores,
            **origin,
            "model_version": engine.model_version,
        }
    )
    if path:
        write_table(path, table)
    return table
