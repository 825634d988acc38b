"""A mission that only an external command understands."""

import hashlib
from dataclasses import dataclass, field
from typing import ClassVar

from swarmsmith.robots import EPUCK, Robot
from swarmsmith.storage.files import PathLike, as_path, read_text


@dataclass(frozen=True)
class Scenario:
    robot_type: ClassVar[Robot] = EPUCK
    lacking: ClassVar[frozenset[str]] = frozenset()  # as far as is known
    name: str
    command: tuple[str, ...]
    digest: str  # of the file, so that a design is not resumed on an edited one
    path: str = field(compare=False)
    goal: str = "maximise"  # as always in AutoMoDe

    def require_objective(self) -> None:
        """The command has one."""

    def require_designable(self) -> None:
        """Only the command could tell."""

    @classmethod
    def read(cls, file: PathLike, command: tuple[str, ...]) -> "Scenario":
        path = as_path(file)
        digest = hashlib.sha256(read_text(path, megabytes=64).encode()).hexdigest()[:16]
        return cls(path.stem, command, digest, str(path.resolve()))
