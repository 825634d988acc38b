"""swarmsmith stress and simplify"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import swarmsmith
from swarmsmith.cli.options import (
    GoalOption,
    JobsOption,
    LibraryOption,
    NoiseOption,
    NoisesOption,
    ObjectiveOption,
    OverwriteOption,
    SimulatorOption,
    VaryOption,
    chosen_mission,
    varied,
)
from swarmsmith.cli.studying import Only
from swarmsmith.errors import InputError

if TYPE_CHECKING:
    from swarmsmith.missions import MissionLike

First = Annotated[str, Argument(metavar="MISSION|FOLDER", help="A mission, or a folder that knows its own.")]
Second = Annotated[str | None, Argument(metavar="[CONTROLLERS]", help="After a mission: a file, or a folder.")]


def _first(first: str, controllers: str | None, objective: str | None, goal: str | None) -> "MissionLike":
    if controllers is None and objective is not None:
        raise InputError("--objective needs a mission; name it before the folder")
    return chosen_mission(first, objective, goal)


def stress(
    first: First,
    controllers: Second = None,
    library: LibraryOption = None,
    vary: VaryOption = None,
    only: Only = None,
    runs: Annotated[int | None, Option(metavar="N", help="Per controller and value (64, shared in a cell).")] = None,
    seed: Annotated[int, Option(metavar="N", help="The first of the consecutive seeds.")] = 1,
    noise: NoiseOption = "simulation",
    tolerance: Annotated[float, Option(metavar="SHARE", help="The loss that counts as giving way.")] = 0.1,
    objective: ObjectiveOption = None,
    goal: GoalOption = None,
    simulator: Annotated[str, Option(metavar="NAME", help="builtin, argos or microscopic.")] = "builtin",
    jobs: JobsOption = None,
    out: Annotated[str | None, Option(metavar="FILE", help="Write every run's score there: .csv or .tsv.")] = None,
    figure: Annotated[str | None, Option(metavar="FILE", help="Draw the sweeps there: .png, .svg or .pdf.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Find what controllers, a design or a study's designs depend on: noise, the swarm's size, a mission's keys."""
    from swarmsmith.cli.progress import ProgressDisplay

    with ProgressDisplay() as progress:
        result = swarmsmith.stress(
            _first(first, controllers, objective, goal),
            controllers,
            library=library,
            vary=varied(vary),
            only=only,
            runs=runs,
            seed=seed,
            noise=noise,
            tolerance=tolerance,
            simulator=simulator,
            jobs=jobs,
            out=out,
            figure=figure,
            overwrite=overwrite,
            observer=progress,
        )
    print(result)


def simplify(
    first: First,
    controllers: Second = None,
    library: LibraryOption = None,
    controller: Annotated[int | None, Option(metavar="N", help="Which of the file's controllers, from 0.")] = None,
    runs: Annotated[int, Option(metavar="N", help="Fresh seeds on which each removal is tested.")] = 400,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same result.")] = 1,
    noise: NoisesOption = None,
    vary: VaryOption = None,
    objective: ObjectiveOption = None,
    goal: GoalOption = None,
    simulator: SimulatorOption = None,
    jobs: JobsOption = None,
    out: Annotated[str | None, Option(metavar="FILE", help="Write the simpler controller there.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Remove the states and transitions of a controller or a design that its score does not need."""
    from swarmsmith.cli.progress import ProgressDisplay

    with ProgressDisplay() as progress:
        result = swarmsmith.simplify(
            _first(first, controllers, objective, goal),
            controllers,
            library=library,
            controller=controller,
            runs=runs,
            seed=seed,
            noise=noise or (),
            vary=varied(vary),
            simulator=simulator,
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            observer=progress,
        )
    print(result)
