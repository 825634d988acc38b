"""Workers of a dask.distributed cluster: one for each thread of each of its workers, as they come and go."""

import contextlib
import time
import uuid
from concurrent.futures import Future, InvalidStateError
from typing import Any

import cloudpickle

from swarmsmith.errors import InputError, SwarmsmithError
from swarmsmith.studies.worker_state import WorkerState

_SECONDS_BETWEEN_CENSUSES = 1.0
_SECONDS_TO_CONNECT = 15
_FORGOTTEN_AFTER = 3600  # s without an order; a cluster's workers outlive a study that is killed

_states: dict[str, tuple[WorkerState, float]] = {}  # in a worker's process: those between orders, and since when


def _call(name: str, is_new: bool, action: str, arguments: bytes) -> object:
    for other, (_, since) in list(_states.items()):
        if other != name and time.monotonic() - since > _FORGOTTEN_AFTER:
            _forget(other)
    state = WorkerState() if is_new else _states.pop(name)[0]
    try:
        answer = getattr(state, action)(*cloudpickle.loads(arguments))
    except Exception:
        state.close()
        raise
    _states[name] = state, time.monotonic()
    return answer


def _forget(name: str, after: object = None) -> None:
    if idle := _states.pop(name, None):
        idle[0].close()


class _Worker:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self.address = client, address
        self._name = uuid.uuid4().hex
        self._is_open = False
        self._pending: tuple[Any, Future[Any]] | None = None

    def submit(self, action: str, *arguments: object) -> "Future[Any]":
        # As bytes, dask does not take the jobs apart in search of futures.
        question = self._name, not self._is_open, action, cloudpickle.dumps(arguments)
        remote = self._client.submit(_call, *question, workers=[self.address], pure=False)
        answer: Future[Any] = Future()
        self._is_open, self._pending = True, (remote, answer)

        def deliver(remote: Any) -> None:
            with contextlib.suppress(InvalidStateError):  # it was given up for lost
                try:
                    answer.set_result(remote.result(timeout=10 * _SECONDS_TO_CONNECT))
                except BaseException as error:
                    self._is_open = False
                    answer.set_exception(ChildProcessError(f"its worker raised {error!r}"))

        remote.add_done_callback(deliver)
        return answer

    def lose(self) -> None:
        if self._pending:
            remote, answer = self._pending
            with contextlib.suppress(InvalidStateError):
                answer.set_exception(ChildProcessError(f"the worker at {self.address} was lost"))
            remote.cancel()

    def release(self) -> None:
        from distributed import fire_and_forget

        if self._is_open:
            under_way = self._pending[0] if self._pending else None
            options = {"workers": [self.address], "allow_other_workers": True, "pure": False}
            fire_and_forget(self._client.submit(_forget, self._name, under_way, **options))


class ClusterWorkers:
    seconds_per_order = 3.0
    share_cores = False

    def __init__(self, scheduler: object) -> None:
        """`scheduler` is a client, or the address to connect one to."""
        self._is_ours = isinstance(scheduler, str)
        self._client: Any = _connect(scheduler) if isinstance(scheduler, str) else scheduler
        self._workers: list[_Worker] = []
        self._counted = 0.0

    def present(self) -> list[_Worker]:
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_CENSUSES:
            self._take_census()
        return self._workers

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be gone, and workers forget their states in time
            for worker in self._workers:
                worker.release()
        if self._is_ours:
            self._client.close()

    def _take_census(self) -> None:
        try:
            threads = self._client.nthreads()
        except Exception as error:
            raise SwarmsmithError(f"the connection to the scheduler was lost ({error}); start it again") from None
        for worker in self._workers:
            if worker.address not in threads:
                worker.lose()
        known = {worker.address for worker in self._workers}
        self._workers = [worker for worker in self._workers if worker.address in threads]
        for address in sorted(threads.keys() - known):
            self._workers += [_Worker(self._client, address) for _ in range(threads[address])]
        self._counted = time.monotonic()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs dask: pip install 'swarmsmith[cluster]'") from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: no dask scheduler answers at '{address}': {error}") from None
