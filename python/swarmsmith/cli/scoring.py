"""swarmsmith evaluate and score"""

from typing import Annotated

from typer import Argument, Option

import swarmsmith
from swarmsmith.cli.options import (
    CommandOption,
    ControllersArgument,
    GoalOption,
    JobsOption,
    LibraryOption,
    MissionArgument,
    ObjectiveOption,
    OverwriteOption,
    SimulatorOption,
    TimeoutOption,
    chosen_mission,
    chosen_simulator,
)


def evaluate(
    mission: MissionArgument,
    controllers: ControllersArgument,
    library: LibraryOption = None,
    runs: Annotated[int, Option(metavar="N", help="Runs per controller.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="The first of the consecutive seeds.")] = 1,
    noise: Annotated[
        list[str] | None, Option(metavar="NAME", help="simulation, pseudo-reality, or the mission's. May be repeated.")
    ] = None,
    objective: ObjectiveOption = None,
    goal: GoalOption = None,
    simulator: SimulatorOption = None,
    jobs: JobsOption = None,
    out: Annotated[str | None, Option(metavar="FILE", help="Write every run's score there: .csv or .tsv.")] = None,
    overwrite: OverwriteOption = False,
    command: CommandOption = None,
    timeout: TimeoutOption = None,
) -> None:
    """Score controllers on a mission."""
    from swarmsmith.cli.progress import ProgressDisplay
    from swarmsmith.display.scores import score_table

    with ProgressDisplay() as progress:
        table = swarmsmith.evaluate(
            chosen_mission(mission, objective, goal, command),
            controllers,
            library=library,
            runs=runs,
            seed=seed,
            noise=noise or (),
            simulator=chosen_simulator(simulator, command, timeout),
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            observer=progress,
        )
    for name, rows in (models := table.groupby("noise", sort=False)):
        scores = {str(i): row for i, row in enumerate(rows.score.to_numpy().reshape(-1, runs))}
        print(f"Noise: {name}\n" * (len(models) > 1) + score_table("controller", scores))


def score(
    mission: MissionArgument,
    table: Annotated[str, Argument(metavar="TABLE.csv", help="With the columns time (s), robot, x and y (m).")],
    start: Annotated[float | None, Option(metavar="SECONDS", help="The table's time at which the run began.")] = None,
    objective: ObjectiveOption = None,
) -> None:
    """Score a run of real robots from their tracked positions."""
    print(f"Score {swarmsmith.score(chosen_mission(mission, objective, None), table, start=start):.10g}")
