"""Keeping every worker busy: who gets which job, and what happens to the jobs of a worker that is lost."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from swarmsmith.studies.jobs import Job, Order, Progress
from swarmsmith.studies.workers import Worker, Workers

_JOBS_PER_WORKER = 16  # enough for their requests to fill the lanes, with like controllers side by side
_LOSSES_UNTIL_ALONE, _LOSSES_UNTIL_FAILED = 2, 4
_SECONDS_BETWEEN_LOOKS = 0.5


class Dispatcher:
    def __init__(
        self, workers: Workers, journal: Callable[[Job], bytes], record: Callable[[Job, Progress], Iterable[Job]]
    ) -> None:
        """`journal` gives a job's work so far. `record` stores more of it, and returns any jobs that follow."""
        self._workers, self._journal, self._record = workers, journal, record
        self._queue: deque[Job] = deque()
        self._held: dict[Worker, dict[str, Job]] = {}
        self._orders: dict[Future[list[Progress]], Worker] = {}
        self._losses: Counter[str] = Counter()  # of its workers, by job

    def run(self, jobs: Iterable[Job]) -> None:
        self._queue.extend(jobs)
        while self._queue or self._held:
            self._give_orders()
            if not self._orders:
                time.sleep(_SECONDS_BETWEEN_LOOKS)  # a cluster's workers are yet to come
            for answered in wait(self._orders, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                self._receive(self._orders.pop(answered), answered)

    def _give_orders(self) -> None:
        present, busy = self._workers.present(), set(self._orders.values())
        for gone in self._held.keys() - busy - set(present):
            self._queue.extendleft(self._held.pop(gone).values())
        count = len(self._queue) + sum(map(len, self._held.values()))
        share = min(_JOBS_PER_WORKER, -(-count // max(1, len(present))))
        waiting = [worker for worker in present if worker not in busy]
        orders = {}
        for worker in sorted(waiting, key=lambda each: each not in self._held):
            some_have_nothing = len(self._held) < len(present) and not self._queue
            order = self._rebalance(worker, share, shed=some_have_nothing and not self._workers.share_cores)
            if worker in self._held:
                orders[worker] = order
        for worker, order in orders.items():
            if self._workers.share_cores:
                order.threads = len(range(list(self._held).index(worker), len(present), len(self._held)))
            self._orders[worker.submit("work", order)] = worker

    def _rebalance(self, worker: Worker, share: int, shed: bool) -> Order:
        order, held = Order(self._workers.seconds_per_order), self._held.get(worker, {})
        while shed and len(held) > share:
            name, job = held.popitem()
            order.drop.append(name)
            self._queue.appendleft(job)
        while self._queue and len(held) < share and not (held and any(map(self._is_suspect, held.values()))):
            if held and self._is_suspect(self._queue[0]):
                break
            job = self._queue.popleft()
            held[job.name] = job
            order.start.append((job, self._journal(job)))
        if held:
            self._held[worker] = held
        return order

    def _is_suspect(self, job: Job) -> bool:
        """It may be what kills its workers, so it runs alone."""
        return self._losses[job.name] >= _LOSSES_UNTIL_ALONE

    def _receive(self, worker: Worker, answer: "Future[list[Progress]]") -> None:
        held = self._held.pop(worker)
        if error := answer.exception():
            for job in held.values():
                self._losses[job.name] += 1
                if self._losses[job.name] < _LOSSES_UNTIL_FAILED:
                    self._queue.appendleft(job)
                else:
                    self._record(job, Progress(job.name, failure=f"{error} ({_LOSSES_UNTIL_FAILED} times in a row)"))
            return
        for progress in answer.result():
            job = held.pop(progress.name) if progress.finished or progress.failure else held[progress.name]
            if self._is_suspect(job) and progress.journal:
                self._losses[job.name] = _LOSSES_UNTIL_ALONE
            self._queue.extendleft(self._record(job, progress))
        if held:
            self._held[worker] = held
