"""The built-in simulator's two models of a Khepera's mission."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from swarmsmith import _core
from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError
from swarmsmith.libraries import Library, Module
from swarmsmith.missions import ExplorationMission, Trajectory
from swarmsmith.missions.exploration import MEASURES
from swarmsmith.simulators.base import Run, Simulator
from swarmsmith.simulators.builtin import Vectorised
from swarmsmith.simulators.exploration_scene import microscopic_fields, spatial_fields


class _Model(Vectorised):
    mission: ExplorationMission
    _kernel: _core.Exploration
    _batches_at_a_time = 1

    @property
    def measures(self) -> tuple[str, ...]:
        return super().measures + (() if self.mission.scorer else tuple(MEASURES))

    def measure(self, runs: Sequence[Run]) -> NDArray[np.float64]:
        if self.mission.scorer:
            return super().measure(runs)
        self.check(run.controller for run in runs)
        return self._outcomes(runs)

    def _score(self, runs: Sequence[Run]) -> list[float]:
        return list(self._outcomes(runs)[:, 0].tolist()) if runs else []

    def _outcomes(self, runs: Sequence[Run]) -> NDArray[np.float64]:
        return np.concatenate(self._run(self._kernel.outcomes, runs, self._batches_at_a_time))


class MicroscopicExploration(_Model):
    name = "microscopic"
    model_version = 1
    has_noise = False
    runs_per_spatial_run = 50  # as experiments/exploration_speed.py measures
    robot_ticks_per_second = 2e7
    _batches_at_a_time = 32  # one takes little longer than handing it to a thread

    @classmethod
    def check_modules(cls, library: Library, modules: Iterable[Module]) -> None:
        if library.is_shuffled:
            raise InputError(f"the microscopic model tries transitions in order, but {library.name} shuffles them")
        for module in modules:
            if module.entry.microscopic is None:
                raise InputError(
                    f"{module.name} has no microscopic counterpart; name one with microscopic = … in its library, "
                    "or leave it out with --behaviours or --conditions"
                )

    def _check_one(self, controller: Controller) -> None:
        super()._check_one(controller)
        self.check_modules(controller.library, ())  # the kernel refuses a module that lacks a counterpart

    def _load_kernel(self) -> None:
        if self.mission.scorer:
            raise InputError("the microscopic model has no trajectory for an objective function to score")
        self._kernel = _core.Exploration(self.scene(**microscopic_fields(self.mission)), self.instruction_set, False)

    def _trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]:
        raise InputError("robots have no positions in the microscopic model; use --simulator builtin")


class SpatialExploration(_Model):
    name = "builtin"
    model_version = 1
    robot_ticks_per_second = 2e6
    other_models: ClassVar[Mapping[str, type[Simulator]]] = {MicroscopicExploration.name: MicroscopicExploration}

    def _load_kernel(self) -> None:
        self._kernel = _core.Exploration(self.scene(**spatial_fields(self.mission)), self.instruction_set, True)

    def _trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]:
        for _, traces in self._run(self._kernel.trace, runs):
            yield from (Trajectory.from_samples(samples, self.mission.tick) for samples in traces)
