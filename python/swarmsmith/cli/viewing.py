"""swarmsmith mission, show and replay"""

from typing import Annotated

from typer import Argument, Option

import swarmsmith
from swarmsmith.cli.options import (
    ControllersArgument,
    GoalOption,
    LibraryOption,
    MissionArgument,
    NoiseOption,
    ObjectiveOption,
    OverwriteOption,
    SimulatorOption,
    chosen_mission,
    varied,
)
from swarmsmith.errors import InputError


def mission(
    source: Annotated[str | None, Argument(metavar="[MISSION]", help="A built-in name or a file.")] = None,
    out: Annotated[
        str | None, Option(metavar="FILE", help="A map (.svg, .png, .pdf) or a file to edit (.toml).")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """List the missions, print one as a starting point, or draw one."""
    from swarmsmith.missions import BUILTIN_MISSIONS
    from swarmsmith.missions.loading import mission_toml

    if source is None and out is not None:
        raise InputError(f"name the mission to write to {out}")
    if source is None:
        for each in map(swarmsmith.load_mission, BUILTIN_MISSIONS):
            print(f"{each.name:{max(map(len, BUILTIN_MISSIONS))}} {each.duration:4g} s  {each.description}")
        return
    loaded = swarmsmith.mission(source, out=out, overwrite=overwrite)
    print(f"Wrote {out}" if out else mission_toml(source, loaded).rstrip())


def library(
    source: Annotated[str | None, Argument(metavar="[LIBRARY]", help="A shipped library's name, or a file.")] = None,
    out: Annotated[str | None, Option(metavar="FILE.toml", help="Write its file there, to edit.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """List the module libraries, check one and list its modules, or copy one."""
    from swarmsmith.libraries import SHIPPED_LIBRARIES

    if source is None and out is not None:
        raise InputError(f"name the library to write to {out}")
    if source is None:
        for each in map(swarmsmith.load_library, SHIPPED_LIBRARIES):
            print(f"{each.name:12} {each.robot.name:8} {each.description}")
        return
    loaded = swarmsmith.library(source, out=out, overwrite=overwrite)
    print(f"Wrote {out}" if out else loaded)


def show(
    controllers: ControllersArgument,
    library: LibraryOption = None,
    out: Annotated[str | None, Option(metavar="FIGURE", help="A diagram: .svg, .png, .pdf or .dot.")] = None,
    controller: Annotated[int | None, Option(metavar="N", help="Only this one, from 0. A diagram shows 0.")] = None,
    mission: Annotated[
        str | None, Option("--mission", metavar="MISSION", help="Run it, to see what time each state gets.")
    ] = None,
    log: Annotated[
        list[str] | None, Option(metavar="PATH", help="Read that from a robot's log, or a folder of them.")
    ] = None,
    runs: Annotated[int, Option(metavar="N", help="Runs on that mission.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="The first of their seeds.")] = 1,
    noise: NoiseOption = "simulation",
    simulator: SimulatorOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Show controllers in the readable form and in words, or as a diagram."""
    portraits = swarmsmith.show(
        controllers,
        out=out,
        controller=controller,
        library=library,
        mission=mission,
        log=log or (),
        runs=runs,
        seed=seed,
        noise=noise,
        simulator=simulator,
        overwrite=overwrite,
    )
    print(f"{portraits}\n# Wrote controller {controller or 0} to {out}" if out else portraits)


def replay(
    mission: MissionArgument,
    controllers: ControllersArgument,
    out: Annotated[str, Option(metavar="FILE", help="A page (.html), a .gif, or the trajectories (.csv).")],
    controller: Annotated[int, Option(metavar="N", help="Which of the file's controllers, from 0.")] = 0,
    seed: Annotated[int, Option(metavar="N", help="The episode that evaluate scores for this seed.")] = 1,
    library: LibraryOption = None,
    objective: ObjectiveOption = None,
    goal: GoalOption = None,
    noise: NoiseOption = "simulation",
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Another value for a key of the mission. May be repeated.")
    ] = None,
    simulator: SimulatorOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Record one episode, to watch or to analyse."""
    result = swarmsmith.replay(
        chosen_mission(mission, objective, goal),
        controllers,
        out=out,
        controller=controller,
        library=library,
        seed=seed,
        noise=noise,
        vary=varied(vary),
        simulator=simulator,
        overwrite=overwrite,
    )
    outcome = f"{result.recording.quantity.lower()} {result.score:.10g}"
    outcome = outcome if result.recording.mission.has_objective else "no objective"
    print(f"Wrote {out}: controller {controller}, {result.recording.caption}, {outcome}")
