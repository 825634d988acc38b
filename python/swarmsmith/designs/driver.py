"""The driver stands between methods and a simulator: it counts every run, keeps the journal, and fills lanes."""

import math
import time
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from numbers import Real

import numpy as np

from swarmsmith.architectures import Controller
from swarmsmith.designs.history import History
from swarmsmith.designs.journal import Entry, Journal, fingerprint
from swarmsmith.designs.rechecking import Sample
from swarmsmith.errors import InputError, Outdated, RunFailed
from swarmsmith.methods import Best, Method, Problem, Request
from swarmsmith.missions import Mission, Scenario
from swarmsmith.simulators import Run, Simulator

_COLUMNS = ("runs", "score", "controller")  # of every history


class Task:
    """One method at work on one problem."""

    def __init__(self, method: Method, problem: Problem, sign: int = 1, time_limit: float = math.inf) -> None:
        """`sign` turns the mission's scores into ones to maximise."""
        self.runs = 0
        self.seconds = 0.0
        self.best: Best | None = None
        self.history = History()
        self.stopped_by: str | None = None
        self.request = Request(())
        self.replayed = Sample()  # of the scores that came from a journal
        self.argos: set[str] = set()  # the builds that gave its scores
        self.measures = array("d")
        self._scores: list[float] = []  # of the request, so far
        self._earlier: deque[Controller] = deque(maxlen=32)
        self._space, self._search = problem.space, method.search(problem)
        self._journal: Journal | None = None
        self._subject = 0
        self.budget, self._sign, self._time_limit = problem.budget, sign, time_limit
        self._started = time.monotonic()
        self._resume(None)
        if self.stopped_by == "budget" and not self.best:
            raise InputError(f"--budget {problem.budget} is less than the first step's {len(self.request.runs)} runs")

    def check_for(self, simulator: type[Simulator], mission: Mission | Scenario) -> None:
        library, modules = self._space.library, self._space.modules
        simulator.check_modules(library, modules)
        if self.request.model:
            simulator.model_class(self.request.model, mission).check_modules(library, modules)
        if self.request.model and self._time_limit < math.inf:
            raise InputError("--time-limit could end this method before its second step; lower --budget instead")

    def wanted(self, most: int) -> Sequence[Run]:
        return self.request.runs[len(self._scores) : len(self._scores) + most]

    def result(self) -> Controller:
        if not self.best:
            raise InputError(f"the method named no controller within its {self.budget:,} runs; raise --budget")
        return self.best.controller

    def favourites(self) -> list[Controller]:
        """The best, its rivals, and then earlier bests, the latest first."""
        rivals = self.best.rivals if self.best else ()
        return list(dict.fromkeys([self.result(), *rivals, *reversed(self._earlier)]))

    def tell(self, scores: list[float], argos: str = "", measures: Sequence[float] = ()) -> None:
        """Take the scores of the next runs that are wanted, and perhaps their other measures, run after run."""
        runs = fingerprint(self.wanted(len(scores)), self._subject) if self._journal else 0
        entry = Entry(runs, scores, round(time.monotonic() - self._started, 3), argos, measures)
        if self._journal:
            self._journal.append(entry)
        self._take(entry)

    def keep(self, journal: Journal, subject: int = 0) -> None:
        """Catch up with what the journal holds, and add to it from now on.

        `subject` is a digest of the settings, for a journal that has no folder to tell them.
        """
        self._subject = subject
        self.replay(journal.replay())
        self._journal, self._started = journal, time.monotonic() - self.seconds

    def replay(self, entries: Iterable[Entry], most_runs: float = math.inf) -> None:
        for entry in entries:
            runs = self.wanted(len(entry.scores))
            if self.stopped_by or entry.runs != fingerprint(runs, self._subject):
                raise Outdated(f"after {self.runs:,} runs the method asks for other runs than it did before")
            self.replayed.add(runs, entry.scores, self.request.model)
            self._take(entry)
            if self.runs >= most_runs:
                return

    def _take(self, entry: Entry) -> None:
        self.argos.update(filter(None, [entry.argos]))
        self.runs += len(entry.scores)
        self.measures.extend(entry.measures)
        self.seconds = entry.seconds
        self._scores += [self._sign * score for score in entry.scores]
        if len(self._scores) == len(self.request.runs):
            self._resume(self._scores)
        if not self.stopped_by and self.best and self.seconds >= self._time_limit:
            self.stopped_by = "time"

    def _resume(self, scores: Sequence[float] | None) -> None:
        """Let the method work until it needs a run."""
        try:
            message = next(self._search) if scores is None else self._search.send(scores)
            while isinstance(message, Best) or not message.runs:
                if isinstance(message, Best):
                    self._record(message)
                message = self._search.send(())
        except StopIteration:
            self.stopped_by = "method"
            return
        self.request, self._scores = message, []
        if self.runs + len(message.runs) > self.budget:
            self.stopped_by = "budget"

    def _record(self, best: Best) -> None:
        if wrong := [
            key for key, note in best.notes.items() if key in _COLUMNS or not isinstance(note, Real | np.bool_)
        ]:
            raise InputError(f"the note '{wrong[0]}' must be a number, and not be called {' or '.join(_COLUMNS)}")
        is_new = self.best is None or self.best.controller != best.controller
        controller = str(best.controller) if is_new else None
        self.history.add({"runs": self.runs, "score": self._sign * best.score, **best.notes}, controller)
        self.best = best
        if is_new:
            self._earlier.append(best.controller)


