"""swarmsmith bounds and calibrate"""

from typing import Annotated

from typer import Option

import swarmsmith
from swarmsmith.cli.options import JobsOption, MissionArgument, NoiseOption, OverwriteOption


def bounds(mission: MissionArgument = "exploration") -> None:
    """Print the macroscopic model's lower bounds on a Khepera mission's cost."""
    print(swarmsmith.bounds(mission))


def calibrate(
    mission: MissionArgument = "exploration",
    runs: Annotated[int, Option(metavar="N", help="Runs for each of three probing controllers.")] = 500,
    seed: Annotated[int, Option(metavar="N", help="The first of their seeds.")] = 1,
    noise: NoiseOption = "simulation",
    jobs: JobsOption = None,
    out: Annotated[str | None, Option(metavar="FILE.toml", help="Write the mission with the measured values.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Measure the microscopic model's rates and durations in the spatial simulator."""
    print(swarmsmith.calibrate(mission, runs=runs, seed=seed, noise=noise, jobs=jobs, out=out, overwrite=overwrite))
