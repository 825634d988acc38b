"""The arguments and options that several commands share."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from swarmsmith.errors import InputError

if TYPE_CHECKING:
    from swarmsmith.missions import MissionLike
    from swarmsmith.simulators import Command

MissionArgument = Annotated[str, Argument(metavar="MISSION", help="A built-in mission's name, or a mission file.")]
ControllersArgument = Annotated[
    str, Argument(metavar="CONTROLLERS", help="A file with one controller per line, or a design's folder.")
]
LibraryOption = Annotated[
    str | None, Option(metavar="NAME|FILE", help="The module library. By default the robot's own, or a design's.")
]
SimulatorOption = Annotated[
    str | None,
    Option(metavar="NAME", help="argos, builtin or microscopic. By default ARGoS where it can run, else builtin."),
]
NoiseOption = Annotated[str, Option(metavar="NAME", help="simulation, pseudo-reality, varied, or the mission's own.")]
NoisesOption = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="simulation, pseudo-reality, varied, or the mission's own. May be repeated."),
]
VaryOption = Annotated[
    list[str] | None,
    Option(metavar="KEY=A,B", help="Values of a mission's key, such as swarm.robots=10,30. May be repeated."),
]
JobsOption = Annotated[int | None, Option(metavar="N", help="Cores to use; by default all. No result depends on it.")]
OverwriteOption = Annotated[bool, Option("--overwrite", help="Replace what is at --out.")]
CommandOption = Annotated[
    str | None, Option(metavar="PROGRAM", help="Simulate with your own automode_main; MISSION is its .argos file.")
]
TimeoutOption = Annotated[float | None, Option(metavar="SECONDS", help="The longest that --command may run (600).")]
ObjectiveOption = Annotated[
    str | None, Option(metavar="FILE.py:NAME", help="Score by this Python function of an episode's trajectory.")
]
GoalOption = Annotated[
    str | None, Option(metavar="maximise|minimise", help="What to do with --objective. By default the mission's goal.")
]


def chosen_mission(mission: str, objective: str | None, goal: str | None, command: str | None = None) -> "MissionLike":
    from swarmsmith.missions import load_mission, load_objective

    if objective is None and goal is not None:
        raise InputError("--goal goes with --objective; a mission's own goal is in its file")
    if objective is None:
        return mission
    if command is not None:
        raise InputError("give either --objective or --command, which prints a score of its own")
    loaded = load_mission(mission)
    return loaded.with_objective(load_objective(objective), goal or loaded.goal)


def chosen_simulator(simulator: str | None, command: str | None, timeout: float | None) -> "str | Command | None":
    from swarmsmith.simulators import Command

    if command is None and timeout is not None:
        raise InputError("--timeout goes with --command")
    if command is None:
        return simulator
    if simulator not in (None, "external"):
        raise InputError("give either --simulator or --command")
    return Command(command, **given(timeout=timeout))


def varied(options: list[str] | None) -> dict[str, list[Any]]:
    """Values are written as in a mission file, but words need no quotes."""
    import tomllib

    values: dict[str, list[Any]] = {}
    for option in options or ():
        key, _, text = (part.strip() for part in option.partition("="))
        if not key or not text:
            raise InputError(f"--vary {option}: write a key and its values, such as swarm.robots=10")
        if key in values:
            raise InputError(f"--vary names {key} twice; give all its values in one list")
        try:
            values[key] = tomllib.loads(f"values = [{text}]")["values"]
        except (tomllib.TOMLDecodeError, RecursionError):
            values[key] = [word.strip() for word in text.split(",")]
    return values


def given(**options: object) -> dict[str, Any]:
    """The options that the user set. The defaults of the others are the library's."""
    return {name: value for name, value in options.items() if value is not None}
