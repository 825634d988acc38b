"""The robots' module libraries, read from the declarations that their C++ controllers are compiled with."""

import re
from dataclasses import dataclass
from importlib.resources import files
from random import Random

from swarmsmith.errors import InputError, choose, real_number


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`."""
    return repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Parameter:
    flag: str
    integer: bool
    searched: tuple[float, float]
    valid: tuple[float, float]

    def checked(self, value: float, name: str) -> float:
        number = real_number(name, value, *self.valid) + 0.0  # the sum turns -0.0 into 0.0
        return int(number) if self.integer else number

    @property
    def decimals(self) -> int:
        """Of the reals that a search tries."""
        return 2 if self.searched[1] - self.searched[0] >= 1 else 3

    def clipped(self, value: float) -> float:
        """The nearest value that a search may use."""
        low, high = self.searched
        inside = min(max(value, low), high)
        return round(inside) if self.integer else round(inside, self.decimals)

    def draw(self, rng: Random) -> float:
        low, high = self.searched
        return rng.randint(int(low), int(high)) if self.integer else self.clipped(rng.uniform(low, high))


@dataclass(frozen=True)
class Module:
    """A behaviour or a condition."""

    id: int
    name: str
    words: str
    parameters: tuple[Parameter, ...]
    traits: frozenset[str]

    def checked(self, values: tuple[float, ...]) -> tuple[float, ...]:
        if len(values) != len(self.parameters):
            flags = ", ".join(parameter.flag for parameter in self.parameters)
            raise InputError(f"{self.name} takes the parameters ({flags}), not {values}")
        return tuple(p.checked(v, p.flag) for p, v in zip(self.parameters, values, strict=True))

    def in_effect(self, values: tuple[float, ...]) -> dict[str, str]:
        """By name, as the robot uses them."""
        return self.named(tuple(map(int, values)) if "rounds_down" in self.traits else values)

    def named(self, values: tuple[float, ...]) -> dict[str, str]:
        return {p.flag: format_number(v) for p, v in zip(self.parameters, values, strict=True)}


@dataclass(frozen=True, eq=False, repr=False)
class Library:
    """What one kind of robot can do and ask."""

    name: str
    behaviours: dict[str, Module]
    conditions: dict[str, Module]
    limits: tuple[int, int]  # that a search has by default: states, and transitions from each
    is_ordered: bool  # whether a state tries its transitions in order, rather than shuffled

    def __repr__(self) -> str:
        return repr(self.name)

    def __reduce__(self) -> tuple[object, ...]:
        return library_of, (self.name,)


def _read_modules(declaration: str, kind: str) -> dict[str, Module]:
    modules = {}
    pattern = rf'^{kind}\((\d+), (\w+), "(.*)"\)\n((?:(?:PARAMETER|TRAIT)\(.*\)\n)*)'
    for number, identifier, words, lines in re.findall(pattern, declaration, re.MULTILINE):
        rows = [line.split(", ") for line in re.findall(r"PARAMETER\((.*)\)", lines)]
        parameters = tuple(
            Parameter(flag, kind == "integer", (float(low), float(high)), (float(least), float(most)))
            for flag, kind, low, high, least, most in rows
        )
        name = identifier.replace("_", "-")
        modules[name] = Module(int(number), name, words, parameters, frozenset(re.findall(r"TRAIT\((.*)\)", lines)))
    return modules


def _declared(folder: str) -> tuple[dict[str, Module], dict[str, Module]]:
    text = files("swarmsmith").joinpath(f"sources/controllers/{folder}/modules.def").read_text(encoding="utf-8")
    return _read_modules(text, "BEHAVIOUR"), _read_modules(text, "CONDITION")


EPUCK = Library("e-puck", *_declared("epuck"), limits=(4, 4), is_ordered=False)
KHEPERA = Library("khepera", *_declared("khepera"), limits=(3, 2), is_ordered=True)
LIBRARIES = {library.name: library for library in (EPUCK, KHEPERA)}


def library_of(robot: Library | str) -> Library:
    return robot if isinstance(robot, Library) else LIBRARIES[choose("robot", robot, LIBRARIES)]
