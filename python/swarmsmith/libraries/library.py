"""A module library, checked and ready to run."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from swarmsmith.errors import InputError
from swarmsmith.libraries.compiler import compile_modules
from swarmsmith.libraries.modules import Module
from swarmsmith.robots import Robot

# AutoMoDe's strings name no library. They mean the first of these, unless their flags or ids tell of another.
STRING_LIBRARIES = ("chocolate", "tuttifrutti", "gianduja")
STRING_LIBRARY = STRING_LIBRARIES[0]


@dataclass(frozen=True, eq=False, repr=False)
class Library:
    """What one kind of robot can do and ask. Two are equal if they differ only in words and layout."""

    name: str
    robot: Robot
    behaviours: dict[str, Module]
    conditions: dict[str, Module]
    limits: tuple[int, int]  # that a search has by default: states, and transitions from each
    is_shuffled: bool  # whether a state tries its transitions in a random order, as in AutoMoDe
    description: str
    text: str  # a library file that needs no other file
    digest: str  # empty for a shipped one, which its name identifies

    @property
    def is_default(self) -> bool:
        return self.name == self.robot.default_library

    @cached_property
    def compiled(self) -> str:
        """As JSON, for the simulators and the robots."""
        modules = compile_modules(list(self.behaviours.values()), list(self.conditions.values()))
        return json.dumps({"robot": self.robot.name, "is_shuffled": self.is_shuffled, **modules}, separators=(",", ":"))

    def require(self, robot: Robot, user: str) -> None:
        if self.robot is not robot:
            raise InputError(
                f"the library {self.name} is for the {self.robot.name}, but {user} is for the {robot.name}; "
                f"choose one such as library='{robot.default_library}'"
            )

    def _identity_(self) -> dict[str, str]:
        return {"name": self.name, **({"digest": self.digest} if self.digest else {})}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Library) and (self.name, self.digest) == (other.name, other.digest)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return repr(self.name)

    def __str__(self) -> str:
        lines = [f"{self.name}, for the {self.robot.name}. {self.description}".rstrip()]
        for heading, modules in (("Behaviours", self.behaviours), ("Conditions", self.conditions)):
            lines += [heading, *(f"  {_signature(module)}" for module in modules.values())]
        return "\n".join(lines)

    def __reduce__(self) -> tuple[Any, ...]:
        from swarmsmith.libraries.loading import library_from_text, load_library

        return (library_from_text, (self.text,)) if self.digest else (load_library, (self.name,))


def _signature(module: Module) -> str:
    ranges = [
        f"{p.name} {' or '.join(f'{c:g}' for c in p.choices) or '{:g} to {:g}'.format(*p.searched)}"
        for p in module.parameters
    ]
    words = re.sub(r":colou?r\}", "}", " ".join(module.entry.words.split()))
    return (
        module.name
        + (f" ({', '.join(ranges)})" if ranges else "")
        + (f": {words}" if words else "")
        + " (not searched)" * (not module.entry.searched)
    )
