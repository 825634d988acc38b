"""A trial: one design of a cell, and the jobs that make and assess it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from swarmsmith.architectures import Controller
from swarmsmith.architectures.reading import parse_controller
from swarmsmith.designs import Design
from swarmsmith.designs.folder import JOURNAL_FILE
from swarmsmith.designs.scoring import Scoring
from swarmsmith.designs.settings import Settings, folder_name
from swarmsmith.missions.variants import Variant
from swarmsmith.simulators import simulator_class
from swarmsmith.storage.identity import describe, digest
from swarmsmith.studies.cells import Cell
from swarmsmith.studies.jobs import Job, Setup
from swarmsmith.studies.plan import Plan
from swarmsmith.studies.schema import MAX_ASSESSMENT_RUNS
from swarmsmith.studies.store import DESIGNS

RUNS_PER_CHECKPOINT = 8
_MOST_CHECKPOINTS = 20
_BUDGET_PER_CHECKPOINT = 200


class Checkpoint(NamedTuple):
    runs: int
    estimate: float  # the search's own
    controller: Controller


@dataclass(frozen=True, eq=False)
class Trial:
    plan: Plan
    cell: Cell
    repetition: int

    @cached_property
    def seed(self) -> int:
        return self.plan.design_seed(self.cell, self.repetition)

    @property
    def settings(self) -> Settings:
        return self.cell.settings | {"seed": self.seed}

    @cached_property
    def folder(self) -> str:
        return f"{DESIGNS}/{folder_name(self.settings)}"

    @cached_property
    def fresh_seeds(self) -> range:
        """The same first ones, however many a study asks for."""
        return self.cell.problem(self.seed).assessment_seeds(MAX_ASSESSMENT_RUNS)

    def setup(self, simulator: str, variant: Variant) -> Setup:
        version = simulator_class(simulator, self.cell.mission.robot_type).model_version
        key = digest(describe(variant.mission), digits=12) if variant.label else self.cell.mission_key
        return Setup(simulator, version, variant.noise, key, variant.mission, variant.label)

    @cached_property
    def own_setup(self) -> Setup:
        return self.setup(self.cell.simulator, Variant(self.cell.mission, self.cell.noise))

    def design_job(self) -> Job:
        setup = replace(self.own_setup, variation_key=self.cell.variation_key, variation=self.cell.variation)
        problem = self.cell.problem(self.seed)
        return Job(f"{self.folder}/{JOURNAL_FILE}", setup, self.cell.varied_method, problem, self.settings)

    def assessment_jobs(self, controller: Controller) -> Iterator[Job]:
        scoring = Scoring([controller], self.fresh_seeds[: self.plan.file.assessment.runs])
        for simulator, variant in self.plan.conditions(self.cell):
            yield self._scoring_job("assessment", self.setup(simulator, variant), scoring)

    def convergence_job(self, checkpoints: list[Checkpoint]) -> Job:
        scoring = Scoring([point.controller for point in checkpoints], self.fresh_seeds[:RUNS_PER_CHECKPOINT])
        return self._scoring_job("convergence", self.own_setup, scoring)

    @cached_property
    def checkpoint_runs(self) -> list[int]:
        """Closer together at first, where searches gain fastest. A two-level method gets half of them in each level."""
        if first := self.cell.prelude_runs:
            steps, second = _MOST_CHECKPOINTS // 2, self.cell.budget - first
            return sorted(
                {
                    start + part * k // steps
                    for start, part in ((0, first), (first, second))
                    for k in range(1, steps + 1)
                }
            )
        count = min(max(2, self.cell.budget // _BUDGET_PER_CHECKPOINT), _MOST_CHECKPOINTS)
        return sorted({self.cell.budget * step**2 // count**2 for step in range(1, count + 1)})

    def checkpoints(self, design: Design) -> list[Checkpoint]:
        """What the design would have returned at each point by which it had named a controller."""
        history = design.history
        controllers = history.controller.ffill()
        rows = history.runs.searchsorted(self.checkpoint_runs, side="right") - 1
        if count_rows := getattr(self.cell.method, "prelude_rows", None):  # the second step may begin a little early
            in_first = np.less_equal(self.checkpoint_runs, self.cell.prelude_runs)
            rows[in_first] = np.minimum(rows[in_first], count_rows(history) - 1)
        return [
            Checkpoint(runs, history.score.iloc[row], parse_controller(controllers.iloc[row], self.cell.space.library))
            for runs, row in zip(self.checkpoint_runs, rows, strict=True)
            if row >= 0
        ]

    def _scoring_job(self, kind: str, setup: Setup, scoring: Scoring) -> Job:
        runs = [setup.noise, setup.model_version, list(map(str, scoring.controllers)), scoring.seeds[0]]
        subject = digest([*runs, setup.label, setup.mission_key] if setup.label else runs)
        problem = replace(self.cell.problem(self.seed), budget=len(scoring))
        return Job(f"{self.folder}/{kind}-{setup.simulator}-{subject}.log", setup, scoring, problem)
