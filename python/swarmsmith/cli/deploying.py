"""swarmsmith export and fleet"""

from typing import Annotated

from typer import Argument, Exit, Option

import swarmsmith
from swarmsmith.cli.options import ControllersArgument, LibraryOption, NoiseOption, OverwriteOption


def export(
    controllers: ControllersArgument,
    target: Annotated[str, Option(metavar="argos|overo|pi-puck", help="What is to run the controller.")],
    out: Annotated[str, Option(metavar="DIR", help="The folder to write.")],
    mission: Annotated[
        str | None, Option("--mission", metavar="MISSION", help="By default a design's own, or else aac.")
    ] = None,
    controller: Annotated[int, Option(metavar="N", help="Which of the file's controllers, from 0.")] = 0,
    library: LibraryOption = None,
    noise: NoiseOption = "simulation",
    seed: Annotated[int, Option(metavar="N", help="ARGoS's seed, from 1.")] = 1,
    fleet: Annotated[str | None, Option(metavar="FILE", help="Your robots; by default a list to edit.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Write what ARGoS or real e-pucks need to run a controller."""
    print(
        swarmsmith.export(
            controllers,
            target,
            out,
            mission=mission,
            controller=controller,
            library=library,
            noise=noise,
            seed=seed,
            fleet=fleet,
            overwrite=overwrite,
        )
    )


def fleet(
    folder: Annotated[str, Argument(metavar="DIR", help="An export for robots, with its fleet.toml.")],
    action: Annotated[str, Argument(metavar="ACTION", help="copy, build, calibrate, check, start, stop or logs.")],
    robot: Annotated[list[int] | None, Option(metavar="ID", help="Only this robot. May be repeated.")] = None,
    controller: Annotated[str | None, Option(metavar="FILE", help="Run this one, without building again.")] = None,
    library: LibraryOption = None,
    duration: Annotated[float | None, Option(metavar="SECONDS", help="Instead of the mission's.")] = None,
) -> None:
    """Copy, build, start and stop an export on all its robots, over ssh."""
    answers = swarmsmith.fleet(
        folder, action, robots=robot or (), controller=controller, library=library, duration=duration
    )
    print(*answers, sep="\n")
    if failed := sum(not answer.succeeded for answer in answers):
        started = sum("Started." in answer.output for answer in answers)
        print(f"{failed} of {len(answers)} failed." + (f" {started} started." if action.lower() == "start" else ""))
        raise Exit(1)
