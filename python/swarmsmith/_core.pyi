from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

class Stop:
    def request(self) -> None: ...

class Library:
    def __init__(self, compiled: str) -> None: ...

class Simulator:
    """A run is a compiled controller and a seed."""

    def __init__(self, scene: str, instruction_set: str) -> None: ...
    def score(self, library: Library, runs: Sequence[tuple[str, int]], stop: Stop) -> list[float]: ...
    def trace(
        self, library: Library, runs: Sequence[tuple[str, int]], stop: Stop
    ) -> tuple[list[float], NDArray[np.float32]]:
        """The scores, and samples of shape (runs, ticks + 1, robots, 5)."""

    def last_readings(self, library: Library, runs: Sequence[tuple[str, int]]) -> NDArray[np.float32]:
        """Shape (runs, robots, 22): proximity (8), light (8), ground (3), neighbours, their pull (2)."""

class Exploration:
    def __init__(self, scene: str, instruction_set: str, is_spatial: bool) -> None: ...
    def outcomes(self, library: Library, runs: Sequence[tuple[str, int]], stop: Stop) -> NDArray[np.float64]:
        """Shape (runs, 7): the cost, and then its parts and the other measures."""

    def trace(
        self, library: Library, runs: Sequence[tuple[str, int]], stop: Stop
    ) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """The outcomes, and samples of shape (runs, ticks + 1, robots, 7)."""

class ConditionTester:
    """Samples of percepts, each after so many ticks in a state. A percept that is not named is 0."""

    def __init__(self, library: Library, percepts: Mapping[str, Sequence[float]], ages: Sequence[float]) -> None: ...
    def chances(self, condition: int, parameters: Sequence[float]) -> NDArray[np.float64]:
        """Of the library's n-th condition firing, on each sample."""

def instruction_sets() -> list[tuple[str, int]]:
    """The names and lane counts of those that this processor can run, the fastest first."""

def running_score(scene: str, positions: ArrayLike) -> list[float]:
    """The score after each tick of `positions`, which has shape (ticks, robots, 2)."""

def noise_levels(scene: str, seeds: Sequence[int]) -> NDArray[np.float32]:
    """Shape (seeds, 5): wheels, proximity, light, ground and packet loss."""

def run_controller(bundle: str, readings: ArrayLike, seed: int, text: str | None = None) -> NDArray[np.float32]:
    """One robot's left wheel, right wheel and next state, for readings of shape (ticks, 22)."""

def robots_fit(scene: str, seed: int, attempts: int) -> bool: ...
