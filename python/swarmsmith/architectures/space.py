"""What a space of controllers offers. Methods use only this, so each works on every architecture."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from swarmsmith.architectures.controller import Controller
from swarmsmith.libraries import Library, Module

_Controller = TypeVar("_Controller", bound=Controller)
_Made = TypeVar("_Made", bound=Controller, covariant=True)

# Changes a controller within a space, or returns None where it does not apply.
Operator = Callable[[Any, Any, Random], Any]
Profiler = Callable[[Sequence[Any]], NDArray[np.float64]]


class Chooser(Protocol):
    """Gives values to a space's typed parameters. Which are asked for depends on the earlier answers."""

    def category(self, key: Hashable, count: int) -> int: ...

    def integer(self, key: Hashable, low: int, high: int) -> int: ...

    def real(self, key: Hashable, low: float, high: float, decimals: int) -> float: ...


class Encoding(Protocol[_Made]):
    """A controller as two vectors of fixed lengths: its structure in whole numbers, and its parameters from 0 to 1."""

    levels: list[int]  # the number of values that each whole number has
    reals: int

    def decode(self, structure: Sequence[float], reals: Sequence[float] | None = None) -> _Made:
        """With no `reals`, parameters have typical values."""


class Traits(Protocol):
    """By which a population is kept diverse and simple."""

    @property
    def structure(self) -> Hashable:
        """All but the numbers."""

    @property
    def size(self) -> int: ...


class SearchSpace(Protocol[_Controller]):
    @property
    def library(self) -> Library: ...

    @property
    def modules(self) -> Sequence[Module]:
        """Those that its controllers may have."""

    @property
    def most_parts(self) -> int:
        """Of one controller, for limits on memory."""

    def adopt(self, controller: Controller) -> _Controller:
        """The controller in this space's library. Raises InputError if it breaks a limit."""

    def random_controller(self, rng: Random) -> _Controller:
        """Every choice uniform."""

    # For local search.

    def simplest(self, rng: Random) -> _Controller: ...

    def random_start(self, rng: Random) -> _Controller:
        """A random controller in which every part can be used."""

    @property
    def operators(self) -> Sequence[Operator]: ...

    def neighbour(self, controller: _Controller, rng: Random, operators: Sequence[Operator] = ()) -> _Controller:
        """Changed by one of the operators that apply, by default the space's own."""

    def kind_of_move(self, old: _Controller, new: _Controller) -> Hashable:
        """Moves of one kind tend to fare alike."""

    # For populations.

    def at_any_scale(self) -> Self:
        """The same space, in which small values of a parameter are drawn more often."""

    def without(self, lacking: frozenset[str]) -> Self:
        """Less the modules that do nothing, or the same as another, in a mission that lacks these landmarks."""

    def sparse_controller(self, rng: Random) -> _Controller: ...

    @property
    def mutations(self) -> Sequence[Operator]:
        """Smaller and bolder steps than the operators'."""

    def crossover(self, controller: _Controller, donor: _Controller, rng: Random) -> _Controller | None: ...

    def tidied(self, controller: _Controller) -> _Controller:
        """One plain form for controllers that behave alike."""

    def traits(self, controller: _Controller) -> Traits: ...

    def profiler(self, lacking: frozenset[str]) -> Profiler:
        """Gives each controller a row of numbers, which are close for controllers that behave alike."""

    def numbers(self, controller: _Controller) -> list[float]:
        """Its parameters other than choices, each from 0 to 1 over the range that is searched."""

    def with_numbers(self, controller: _Controller, numbers: Sequence[float]) -> _Controller:
        """One that is beyond its range counts as the end of it."""

    # For pruning.

    def trimmed(self, controller: _Controller) -> _Controller:
        """Without the parts that can never run."""

    def simplifications(self, controller: _Controller) -> Iterable[tuple[str, _Controller]]:
        """The controllers that have one part less, each after the words for that part."""

    # For racing and for particle swarms.

    @property
    def parameter_count(self) -> int:
        """As irace would count them."""

    def build(self, chooser: Chooser) -> _Controller: ...

    def encoding(self) -> Encoding[_Controller]: ...
