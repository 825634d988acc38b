"""A study's tables: a row for each assessment run, and one for each point of each design's convergence."""

from collections.abc import Iterator
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from swarmsmith.analysis.reading import EXPERIMENT_SEPARATOR
from swarmsmith.exploration.macroscopic import bounds
from swarmsmith.methods.protocol import version_of
from swarmsmith.missions import ExplorationMission
from swarmsmith.storage.files import slug
from swarmsmith.storage.identity import name_of
from swarmsmith.studies.cells import Cell
from swarmsmith.studies.jobs import Job
from swarmsmith.studies.ledger import Ledger
from swarmsmith.studies.plan import Plan
from swarmsmith.studies.store import MISSIONS
from swarmsmith.studies.trials import RUNS_PER_CHECKPOINT, Trial

Block = tuple[dict[str, Any], dict[str, Any]]  # what some rows share, and the columns in which they differ


def column_of(factor: str) -> str:
    """`noise` and `simulator` are the assessment's."""
    return f"design_{factor}" if factor in ("noise", "simulator") else factor


def mission_file(cell: Cell) -> str:
    return f"{MISSIONS}/{slug(cell.mission.name)}-{cell.mission_key}.toml"


class Tables:
    def __init__(self, plan: Plan, trials: list[Trial], ledger: Ledger) -> None:
        self._plan, self._ledger = plan, ledger
        self._trials = [trial for trial in trials if trial in ledger.designed]
        self._numbers = {cell: number for number, cell in enumerate(plan.cells)}
        self._version = version("swarmsmith")
        self._experiments: dict[Cell, list[str]] = {cell: [] for cell in plan.cells}
        for name, cells in plan.experiments.items():
            for cell in cells:
                self._experiments[cell].append(name)

    def results(self) -> pd.DataFrame:
        return _frame(list(self._assessments()))

    def convergence(self) -> pd.DataFrame:
        return _frame(list(self._curves()))

    def _assessments(self) -> Iterator[Block]:
        for trial in self._trials:
            designed = self._ledger.designed[trial]
            origin = {"folder": trial.folder, "mission_file": mission_file(trial.cell)}
            for job in designed.assessments:
                # Cells that --only passes over may have fewer runs than the file now asks for.
                if (scores := self._ledger.store.scores(job)) and job.name not in self._ledger.failures:
                    seeds = trial.fresh_seeds.start + np.arange(len(scores))
                    shared = (
                        self._shared(trial, job)
                        | (designed.measures if job.setup == trial.own_setup else {})
                        | origin
                        | {"controller": str(designed.controller)}
                    )
                    yield shared, {"seed": seeds, "score": scores}

    def _curves(self) -> Iterator[Block]:
        for trial in self._trials:
            designed = self._ledger.designed[trial]
            if len(scores := self._ledger.store.scores(designed.convergence)) == designed.convergence.problem.budget:
                runs, estimates, _ = zip(*designed.checkpoints, strict=True)
                means = np.reshape(scores, (-1, RUNS_PER_CHECKPOINT)).mean(axis=1)
                shared = self._shared(trial, designed.convergence) | _marks(trial.cell)
                yield shared, {"runs": list(map(trial.cell.effort, runs)), "score": means, "estimate": estimates}

    def _shared(self, trial: Trial, job: Job) -> dict[str, Any]:
        controller = self._ledger.designed[trial].controller
        kind = "collaborative" if any(module.sets("repair") for module in controller.modules()) else "individualistic"
        entries = self._ledger.store.entries(job) if job.setup.simulator == "argos" else ()
        builds = sorted({entry.argos for entry in entries} - {""})
        return {
            **{column_of(factor): level for factor, level in trial.cell.levels.items()},
            "cell": self._numbers[trial.cell],
            "experiment": EXPERIMENT_SEPARATOR.join(self._experiments[trial.cell]),
            "design": trial.repetition,
            "design_seed": trial.seed,
            **({"class": kind} if "repair" in controller.library.robot.outputs else {}),
            "noise": job.setup.label or job.setup.noise,
            "simulator": job.setup.simulator,
            "goal": job.setup.mission.goal,
            "model_version": job.setup.model_version,
            **({"argos": ", ".join(builds)} if builds else {}),
            **({"python_objective": name_of(scorer)} if (scorer := trial.cell.mission.scorer) else {}),
            "method_version": version_of(trial.cell.method),
            "swarmsmith": self._version,
        }


@lru_cache(256)
def _marks(cell: Cell) -> dict[str, float]:
    marks: dict[str, float] = {"boundary": cell.effort(cell.prelude_runs)} if cell.prelude_runs else {}
    if isinstance(cell.mission, ExplorationMission) and not cell.mission.scorer:
        found = bounds(cell.mission)
        marks |= {"individualistic_bound": found.individualistic.cost, "collaborative_bound": found.collaborative.cost}
    return marks


def _frame(blocks: list[Block]) -> pd.DataFrame:
    if not blocks:
        return pd.DataFrame(columns=["cell", "design", "score"])
    shared = pd.DataFrame([shared for shared, _ in blocks])
    for name in shared.select_dtypes("float").columns:
        if all(isinstance(row.get(name), int | None) for row, _ in blocks):
            shared[name] = shared[name].astype("Int64")  # a count that some methods lack
    table = shared.loc[shared.index.repeat([len(own["score"]) for _, own in blocks])].reset_index(drop=True)
    for position, name in enumerate(blocks[0][1], start=list(table.columns).index("simulator") + 1):
        table.insert(position, name, np.concatenate([own[name] for _, own in blocks]))
    return table
