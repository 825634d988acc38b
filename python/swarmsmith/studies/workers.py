"""What a study needs of the machines that work for it."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, Protocol


class Worker(Protocol):
    """A process or thread that keeps its simulators open between jobs. It does one thing at a time."""

    def submit(self, action: str, *arguments: object) -> "Future[Any]":
        """Call a method of its WorkerState. If the future fails, that state and its jobs are gone."""


class Workers(Protocol):
    seconds_per_order: float  # and so the most work that a kill loses
    share_cores: bool  # whether a worker's threads can use the cores of idle ones

    def present(self) -> Sequence[Worker]: ...

    def close(self) -> None: ...
