"""What a study has done and still has to do, as its folder tells."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from swarmsmith.architectures import Controller
from swarmsmith.designs import Design, load_design
from swarmsmith.designs.result import is_finished
from swarmsmith.errors import Note
from swarmsmith.simulators import Observer
from swarmsmith.studies.jobs import Job, Progress, Setup
from swarmsmith.studies.store import Store
from swarmsmith.studies.trials import RUNS_PER_CHECKPOINT, Checkpoint, Trial


@dataclass(frozen=True)
class Designed:
    controller: Controller
    measures: dict[str, float]
    checkpoints: list[Checkpoint]
    assessments: list[Job]
    convergence: Job


@dataclass
class Ledger:
    store: Store
    observer: Observer
    designed: dict[Trial, Designed] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # the reason, by journal
    left: Counter[Setup] = field(default_factory=Counter)  # runs, at the start
    quicker: Counter[Setup] = field(default_factory=Counter)  # by so many runs, for some of those are microscopic
    own_seconds: float = 0  # that the methods themselves should take
    total: int = 0
    done: int = 0
    _trials: dict[str, Trial] = field(default_factory=dict)  # by the name of their design's job
    _runs: dict[str, int] = field(default_factory=dict)  # done, by job

    def find(self, trial: Trial) -> None:
        if is_finished(folder := self.store.folder / trial.folder):
            self._note(trial, load_design(folder))

    def open_jobs(self, trials: Iterable[Trial]) -> list[Job]:
        """The longest first, so that short ones fill the gaps at the end, and equal setups together."""
        jobs = []
        for trial in trials:
            if trial in self.designed:
                self.total += trial.cell.budget
                jobs += self._still_to_do(self.scorings(trial))
            else:
                jobs += self._still_to_do([design := trial.design_job()])
                self._trials[design.name] = trial
                self._expect_scorings(trial)
                made, whole, effort = self._runs[design.name], trial.cell.budget, trial.cell.effort
                self.quicker[design.setup] += whole - made - (effort(whole) - effort(made))
                self.own_seconds += (whole - made) * getattr(trial.cell.method, "seconds_per_run", 0)
        self.done = self.total - self.left.total()
        return sorted(jobs, key=lambda job: (job.settings is not None, -job.problem.budget, repr(job.setup)))

    def record(self, job: Job, progress: Progress) -> list[Job]:
        self.store.record(job, progress)
        before = self._runs.get(job.name, 0)
        self._runs[job.name] = job.problem.budget if progress.finished else max(before, progress.runs)
        self.done += self._runs[job.name] - before
        self.observer.advanced(self.done, None)
        if progress.failure:
            self.fail(job, progress.failure)
        if not progress.design:
            return []
        self._note(trial := self._trials.pop(job.name), progress.design)
        return [each for each in self.scorings(trial) if len(self.store.scores(each)) < each.problem.budget]

    def fail(self, job: Job, reason: str) -> None:
        self.failures[job.name] = reason
        warnings.warn(f"{job.name} failed, and the study goes on: {reason}", Note, stacklevel=1)

    def _note(self, trial: Trial, design: Design) -> None:
        points = trial.checkpoints(design)
        assessments = list(trial.assessment_jobs(design.controller))
        self.designed[trial] = Designed(
            design.controller, design.measures, points, assessments, trial.convergence_job(points)
        )

    def scorings(self, trial: Trial) -> list[Job]:
        return [*self.designed[trial].assessments, self.designed[trial].convergence]

    def _still_to_do(self, jobs: list[Job]) -> list[Job]:
        for job in jobs:
            self._runs[job.name] = len(self.store.scores(job))
            self.total += job.problem.budget
            self.left[job.setup] += job.problem.budget - self._runs[job.name]
        return [job for job in jobs if job.settings or self._runs[job.name] < job.problem.budget]

    def _expect_scorings(self, trial: Trial) -> None:
        coming = [(trial.setup(*each), trial.plan.file.assessment.runs) for each in trial.plan.conditions(trial.cell)]
        for setup, runs in [*coming, (trial.own_setup, len(trial.checkpoint_runs) * RUNS_PER_CHECKPOINT)]:
            self.total += runs
            self.left[setup] += runs