def _give_up(task: Task, error: Exception) -> None:
    raise error


def drive(
    tasks: Sequence[Task], simulator: Simulator, on_failure: Callable[[Task, Exception], None] = _give_up
) -> Iterator[None]:
    """Run the tasks to their ends, merging their requests into batches. Yields after each batch."""

    @contextmanager
    def guarded(task: Task) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            task.stopped_by = "failure"
            on_failure(task, error)

    def advance(group: list[Task], engine: Simulator, early: dict[Run, float]) -> dict[Run, float]:
        wanted = _next_batch(group, engine)
        if any(run not in early for runs in wanted for run in runs):
            guesses = chain.from_iterable(task.request.ahead() for task in group)
            try:
                early = _score_with_spare_lanes(engine, list(chain.from_iterable(wanted)), guesses, early)
            except Exception as error:
                for task, runs in zip(group, wanted, strict=True):
                    with guarded(task):
                        if len(group) == 1:
                            raise error
                        early.update(zip(runs, engine.score(runs), strict=True))  # alone, to see whose fault it is
        for task, runs in zip(group, wanted, strict=True):
            if runs and not task.stopped_by:
                with guarded(task):
                    task.tell([early[run] for run in runs], engine.argos)
        return early

    ahead: dict[str, dict[Run, float]] = {}  # the scores of runs that were made early, by model
    while active := [task for task in tasks if not task.stopped_by]:
        groups: dict[str, list[Task]] = {}
        for task in active:
            groups.setdefault(task.request.model, []).append(task)
        for model, group in groups.items():
            ahead[model] = advance(group, simulator.model(model), ahead.get(model, {}))
        yield


def _next_batch(tasks: list[Task], simulator: Simulator) -> list[Sequence[Run]]:
    """Where several tasks fill the lanes, the runs that are left over wait, those of the furthest task first."""
    wanted = [task.wanted(max(simulator.width, simulator.batch_size // len(tasks))) for task in tasks]
    whole, left_over = divmod(sum(map(len, wanted)), simulator.width)
    if whole and len(tasks) > 1:
        for index in sorted(range(len(tasks)), key=lambda index: -tasks[index].runs):
            kept = max(0, len(wanted[index]) - left_over)
            wanted[index], left_over = wanted[index][:kept], left_over - (len(wanted[index]) - kept)
    return wanted


def _score_with_spare_lanes(
    simulator: Simulator, wanted: list[Run], guesses: Iterable[Run], known: dict[Run, float]
) -> dict[Run, float]:
    scores = {run: known[run] for run in wanted if run in known}
    needed = dict.fromkeys(run for run in wanted if run not in known)
    spare = -len(needed) % simulator.width
    fresh = (run for run in guesses if run not in needed and run not in scores)
    batch = dict(needed)
    for run in islice(fresh, 4 * spare):
        if run in known:
            scores[run] = known[run]
        else:
            batch[run] = None
        if len(batch) == len(needed) + spare:
            break
    try:
        return scores | dict(zip(batch, simulator.score(list(batch)), strict=True))
    except RunFailed as failure:
        if any((str(run.controller), run.seed) == (failure.controller, failure.seed) for run in needed):
            raise
    # Only a guess failed, and what is guessed depends on the machine, so it must not end the design.
    return scores | dict(zip(needed, simulator.score(list(needed)), strict=True))
