"""One design, from a mission to an assessed controller."""

import math
import re
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from swarmsmith.designs.driver import Task, drive
from swarmsmith.designs.folder import design_folder
from swarmsmith.designs.result import HISTORY_FILE, RESULT_FILE, Design, load_design
from swarmsmith.designs.settings import Settings, describe, digest
from swarmsmith.errors import InputError, real_number, whole_number
from swarmsmith.files import PathLike, write_text
from swarmsmith.machines import Machine, Space
from swarmsmith.machines.reading import CONTROLLER_FILE
from swarmsmith.methods import Method, Problem, make_method
from swarmsmith.missions import Mission, MissionLike
from swarmsmith.simulators import MAX_SEED, Command, Observer, Run, Simulator, open_simulator

MAX_BUDGET = 10**8
ASSESSMENT_RUNS = 32


def design(
    mission: MissionLike,
    method: str | Method = "icepop",
    *,
    budget: int = 50_000,
    seed: int = 1,
    simulator: str | Command | None = None,
    noise: str = "simulation",
    space: Space | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    out: PathLike | Literal[True] | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
    **method_settings: object,
) -> Design:
    """Search for a controller with at most `budget` runs, then score it on fresh seeds.

    With `out`, a folder, the work is saved as it goes and the same call resumes it. `out=True` names a folder
    under `designs` after the settings. Further keywords are settings of a method that is given by name.
    """
    if isinstance(method, str):
        method = make_method(method, **method_settings)
    elif method_settings:
        raise InputError(f"give {', '.join(method_settings)} to the method itself, or name the method")
    problem = Problem(
        space or Space(),
        whole_number("--budget", budget, 1, MAX_BUDGET),
        whole_number("--seed", seed, 0, MAX_SEED),
    )
    seconds = math.inf if time_limit is None else real_number("--time-limit", time_limit, 0)
    observer = observer or Observer()

    with open_simulator(simulator, mission, noise, jobs) as engine:
        sign = engine.sign
        task = Task(method, problem, sign, seconds)  # refuses what cannot work before a folder is tied to it
        settings = _settings(engine, method, problem, time_limit)
        folder = _default_folder(settings) if out is True else None if out is None else Path(out)
        with design_folder(folder, settings, overwrite) if folder else nullcontext() as journal:
            if folder and (folder / RESULT_FILE).exists() and (folder / HISTORY_FILE).exists():
                return _reopen(folder, engine, observer)
            if journal:
                task.keep(journal)
            observer.started(engine, problem.budget, task.runs, folder)
            drive([task], engine, lambda: observer.advanced(task.runs, sign * task.best.score if task.best else None))
            if not task.best:
                raise InputError(f"the method named no controller within a --budget of {problem.budget:,} runs")
            assert task.stopped_by
            machine, seeds = task.best.machine, list(problem.assessment_seeds(ASSESSMENT_RUNS))
            scores = _assess(machine, seeds, engine)
            result = Design(
                machine,
                task.runs,
                task.stopped_by,
                seeds,
                scores,
                engine.name,
                settings,
                folder,
                task.history,
            )
            if folder:
                result.save(folder)
            return result


def _settings(engine: Simulator, method: Method, problem: Problem, time_limit: float | None) -> Settings:
    return {
        "budget": problem.budget,
        "seed": problem.seed,
        "simulator": engine.name,
        "model_version": engine.model_version,
        "noise": engine.noise,
        "time_limit": None if time_limit is None else float(time_limit),
        "method": describe(method),
        "space": describe(problem.space),
        "mission": describe(engine.mission),
    }


def _default_folder(settings: Settings) -> Path:
    mission = re.sub(r"\W+", "-", settings["mission"]["name"]).strip("-")[:40] or "mission"
    return Path("designs", f"{mission}-{settings['method']['type'].lower()}-seed{settings['seed']}-{digest(settings)}")


def _reopen(folder: Path, engine: Simulator, observer: Observer) -> Design:
    result = load_design(folder)
    observer.started(engine, result.runs, result.runs, folder)
    if not (folder / CONTROLLER_FILE).exists():
        write_text(folder / CONTROLLER_FILE, f"{result.controller}\n")
    return result


def _assess(machine: Machine, seeds: list[int], engine: Simulator) -> dict[str, list[float]]:
    if not isinstance(engine.mission, Mission):  # an external command has only its file's noise
        return {engine.noise: engine.score([Run(machine, seed) for seed in seeds])}
    scores = {}
    for noise in dict.fromkeys([engine.noise, "simulation", "pseudo-reality"]):
        with open_simulator(engine.name, engine.mission, noise, engine.jobs) as assessor:
            scores[noise] = assessor.score([Run(machine, seed) for seed in seeds])
    return scores
