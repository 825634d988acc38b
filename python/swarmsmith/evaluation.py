"""Scoring given controllers."""

from collections import defaultdict
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from swarmsmith.files import PathLike, output_path, write_table
from swarmsmith.machines import Controllers, read_machines
from swarmsmith.missions import MissionLike
from swarmsmith.simulators import Command, Observer, Run, open_simulator
from swarmsmith.simulators.base import consecutive_seeds

if TYPE_CHECKING:
    import pandas as pd


def evaluate(
    mission: MissionLike,
    controllers: Controllers,
    *,
    runs: int = 10,
    seed: int = 1,
    noise: str = "simulation",
    simulator: str | Command | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> "pd.DataFrame":
    """Score each controller on `runs` consecutive seeds, from `seed` on.

    The table has a row per run: controller (its 0-based position), seed, score, and what produced them.
    A Khepera's runs also give the parts of their cost, the share of time alive, reports and repairs.
    """
    machines = read_machines(controllers)
    seeds = consecutive_seeds(seed, runs, len(machines))
    total = len(seeds) * len(machines)
    observer = observer or Observer()

    with open_simulator(simulator, mission, noise, jobs) as engine:
        engine.check(machines)
        path = None if out is None else output_path(out, overwrite)
        observer.started(engine, total, 0, None)
        measures: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.empty(total))
        pending = (Run(machine, seed) for machine in machines for seed in seeds)
        for done in range(0, total, engine.batch_size):
            batch = list(islice(pending, engine.batch_size))
            for name, values in engine.measure(batch).items():
                measures[name][done : done + len(batch)] = values
            observer.advanced(done + len(batch), None)

    import pandas as pd

    origin = {"mission": engine.mission.name, "noise": engine.noise, "simulator": engine.name}
    origin |= {"goal": "minimise"} if engine.sign < 0 else {}
    table = pd.DataFrame(
        {
            "controller": np.repeat(np.arange(len(machines)), runs),
            "seed": np.tile(np.arange(seeds.start, seeds.stop), len(machines)),
            **measures,
            **origin,
            "model_version": engine.model_version,
        }
    )
    if path:
        write_table(output_path(path, overwrite), table)  # another command may have written it meanwhile
    return table
