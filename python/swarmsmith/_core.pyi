from collections.abc import Mapping, Sequence
from typing import TypeAlias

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
        """The scores, and samples of shape (runs, ticks + 1, robots, 6)."""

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

# The case, each event's tick, each drawn centre, and each wall light's block.
WorldDraw: TypeAlias = tuple[int, list[int], list[tuple[float, float]], list[int]]

class Referee:
    def __init__(self, scene: str) -> None: ...
    def draw(self, seed: int) -> WorldDraw: ...
    def follow(self, draw: WorldDraw, positions: ArrayLike, scored: int) -> tuple[list[float], list[int]]:
        """The scores of the last so many rows of `positions`, and each event's tick, or 0 if it did not happen."""

def instruction_sets() -> list[tuple[str, int]]:
    """The names and lane counts of those that this processor can run, the fastest first."""

def noise_levels(scene: str, seeds: Sequence[int]) -> NDArray[np.float32]:
    """Shape (seeds, 5): wheels, proximity, light, ground and packet loss."""

def run_controller(
    bundle: str,
    readings: ArrayLike,
    seed: int,
    text: str | None = None,
    packets: Mapping[int, Sequence[tuple[int, float, float]]] = ...,
    blobs: Mapping[int, Sequence[tuple[int, float, float]]] = ...,
) -> NDArray[np.float32]:
    """One robot's left wheel, right wheel, next state, LED and message, for readings of shape (ticks, 22).

    `packets` and `blobs` are by tick: a message or a colour, and its x and y from the robot's centre.
    """

def robots_fit(scene: str, seed: int, attempts: int) -> bool: ...
