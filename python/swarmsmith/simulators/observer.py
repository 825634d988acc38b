"""How long work reports its progress."""

from pathlib import Path

from swarmsmith.errors import InputError
from swarmsmith.simulators.base import Simulator


class Observer:
    """Override what you want to hear about."""

    def started(self, simulator: Simulator, total: int, done: int, folder: Path | None) -> None:
        """Work on `total` runs begins, of which `done` were made before."""

    def planned(self, outline: str, total: int, done: int, folder: Path | None) -> None:
        """A study's `started`. The outline gives its size and the time that it should take."""

    def advanced(self, done: int, score: float | None) -> None:
        """`score` is a design's estimate for its best controller so far."""


def as_observer(given: Observer | None) -> Observer:
    if given is not None and not hasattr(given, "advanced"):
        raise InputError(f"observer must be an Observer, not {given!r}")
    return given or Observer()
