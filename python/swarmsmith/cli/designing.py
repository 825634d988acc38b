"""swarmsmith design"""

from typing import Annotated, Any

from typer import Argument, Option

import swarmsmith
from swarmsmith.cli.options import (
    CommandOption,
    GoalOption,
    JobsOption,
    LibraryOption,
    NoisesOption,
    ObjectiveOption,
    OverwriteOption,
    SimulatorOption,
    TimeoutOption,
    VaryOption,
    chosen_mission,
    chosen_simulator,
    given,
    varied,
)

_METHODS = "icepop, sorbet, chocolate, vanilla, random, mdpso-ocba, two-level or manual."


def _setting(metavar: str, words: str) -> Any:
    return Option(metavar=metavar, help=words, show_default=False)


def _number_or_word(text: str | None) -> float | str | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return text


def design(
    missions: Annotated[
        list[str], Argument(metavar="MISSION...", help="A built-in mission's name, or a mission file; or several.")
    ],
    method: Annotated[str, Option(metavar="NAME", help=_METHODS)] = "icepop",
    library: LibraryOption = None,
    budget: Annotated[int | None, _setting("N", "Simulation runs to spend (50,000; two-level 52,000).")] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same design.")] = 1,
    objective: ObjectiveOption = None,
    goal: GoalOption = None,
    simulator: SimulatorOption = None,
    finish_on: Annotated[str | None, _setting("argos", "Search on builtin, then race the finalists there.")] = None,
    noise: NoisesOption = None,
    vary: VaryOption = None,
    quantile: Annotated[float | None, _setting("Q", "Optimise this quantile, such as 0.25, and not the mean.")] = None,
    jobs: JobsOption = None,
    out: Annotated[str | None, _setting("DIR", "By default a folder under designs/, named for the settings.")] = None,
    overwrite: OverwriteOption = False,
    command: CommandOption = None,
    timeout: TimeoutOption = None,
    time_limit: Annotated[float | None, _setting("SECONDS", "Also stop after this much wall time.")] = None,
    max_states: Annotated[int | None, _setting("N", "The most states in a machine (the library's).")] = None,
    max_transitions: Annotated[int | None, _setting("N", "The most transitions from a state (likewise).")] = None,
    behaviours: Annotated[str | None, _setting("A,B", "Only these behaviours, by name.")] = None,
    conditions: Annotated[str | None, _setting("A,B", "Only these conditions, by name.")] = None,
    initial: Annotated[str | None, _setting("stop|random|FILE", "IcePop: the first controller (stop).")] = None,
    temperature: Annotated[str | None, _setting("auto|T", "IcePop: the initial temperature (auto; paper 125).")] = None,
    challengers: Annotated[int | None, _setting("N", "IcePop: moves screened per step (16; 1 with a given T).")] = None,
    acceptance: Annotated[str | None, _setting("NAME", "IcePop: mean, median or wilcoxon (mean).")] = None,
    sample_size: Annotated[int | None, _setting("N", "IcePop and random: seeds per comparison (10).")] = None,
    temperature_length: Annotated[int | None, _setting("N", "IcePop: steps at each temperature (1).")] = None,
    cooling: Annotated[float | None, _setting("FACTOR", "IcePop: the cooling factor (0.9782).")] = None,
    restart: Annotated[str | None, _setting("NAME", "IcePop: fixed, none, once or reheat (fixed).")] = None,
    restart_every: Annotated[int | None, _setting("N", "IcePop: runs between restarts (5000).")] = None,
    candidates: Annotated[int | None, _setting("N", "Vanilla: machines to race (a tenth of the budget).")] = None,
    manual: Annotated[str | None, _setting("FILE", "Manual: the controller.")] = None,
    particles: Annotated[int | None, _setting("N", "MDPSO, and two-level's second step (by the budget).")] = None,
    structure_particles: Annotated[int | None, _setting("N", "Two-level: those of the first step (150).")] = None,
    spatial_budget: Annotated[int | None, _setting("N", "Two-level: the second step's runs (2,000).")] = None,
) -> None:
    """Design a controller for a mission. The same command again resumes it."""
    from swarmsmith.cli.progress import ProgressDisplay

    limits = given(max_states=max_states, max_transitions=max_transitions, behaviours=behaviours, conditions=conditions)
    settings = given(
        initial=initial,
        temperature=_number_or_word(temperature),
        challengers=challengers,
        acceptance=acceptance,
        sample_size=sample_size,
        temperature_length=temperature_length,
        cooling=cooling,
        restart=restart,
        restart_every=restart_every,
        candidates=candidates,
        manual=manual,
        particles=particles,
        structure_particles=structure_particles,
        spatial_budget=spatial_budget,
    )
    with ProgressDisplay() as progress:
        result = swarmsmith.design(
            [chosen_mission(mission, objective, goal, command) for mission in missions],
            method,
            library=library,
            budget=budget,
            seed=seed,
            simulator=chosen_simulator(simulator, command, timeout),
            finish_on=finish_on,
            noise=noise or (),
            vary=varied(vary),
            quantile=quantile,
            space=limits,
            time_limit=time_limit,
            jobs=jobs,
            out=out or True,
            overwrite=overwrite,
            observer=progress,
            **settings,
        )
    print(f"\n{result}\n\nSaved in {result.folder}")
