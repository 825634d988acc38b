"""A machine's states and transitions. Parameters are given by name in a dictionary, or all in their order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from swarmsmith.errors import choose, whole_number
from swarmsmith.libraries import Library, LibraryLike, Module, load_library
from swarmsmith.libraries.library import STRING_LIBRARY
from swarmsmith.libraries.parameters import format_number

MAX_STATES = 64
MAX_TRANSITIONS = 64  # per state

Parameters = Sequence[float] | Mapping[str, float]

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


def label(part: State | Transition) -> str:
    """For diagrams and legends, with the values that act."""
    module = part.module
    pairs = [f"{name} = {format_number(v)}" for name, v in module.by_name(module.in_effect(part.parameters)).items()]
    name = module.name if isinstance(part, State) else module.name.replace("-", " ")
    return f"{name} ({', '.join(pairs)})" if pairs else name


def _name_in(library: Library, kind: str, name: str, modules: dict[str, Module]) -> str:
    return name if isinstance(name, str) and name in modules else choose(f"{kind} of {library.name}", name, modules)
