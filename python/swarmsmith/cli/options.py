"""The arguments and options that several commands share."""

from typing import Annotated, Any

from typer import Argument, Option

MissionArgument = Annotated[str, Argument(metavar="MISSION", help="A built-in mission's name, or a mission file.")]
ControllersArgument = Annotated[
    str, Argument(metavar="CONTROLLERS", help="A file with one controller per line, or a design's folder.")
]
SimulatorOption = Annotated[
    str | None, Option(metavar="argos|builtin", help="By default ARGoS where it is installed, else builtin.")
]
NoiseOption = Annotated[str, Option(metavar="NAME", help="simulation, pseudo-reality, or a model of the mission's.")]
JobsOption = Annotated[int | None, Option(metavar="N", help="Cores to use; by default all. No result depends on it.")]
OverwriteOption = Annotated[bool, Option("--overwrite", help="Replace what is at --out.")]


def given(**options: object) -> dict[str, Any]:
    """The options that the user set. The defaults of the others are the library's."""
    return {name: value for name, value in options.items() if value is not None}
