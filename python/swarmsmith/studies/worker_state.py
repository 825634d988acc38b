"""A worker's side of a study: it keeps its jobs' searches alive from one order to the next."""

import io
import time
from dataclasses import dataclass
from random import Random

from swarmsmith.architectures.machine import Space
from swarmsmith.designs.designer import conclude, recheck_finished
from swarmsmith.designs.driver import Task, drive
from swarmsmith.designs.journal import Journal
from swarmsmith.errors import InputError, Outdated, SwarmsmithError
from swarmsmith.simulators import Run, Simulator, open_simulator
from swarmsmith.simulators.mixture import in_variants
from swarmsmith.studies.jobs import Job, Order, Progress, Setup

_OPEN_SIMULATORS = 6
_PILOT_SECONDS = 0.1


@dataclass
class _Running:
    job: Job
    task: Task
    journal: io.BytesIO  # what has not been reported yet


class WorkerState:
    def __init__(self) -> None:
        self._running: dict[str, _Running] = {}
        self._simulators: dict[tuple[Setup, int], Simulator] = {}  # the least recently used first

    def work(self, order: Order) -> list[Progress]:
        at_once = []
        for name in order.drop:
            del self._running[name]
        for job, journal in order.start:
            try:
                if job.only_recheck:
                    at_once.append(self._recheck(job, Journal(io.BytesIO(journal)), order.threads))
                else:
                    self._start(job, io.BytesIO(journal), order.threads)
            except Exception as error:
                at_once.append(Progress(job.name, failure=_reason(error)))
        groups: dict[Setup, list[_Running]] = {}
        for running in self._running.values():
            groups.setdefault(running.job.setup, []).append(running)
        reports = [
            progress
            for setup, group in groups.items()
            for progress in self._advance(group, self._simulator(setup, order.threads), order.seconds / len(groups))
        ]
        return at_once + reports

    def pilot(self, setup: Setup, space: Space) -> float:
        """The seconds that a run takes on one core, measured on random controllers."""
        simulator, rng = self._simulator(setup, 1), Random(0)
        seconds: list[float] = []
        while sum(seconds) < _PILOT_SECONDS or (len(seconds) < 3 and sum(seconds) < 20 * _PILOT_SECONDS):
            runs = [Run(space.random_controller(rng), seed) for seed in range(simulator.width)]
            started = time.perf_counter()
            simulator.score(runs)
            seconds.append(time.perf_counter() - started)
        warm = seconds[1:] or seconds
        return sum(warm) / len(warm) / simulator.width

    def close(self) -> None:
        while self._simulators:
            self._simulators.popitem()[1].close()

    def _start(self, job: Job, journal: io.BytesIO, threads: int) -> None:
        task = Task(job.method, job.problem, _varied(self._simulator(job.setup, threads), job.setup).sign)
        task.keep(Journal(journal, durable=False))
        _drain(journal)
        self._running[job.name] = _Running(job, task, journal)

    def _recheck(self, job: Job, journal: Journal, threads: int) -> Progress:
        simulator = self._simulator(job.setup, threads)
        builds = {*(entry.argos for entry in journal.entries()), *(job.result.argos if job.result else ())}
        if job.is_doubtful or builds != {simulator.argos}:
            varied = _varied(simulator, job.setup)
            task = Task(job.method, job.problem, varied.sign)
            try:
                if job.result:
                    recheck_finished(job.result, job.method, task, journal, varied, simulator)
                else:
                    task.replay(journal.entries(), job.problem.budget)
                    task.replayed.recheck(varied)
            except Outdated as change:
                return Progress(job.name, finished=True, outdated=str(change))
        return Progress(job.name, finished=True)

    def _advance(self, group: list[_Running], simulator: Simulator, seconds: float) -> list[Progress]:
        tasks, failures = [running.task for running in group], dict[Task, Exception]()
        deadline = time.monotonic() + seconds
        for _ in drive(tasks, _varied(simulator, group[0].job.setup), failures.__setitem__):
            if time.monotonic() > deadline or 2 * sum(bool(task.stopped_by) for task in tasks) > len(tasks):
                break
        return [self._report(running, simulator, failures.get(running.task)) for running in group]

    def _report(self, running: _Running, simulator: Simulator, failure: Exception | None) -> Progress:
        job, task = running.job, running.task
        progress = Progress(job.name, task.runs, _drain(running.journal))
        if task.stopped_by:
            del self._running[job.name]
            try:
                if failure:
                    raise failure
                if job.settings:
                    progress.design = conclude(task, job.problem, simulator, job.settings, job.setup.variation)
                progress.finished = True
            except Exception as error:
                progress.failure = _reason(error)
        return progress

    def _simulator(self, setup: Setup, threads: int) -> Simulator:
        simulator = self._simulators.pop((setup, threads), None)
        simulator = simulator or open_simulator(setup.simulator, setup.mission, setup.noise, threads)
        self._simulators[setup, threads] = simulator
        if len(self._simulators) > _OPEN_SIMULATORS:
            self._simulators.pop(next(iter(self._simulators))).close()
        if simulator.model_version != setup.model_version:
            raise InputError("a worker has another version of Swarmsmith; install the same one everywhere")
        return simulator


def _varied(simulator: Simulator, setup: Setup) -> Simulator:
    return in_variants(simulator, setup.variation.variants)


def _drain(buffer: io.BytesIO) -> bytes:
    content = buffer.getvalue()
    buffer.seek(0)
    buffer.truncate()
    return content


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, SwarmsmithError) else repr(error)
