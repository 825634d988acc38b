"""What the rest of the package needs to know of a kind of robot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

# Draws the percepts of one tick, or those that differ from the surroundings'. Its argument is uniform from 0 to 1.
Situation = Callable[[float, Random], dict[str, float]]


def always(**percepts: float) -> Situation:
    return partial(_fixed, percepts)


def _fixed(percepts: dict[str, float], share: float, rng: Random) -> dict[str, float]:
    return percepts


class Indexed(NamedTuple):
    """A percept that needs an index, such as proximity[0]."""

    indices: range
    is_vector: bool = False


@dataclass(frozen=True, eq=False)
class Robot:
    name: str
    tick: float  # s
    radius: float  # m
    default_library: str
    numbers: tuple[str, ...]  # percepts
    vectors: tuple[str, ...] = ()  # percepts, in its own frame
    indexed: Mapping[str, Indexed] = field(default_factory=dict)  # percepts
    constants: Mapping[str, float] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()  # what a behaviour can set, besides the wheels
    landmarks: Mapping[str, str] = field(default_factory=dict)  # what a mission must have for a percept to change
    costly: tuple[str, ...] = ()  # the percepts that take longest to simulate, the slowest first
    noise_sources: tuple[str, ...] = ()  # the keys of a noise model that affect it
    # What it typically perceives, from which Sorbet guesses how alike two controllers are. None is about a mission.
    surroundings: tuple[Situation, ...] = ()  # the usual one first
    events: Mapping[str, Situation] = field(default_factory=dict)  # what it meets now and then, by landmark or name
    # More events, each after the percepts that it is about. One counts only for a library whose conditions read those.
    signals: Mapping[str, tuple[tuple[str, ...], Situation]] = field(default_factory=dict)
    # What its microscopic model knows in place of modules.
    microscopic_behaviours: tuple[str, ...] = ()
    microscopic_conditions: tuple[str, ...] = ()
