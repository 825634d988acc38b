"""swarmsmith evaluate"""

from collections.abc import Collection, Mapping
from typing import Annotated

from typer import Option

import swarmsmith
from swarmsmith.cli.options import (
    ControllersArgument,
    JobsOption,
    MissionArgument,
    NoiseOption,
    OverwriteOption,
    SimulatorOption,
)


def evaluate(
    mission: MissionArgument,
    controllers: ControllersArgument,
    runs: Annotated[int, Option(metavar="N", help="Runs per controller.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="The first of the consecutive seeds.")] = 1,
    noise: NoiseOption = "simulation",
    simulator: SimulatorOption = None,
    jobs: JobsOption = None,
    out: Annotated[str | None, Option(metavar="FILE.csv", help="Write every run's score there.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Score controllers on a mission."""
    from swarmsmith.cli.progress import ProgressDisplay

    with ProgressDisplay() as progress:
        table = swarmsmith.evaluate(
            mission,
            controllers,
            runs=runs,
            seed=seed,
            noise=noise,
            simulator=simulator,
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            observer=progress,
        )
    print(summary("controller", {str(i): row for i, row in enumerate(table.score.to_numpy().reshape(-1, runs))}))


def summary(heading: str, samples: Mapping[str, Collection[float]]) -> str:
    """A table with a row for each sample of scores. The samples have one size."""
    import numpy as np

    from swarmsmith.cli.progress import format_score

    scores = np.array(list(samples.values()))
    runs = scores.shape[1]
    spread = {"std. error": scores.std(axis=1, ddof=1) / np.sqrt(runs)} if runs > 1 else {}
    columns = {"mean": scores.mean(axis=1), **spread, "median": np.median(scores, axis=1)}
    columns |= {"min": scores.min(axis=1), "max": scores.max(axis=1)}
    rows = [[heading, "runs", *columns]]
    rows += [[name, str(runs), *(format_score(c[i]) for c in columns.values())] for i, name in enumerate(samples)]
    width = max(len(row[0]) for row in rows)
    return "\n".join(row[0].ljust(width) + "".join(f" {cell:>10}" for cell in row[1:]) for row in rows)
