"""A machine's states and transitions. Parameters are given by name in a dictionary, or all in their order."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from swarmsmith.errors import choose, whole_number
from swarmsmith.libraries import Library, LibraryLike, Module, load_library
from swarmsmith.libraries.library import STRING_LIBRARY

MAX_STATES = 64
MAX_TRANSITIONS = 64  # per state

Parameters = Sequence[float] | Mapping[str, float]

_Part = TypeVar("_Part", "State", "Transition")
_settle = object.__setattr__


@dataclass(frozen=True, init=False)
class Transition:
    target: int  # index into Machine.states
    condition: str
    parameters: tuple[float, ...]
    library: Library

    def __init__(
        self, target: int, condition: str, parameters: Parameters = (), library: LibraryLike = STRING_LIBRARY
    ) -> None:
        _settle(self, "library", load_library(library))
        _settle(self, "target", whole_number("a transition's target", target, 0, MAX_STATES - 1))
        _settle(self, "condition", _name_in(self.library, "condition", condition, self.library.conditions))
        _settle(self, "parameters", self.module.checked(parameters))

    @property
    def module(self) -> Module:
        return self.library.conditions[self.condition]

    @property
    def values(self) -> dict[str, float]:
        """The parameters by name."""
        return self.module.by_name(self.parameters)

    @cached_property
    def question(self) -> Hashable:
        """Its condition with its choices, such as a side or a colour. None if it cannot fire."""
        pairs = zip(self.module.parameters, self.parameters, strict=True)
        choices = tuple(value for parameter, value in pairs if parameter.choices)
        return (self.condition, choices) if self.module.can_fire(self.parameters) else None

    def to(self, target: int) -> "Transition":
        """The same, to another state. Searches make so many that the parameters are not checked again."""
        return self if target == self.target else _copy(self, target=target)


@dataclass(frozen=True, init=False)
class State:
    behaviour: str
    parameters: tuple[float, ...]
    transitions: tuple[Transition, ...]
    library: Library

    def __init__(
        self,
        behaviour: str,
        parameters: Parameters = (),
        transitions: Iterable[Transition] = (),
        library: LibraryLike = STRING_LIBRARY,
    ) -> None:
        _settle(self, "library", load_library(library))
        _settle(self, "behaviour", _name_in(self.library, "behaviour", behaviour, self.library.behaviours))
        _settle(self, "parameters", self.module.checked(parameters))
        _settle(self, "transitions", tuple(transitions))
        whole_number("a state's number of transitions", len(self.transitions), 0, MAX_TRANSITIONS)

    @property
    def module(self) -> Module:
        return self.library.behaviours[self.behaviour]

    @property
    def values(self) -> dict[str, float]:
        """The parameters by name."""
        return self.module.by_name(self.parameters)

    def leaving_by(self, transitions: Iterable[Transition]) -> "State":
        """The same behaviour, with other transitions."""
        exits = tuple(transitions)
        return self if exits == self.transitions else _copy(self, transitions=exits)


def _copy(part: _Part, **changes: object) -> _Part:
    _settle(other := object.__new__(type(part)), "__dict__", part.__dict__ | changes)
    return other


def label(part: State | Transition) -> str:
    """For diagrams and legends, with the values that act."""
    module = part.module
    pairs = [f"{name} = {value}" for name, value in module.as_shown(part.parameters).items()]
    name = module.name if isinstance(part, State) else module.name.replace("-", " ")
    return f"{name} ({', '.join(pairs)})" if pairs else name


def _name_in(library: Library, kind: str, name: str, modules: dict[str, Module]) -> str:
    return name if isinstance(name, str) and name in modules else choose(f"{kind} of {library.name}", name, modules)
