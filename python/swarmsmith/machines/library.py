"""The module library, read from the declaration that the C++ controller is compiled with."""

import re
from dataclasses import dataclass
from importlib.resources import files
from random import Random

from swarmsmith.errors import InputError, real_number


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

    def clipped(self, value: float) -> float:
        """The nearest value that a search may use: reals have two decimals."""
        low, high = self.searched
        inside = min(max(value, low), high)
        return round(inside) if self.integer else round(inside, 2)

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

    def checked(self, values: tuple[float, ...]) -> tuple[float, ...]:
        if len(values) != len(self.parameters):
            flags = ", ".join(parameter.flag for parameter in self.parameters)
            raise InputError(f"{self.name} takes the parameters ({flags}), not {values}")
        return tuple(p.checked(v, p.flag) for p, v in zip(self.parameters, values, strict=True))

    def named(self, values: tuple[float, ...]) -> dict[str, str]:
        return {p.flag: format_number(v) for p, v in zip(self.parameters, values, strict=True)}


@dataclass(frozen=True)
class Library:
    behaviours: dict[str, Module]
    conditions: dict[str, Module]


def _read_modules(declaration: str, kind: str) -> dict[str, Module]:
    modules = {}
    pattern = rf'^{kind}\((\d+), (\w+), "(.*)"\)\n((?:PARAMETER\(.*\)\n)*)'
    for number, identifier, words, lines in re.findall(pattern, declaration, re.MULTILINE):
        rows = [line.split(", ") for line in re.findall(r"\((.*)\)", lines)]
        parameters = tuple(
            Parameter(flag, kind == "integer", (float(low), float(high)), (float(least), float(most)))
            for flag, kind, low, high, least, most in rows
        )
        name = identifier.replace("_", "-")
        modules[name] = Module(int(number), name, words, parameters)
    return modules


_DECLARATION = files("swarmsmith").joinpath("sources/controllers/epuck/modules.def").read_text(encoding="utf-8")
EPUCK = Library(_read_modules(_DECLARATION, "BEHAVIOUR"), _read_modules(_DECLARATION, "CONDITION"))
