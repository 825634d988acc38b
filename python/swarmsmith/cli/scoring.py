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
    NoisesOption,
    ObjectiveOption,
    OverwriteOption,
    SimulatorOption,
    TimeoutOption,
    VaryOption,
    chosen_mission,
    chosen_simulator,
    varied,
)


def evaluate(
    mission: MissionArgument,
    controllers: ControllersArgument,
    library: LibraryOption = None,
    runs: Annotated[int, Option(metavar="N", help="Runs per controller.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="The first of the consecutive seeds.")] = 1,
    noise: NoisesOption = None,
    vary: VaryOption = None,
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
            vary=varied(vary),
            simulator=chosen_simulator(simulator, command, timeout),
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            observer=progress,
        )
    columns = list(table.columns)
    keys = [key for key in columns[columns.index("mission") : columns.index("simulator")] if "drawn_" not in key]
    differing = [key for key in keys if table[key].nunique(dropna=False) > 1]
    for _, rows in table.groupby(keys, sort=False):
        scores = {str(i): row for i, row in enumerate(rows.score.to_numpy().reshape(-1, runs))}
        heading = ", ".join(f"{key}: {rows[key].iloc[0]}" for key in differing).replace("noise:", "Noise:", 1)
        print(f"{heading}\n" * bool(heading) + score_table("controller", scores))


def score(
    mission: MissionArgument,
    table: Annotated[str, Argument(metavar="TABLE.csv", help="With the columns time (s), robot, x and y (m).")],
    start: Annotated[float | None, Option(metavar="SECONDS", help="The table's time at which the run began.")] = None,
    drawn: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="What the mission draws, as it was in this run: case=black. May be repeated."),
    ] = None,
    objective: ObjectiveOption = None,
) -> None:
    """Score a run of real robots from their tracked positions."""
    values = {key.strip(): value.strip() for key, _, value in (option.partition("=") for option in drawn or ())}
    print(f"Score {swarmsmith.score(chosen_mission(mission, objective, None), table, start=start, drawn=values):.10g}")
