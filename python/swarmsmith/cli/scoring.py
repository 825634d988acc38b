"""swarmsmith evaluate and score"""

from typing import Annotated

from typer import Argument, Option

import swarmsmith
from swarmsmith.cli.options import (
    CommandOption,
    ControllersArgument,
    JobsOption,
    MissionArgument,
    NoiseOption,
    OverwriteOption,
    SimulatorOption,
    TimeoutOption,
    chosen_simulator,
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
    command: CommandOption = None,
    timeout: TimeoutOption = None,
) -> None:
    """Score controllers on a mission."""
    from swarmsmith.cli.progress import ProgressDisplay
    from swarmsmith.formatting import score_table

    with ProgressDisplay() as progress:
        table = swarmsmith.evaluate(
            mission,
            controllers,
            runs=runs,
            seed=seed,
            noise=noise,
            simulator=chosen_simulator(simulator, command, timeout),
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            observer=progress,
        )
    print(score_table("controller", {str(i): row for i, row in enumerate(table.score.to_numpy().reshape(-1, runs))}))


def score(
    mission: MissionArgument,
    table: Annotated[str, Argument(metavar="TABLE.csv", help="With the columns time (s), robot, x and y (m).")],
) -> None:
    """Score a run of real robots from their tracked positions."""
    print(f"Score {swarmsmith.score(mission, table):.10g}")
