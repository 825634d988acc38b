"""The stages of one design: the search, perhaps a race on another simulator, and the assessment."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from swarmsmith.architectures import Controller
from swarmsmith.architectures.reading import CONTROLLER_FILE
from swarmsmith.designs.driver import Task, drive
from swarmsmith.designs.finish import Finish, finishing_budget
from swarmsmith.designs.folder import FINISH_JOURNAL_FILE, design_folder
from swarmsmith.designs.journal import Journal
from swarmsmith.designs.result import Design, is_finished, load_design
from swarmsmith.designs.settings import Settings
from swarmsmith.designs.upgrading import as_stored, first_format_settings
from swarmsmith.designs.variation import Variation
from swarmsmith.errors import Outdated
from swarmsmith.methods import Method, Problem
from swarmsmith.methods.across_variants import AcrossVariants
from swarmsmith.methods.registry import MAX_BUDGET
from swarmsmith.missions import Mission
from swarmsmith.missions.noise import VARIED
from swarmsmith.simulators import Observer, Run, Simulator, open_simulator
from swarmsmith.simulators.mixture import in_variant, in_variants
from swarmsmith.storage.files import write_text
from swarmsmith.storage.identity import describe, has_users_code

ASSESSMENT_RUNS = 32
_ASSESSED_NOISE = ("simulation", "pseudo-reality", VARIED)
_RUNS_TO_SAMPLE_FROM = 2000


class RaceResult(NamedTuple):
    winner: Controller
    finalists: list[dict[str, Any]]
    argos: set[str]


class Designer:
    def __init__(
        self,
        method: Method,
        problem: Problem,
        variation: Variation,
        engine: Simulator,
        judge: Simulator,
        seconds: float,
        observer: Observer,
    ) -> None:
        """The search runs on `engine`. If `judge` is another simulator, the finalists race there."""
        self._method, self._problem, self._variation = variation.applied_to(method), problem, variation
        self._engine, self._judge = engine, judge
        self._seconds, self._observer = seconds, observer
        self._runs_per_score = self._method.runs_per_score if isinstance(self._method, AcrossVariants) else 1
        self._race_budget = 0 if judge is engine else finishing_budget(problem.budget, self._runs_per_score)
        self._sign = in_variants(engine, variation.variants).sign
        self._search = self._new_search()
        unvaried = Task(method, problem, time_limit=seconds) if variation else self._search
        unvaried.check_for(type(engine), engine.mission)

    def design(self, settings: Settings, folder: Path | None = None, journal: Journal | None = None) -> Design:
        self._run(self._search, self._engine, journal, folder)
        race = self._race(folder) if self._race_budget else None
        return replace(
            conclude(self._search, self._problem, self._judge, settings, self._variation, race), folder=folder
        )

    def design_in(self, folder: Path, settings: Settings, overwrite: bool, outdated: bool = False) -> Design:
        """Resume or reopen what is there, or raise Outdated."""
        if self._search.runs:  # it has replayed another folder's journal
            self._search = self._new_search()
        if not outdated:
            settings = as_stored(settings, first_format_settings([folder]).values())
        with design_folder(folder, settings, self._problem.space.library, overwrite, outdated) as journal:
            if is_finished(folder):
                return self._reopen(folder, journal)
            (result := self.design(settings, folder, journal)).save(folder)
            return result

    def _new_search(self) -> Task:
        problem = replace(self._problem, budget=self._problem.budget - self._race_budget)
        return Task(self._method, problem, self._sign, self._seconds)

    def _run(self, task: Task, engine: Simulator, journal: Journal | None, folder: Path | None) -> None:
        varied = in_variants(engine, self._variation.variants)
        if journal:
            task.keep(journal)
            task.replayed.recheck(varied)
        self._observer.started(engine, task.budget, task.runs, folder)
        for _ in drive([task], varied):
            self._observer.advanced(task.runs, self._sign * task.best.score if task.best else None)

    def _new_race(self) -> tuple[Finish, Task]:
        finish = Finish(self._search.favourites(), first_seed=2 * MAX_BUDGET)
        race: Method = finish
        if isinstance(self._method, AcrossVariants):
            race = replace(self._method, method=finish, scales=self._method.found)
        return finish, Task(race, replace(self._problem, budget=self._race_budget), self._sign)

    def _race(self, folder: Path | None) -> RaceResult:
        finish, race = self._new_race()
        with (folder / FINISH_JOURNAL_FILE).open("a+b") if folder else nullcontext() as file:
            if file:
                try:
                    self._new_race()[1].replay(Journal(file).entries())
                except Outdated:  # an earlier release raced in another order, and the search still holds
                    file.truncate(0)
            self._run(race, self._judge, Journal(file) if file else None, folder)
        return RaceResult(race.result(), finish.finalists(self._sign, self._runs_per_score), race.argos)

    def _reopen(self, folder: Path, journal: Journal) -> Design:
        result = load_design(folder)
        _ = result.history  # refuses a damaged one
        varied = in_variants(self._engine, self._variation.variants)
        recheck_finished(result, self._method, self._search, journal, varied, self._judge)
        self._observer.started(self._engine, result.runs, result.runs, folder)
        if not (folder / CONTROLLER_FILE).exists():
            write_text(folder / CONTROLLER_FILE, f"{result.controller}\n")
        return result


def recheck_finished(
    result: Design, method: Method, search: Task, journal: Journal, engine: Simulator, judge: Simulator
) -> None:
    """Raises Outdated unless the method would still arrive at this result, with these scores."""
    # Replaying takes long, and only a user's method can change without its settings saying so.
    search.replay(journal.entries(), result.runs if has_users_code(describe(method)) else _RUNS_TO_SAMPLE_FROM)
    search.replayed.recheck(engine)
    result.assessment().recheck(judge)
    favourite = result.finalists[0]["controller"] if result.finalists else str(result.controller)
    is_complete = search.runs == result.runs - sum(finalist["runs"] for finalist in result.finalists)
    if is_complete and not (search.stopped_by and search.best and str(search.best.controller) == favourite):
        raise Outdated("the method now makes something else of the same scores")


def conclude(
    search: Task,
    problem: Problem,
    judge: Simulator,
    settings: Settings,
    variation: Variation,
    race: RaceResult | None = None,
) -> Design:
    """Score the search's result, or the winner of the finalists' race, on fresh seeds."""
    assert search.stopped_by
    controller, finalists, raced_on = race or (search.result(), [], set())
    runs = search.runs + sum(finalist["runs"] for finalist in finalists)
    seeds = list(problem.assessment_seeds(ASSESSMENT_RUNS))
    scores, measures = _assess(controller, seeds, judge, variation)
    argos = sorted({*search.argos, *raced_on, judge.argos} - {""})
    return Design(
        controller,
        runs,
        search.stopped_by,
        seeds,
        scores,
        judge.name,
        finalists,
        settings,
        measures,
        argos,
        rows=search.history,
    )


def _assess(
    controller: Controller, seeds: list[int], engine: Simulator, variation: Variation
) -> tuple[dict[str, list[float]], dict[str, float]]:
    runs = [Run(controller, seed) for seed in seeds]
    measures = dict(zip(engine.measures, engine.measure(runs).T.tolist(), strict=True))
    scores = {engine.noise: measures.pop("score")}
    if isinstance(engine.mission, Mission) and engine.has_noise:  # an external command has only its file's noise
        for noise in [name for name in map(engine.mission.noise_name, _ASSESSED_NOISE) if name != engine.noise]:
            with open_simulator(engine.name, engine.mission, noise, engine.jobs) as assessor:
                scores[noise] = assessor.score(runs)
    for variant in variation.variants:
        if variant.label and variant.label not in scores:
            scores[variant.label] = in_variant(engine, variant).score(runs)
    return scores, {name: fmean(values) for name, values in measures.items()}
