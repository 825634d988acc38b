"""What a controller of any architecture offers. Simulators, designs, studies, replays and exports use only this."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from swarmsmith.architectures.usage import Usage
from swarmsmith.display.figures import svg_element
from swarmsmith.errors import InputError
from swarmsmith.libraries import Library, LibraryLike, Module
from swarmsmith.robots import Robot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BUNDLE_FORMAT = 1  # as in controllers/robots/epuck_controller.hpp


class Controller(ABC):
    """Immutable and hashable. `str(controller)` is its text on one line, as files hold it."""

    @property
    @abstractmethod
    def library(self) -> Library: ...

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def readable(self) -> str:
        """Its text on several lines, with every module and parameter by name."""

    @abstractmethod
    def automode_string(self) -> str:
        """What AutoMoDe's own programs read. Raises InputError for a module that has no id there."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Its `architecture`, its `library`'s name, and its parts."""

    @abstractmethod
    def describe(self, lacking: Collection[str] = (), usage: Usage | None = None) -> str:
        """In words. `lacking` are the robot's landmarks that its mission does not have."""

    @abstractmethod
    def labels(self) -> list[str]:
        """What a robot can be doing. A trajectory's `states` are positions in this list."""

    @abstractmethod
    def exits(self) -> list[int]:
        """The number of transitions that leave each label."""

    @abstractmethod
    def modules(self) -> Sequence[Module]:
        """Those that it can come to run."""

    @abstractmethod
    def in_library(self, library: LibraryLike) -> Self:
        """The same, made of that library's modules of the same names."""

    @abstractmethod
    def draw(self, usage: Usage | None = None) -> "Figure": ...

    @abstractmethod
    def dot_text(self, usage: Usage | None = None) -> str:
        """Its diagram for Graphviz."""

    @cached_property
    def compiled(self) -> str:
        """What the C++ policy loads, beside the compiled library."""
        return json.dumps(self.to_json(), separators=(",", ":"))

    def bundle(self) -> str:
        """All that ARGoS or a robot needs to run it, as JSON."""
        heading = f'"format":{_BUNDLE_FORMAT},"text":{json.dumps(str(self))}'
        return f'{{{heading},"controller":{self.compiled},"library":{self.library.compiled}}}'

    def require(self, robot: Robot, user: str) -> None:
        if (own := self.library.robot) is not robot:
            raise InputError(f"this controller is for the {own.name}, but {user} is for the {robot.name}: {self}")

    def _identity_(self) -> str:
        return str(self)

    def _repr_svg_(self) -> str:
        return svg_element(self.draw())
