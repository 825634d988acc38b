"""One design, from a mission to an assessed controller."""

import math
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from swarmsmith.designs.driver import Task, drive
from swarmsmith.designs.finish import Finish, finishing_budget
from swarmsmith.designs.folder import FINISH_JOURNAL_FILE, design_folder
from swarmsmith.designs.journal import Journal
from swarmsmith.designs.result import Design, is_finished, load_design
from swarmsmith.designs.settings import Settings, design_settings, folder_name
from swarmsmith.errors import InputError, choose, real_number, whole_number
from swarmsmith.files import PathLike, output_folder, write_text
from swarmsmith.machines import Library, Machine, Space
from swarmsmith.machines.reading import CONTROLLER_FILE, is_controller_text
from swarmsmith.machines.space import LIMITS
from swarmsmith.methods import Method, Problem, make_method
from swarmsmith.methods.registry import MAX_BUDGET, budget_for
from swarmsmith.missions import Mission, MissionLike
from swarmsmith.simulators import MAX_SEED, Command, Observer, Run, Simulator, open_simulator

ASSESSMENT_RUNS = 32


def design(
    mission: MissionLike,
    method: str | Method = "icepop",
    *,
    budget: int | None = None,
    seed: int = 1,
    simulator: str | Command | None = None,
    finish_on: str | None = None,
    noise: str = "simulation",
    space: Space | Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    out: PathLike | Literal[True] | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
    **method_settings: object,
) -> Design:
    """Search for a controller with at most `budget` runs (50,000, or the method's own), then score it on fresh seeds.

    With `out`, a folder, the work is saved as it goes and the same call resumes it. `out=True` names a folder
    under `designs` after the settings. With `finish_on="argos"` the search runs on the built-in simulator, and
    its finalists are raced and scored in ARGoS. `space` may be a mapping with a Space's keywords. Further keywords
    are settings of a method that is given by name.
    """
    if not isinstance(method, str) and (isinstance(method, type) or not hasattr(method, "search")):
        raise InputError(f"a method is a name, or an object such as Sorbet(), not {method!r}")
    if misplaced := method_settings.keys() & set(LIMITS):
        raise InputError(f"give {misplaced.pop()} inside space={{…}}")
    if method_settings and not isinstance(method, str):
        raise InputError(f"give {', '.join(method_settings)} to the method itself, or name the method")
    seconds = math.inf if time_limit is None else real_number("--time-limit", time_limit, 0)
    observer = observer or Observer()

    with (
        open_simulator(simulator or ("builtin" if finish_on else None), mission, noise, jobs) as engine,
        _open_judge(finish_on, engine) if finish_on else nullcontext(engine) as judge,
    ):
        library = engine.mission.library
        method = make_method(method, library, **method_settings) if isinstance(method, str) else method
        budget = budget_for(method, budget)
        problem = Problem(_space_for(library, space or {}), budget, whole_number("--seed", seed, 0, MAX_SEED))
        kept = finishing_budget(budget) if finish_on else 0
        # Making the task refuses what cannot work, before a folder is tied to it.
        task = Task(method, replace(problem, budget=budget - kept), engine.sign, seconds)
        task.check_for(type(engine), engine.mission)
        settings = design_settings(type(engine), engine.mission, engine.noise, method, problem)
        if finish_on:
            settings["finish_on"] = {"simulator": judge.name, "model_version": judge.model_version}
        if time_limit is not None:
            settings["time_limit"] = seconds
        folder = Path("designs", folder_name(settings)) if out is True else output_folder(out) if out else None
        for source in (method_settings.get(name) for name in ("initial", "manual")):
            if (
                folder
                and isinstance(source, str | Path)
                and not is_controller_text(str(source))
                and _is_result_of(folder, source)
            ):
                raise InputError(f"the design would replace {source}, which it starts from; choose another --out")
        with design_folder(folder, settings, overwrite) if folder else nullcontext() as journal:
            if folder and is_finished(folder):
                return _reopen(folder, engine, observer)
            _run(task, engine, journal, folder, observer)
            race = _finish(task, replace(problem, budget=kept), judge, folder, observer) if kept else None
            result = replace(conclude(task, problem, judge, settings, race), folder=folder)
            if folder:
                result.save(folder)
            return result


