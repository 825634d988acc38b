"""The built-in simulator: one episode per vector lane, one batch of lanes per thread."""

import os
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import TypeVar

from swarmsmith import _core
from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError, choose
from swarmsmith.libraries import Library
from swarmsmith.missions import Mission, Trajectory
from swarmsmith.simulators.base import Run, in_groups
from swarmsmith.simulators.spatial import SpatialSimulator

_Result = TypeVar("_Result")
_Kernel = Callable[[_core.Library, list[tuple[str, int]], _core.Stop], _Result]


def instruction_sets() -> dict[str, int]:
    """The lanes of each that this processor can run, the fastest first."""
    return dict(_core.instruction_sets())


@lru_cache(4096)
def _likeness(controller: Controller) -> tuple[list[bool], str]:
    reads = {percept for module in controller.modules() for percept in module.reads}
    return [percept in reads for percept in controller.library.robot.costly], str(controller)


@lru_cache(64)
def _loaded(library: Library) -> _core.Library:
    return _core.Library(library.compiled)


class Vectorised(SpatialSimulator):
    """What the built-in simulator's models share."""

    def __init__(
        self,
        mission: Mission,
        noise: str = "simulation",
        jobs: int | None = None,
        instruction_set: str | None = None,
    ) -> None:
        super().__init__(mission, noise, jobs)
        usable = instruction_sets()
        wanted = instruction_set or os.environ.get("SWARMSMITH_INSTRUCTION_SET") or next(iter(usable))
        self.instruction_set = choose("instruction set for this processor", wanted, usable)
        self.lanes = usable[self.instruction_set]
        try:
            self._load_kernel()
        except ValueError as error:
            raise InputError(f"{mission.name}: {error}") from None

    @abstractmethod
    def _load_kernel(self) -> None: ...

    def _run(self, kernel: _Kernel[_Result], runs: Sequence[Run], batches: int = 1) -> list[_Result]:
        """A thread takes up to so many `batches` of lanes at a time."""
        stop = _core.Stop()

        def work(group: Sequence[Run]) -> _Result:
            try:
                pairs = [(run.controller.compiled, run.seed) for run in group]
                return kernel(_loaded(group[0].controller.library), pairs, stop)
            except ValueError as error:
                raise InputError(f"{self.mission.name}: {error}") from None

        # Emptier batches run a little faster, so a small request is spread over all the jobs.
        share = max(1, -(-len(runs) // self.jobs))
        size = share if share < self.lanes else self.lanes * min(batches, -(-share // self.lanes))
        # A batch has one library.
        libraries = {each.library for each in {id(run.controller): run.controller for run in runs}.values()}
        alike = groupby(runs, key=lambda run: run.controller.library)
        stretches = [runs] if len(libraries) == 1 else [list(stretch) for _, stretch in alike]
        return self._in_parallel(work, [group for each in stretches for group in in_groups(each, size)], stop.request)


class Builtin(Vectorised):
    name = "builtin"
    model_version = 1
    robot_ticks_per_second = 2e6

    def _load_kernel(self) -> None:
        self._kernel = _core.Simulator(self.scene(), self.instruction_set)

    def _score(self, runs: Sequence[Run]) -> list[float]:
        # A batch pays for every sensor that any of its controllers reads, so like controllers go together.
        order = sorted(range(len(runs)), key=lambda i: _likeness(runs[i].controller))
        scores = chain.from_iterable(self._run(self._kernel.score, [runs[i] for i in order]))
        return [score for _, score in sorted(zip(order, scores, strict=True))]

    def _trace(self, runs: Sequence[Run]) -> Iterator[Trajectory]:
        for _, traces in self._run(self._kernel.trace, runs):
            yield from map(Trajectory.from_samples, traces)