def conclude(
    search: Task,
    problem: Problem,
    judge: Simulator,
    settings: Settings,
    race: tuple[Machine, list[dict[str, Any]]] | None = None,
) -> Design:
    """Score the search's result, or the winner of the finalists' race, on fresh seeds."""
    assert search.stopped_by
    machine, finalists = race or (search.result(), [])
    runs = search.runs + sum(finalist["runs"] for finalist in finalists)
    seeds = list(problem.assessment_seeds(ASSESSMENT_RUNS))
    scores, measures = _assess(machine, seeds, judge)
    return Design(
        machine, runs, search.stopped_by, seeds, scores, judge.name, finalists, settings, measures, rows=search.history
    )


def _is_result_of(folder: Path, source: PathLike) -> bool:
    return Path(source).resolve() in (folder.resolve(), (folder / CONTROLLER_FILE).resolve())


def _space_for(library: Library, space: Space | Mapping[str, Any]) -> Space:
    if not isinstance(space, Space):
        return Space(**{choose("limit of a space", key, LIMITS): space[key] for key in space}, library=library)
    if space.library is not library:
        raise InputError(
            f"the space is for the {space.library.name}; give it library={library.name!r}, as the mission has"
        )
    return space


def _open_judge(name: str, engine: Simulator) -> Simulator:
    if str(name).lower() == "microscopic":
        raise InputError("--finish-on microscopic would choose among the finalists without looking at their parameters")
    if not isinstance(engine.mission, Mission) or engine.name == name.lower():
        raise InputError(f"--finish-on {name} needs a search on the other simulator, not on {engine.name}")
    return open_simulator(name, engine.mission, engine.noise, engine.jobs)


def _run(task: Task, engine: Simulator, journal: Journal | None, folder: Path | None, observer: Observer) -> None:
    if journal:
        task.keep(journal)
    observer.started(engine, task.budget, task.runs, folder)
    for _ in drive([task], engine):
        observer.advanced(task.runs, engine.sign * task.best.score if task.best else None)


def _finish(
    search: Task, problem: Problem, judge: Simulator, folder: Path | None, observer: Observer
) -> tuple[Machine, list[dict[str, Any]]]:
    finish = Finish(search.favourites(), first_seed=2 * MAX_BUDGET)
    race = Task(finish, problem, judge.sign)
    with (folder / FINISH_JOURNAL_FILE).open("a+b") if folder else nullcontext() as file:
        _run(race, judge, Journal(file) if file else None, folder, observer)
    return race.result(), finish.finalists(judge.sign)


def _reopen(folder: Path, engine: Simulator, observer: Observer) -> Design:
    result = load_design(folder)
    _ = result.history  # refuses a damaged one
    observer.started(engine, result.runs, result.runs, folder)
    if not (folder / CONTROLLER_FILE).exists():
        write_text(folder / CONTROLLER_FILE, f"{result.controller}\n")
    return result


def _assess(machine: Machine, seeds: list[int], engine: Simulator) -> tuple[dict[str, list[float]], dict[str, float]]:
    runs = [Run(machine, seed) for seed in seeds]
    measures = dict(zip(engine.measures, engine.measure(runs).T.tolist(), strict=True))
    scores = {engine.noise: measures.pop("score")}
    if isinstance(engine.mission, Mission) and engine.has_noise:  # an external command has only its file's noise
        for noise in [name for name in ("simulation", "pseudo-reality") if name != engine.noise]:
            with open_simulator(engine.name, engine.mission, noise, engine.jobs) as assessor:
                scores[noise] = assessor.score(runs)
    return scores, {name: fmean(values) for name, values in measures.items()}
