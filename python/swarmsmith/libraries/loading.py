"""From a name or a file to a checked library."""

import os
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w

from swarmsmith.errors import InputError, located, plain_name, suggestion
from swarmsmith.libraries.library import Library
from swarmsmith.libraries.modules import Module, make_module
from swarmsmith.libraries.schema import LibraryFile
from swarmsmith.robots import ROBOTS, Robot, robot_named
from swarmsmith.storage.files import PathLike, as_path, output_path, read_text, write_text
from swarmsmith.storage.identity import digest
from swarmsmith.storage.toml_files import parse_toml, validated

LibraryLike = Library | PathLike

LIBRARY_FILE = "library.toml"  # in a design's folder, or an export
_SHIPPED = files("swarmsmith.libraries").joinpath("builtin")
SHIPPED_LIBRARIES = tuple(sorted(file.name.removesuffix(".toml") for file in _SHIPPED.iterdir()))
_KINDS = ("behaviours", "conditions")
_MOST_FILES = 8  # that extend one another


def load_library(source: LibraryLike) -> Library:
    """A shipped library by its name or its robot's, a library file, or a folder that holds the one it was made with."""
    if isinstance(source, Library):
        return source
    if isinstance(source, str) and (name := shipped_name(source)):
        return _shipped(name)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a library is a name or a file, not {source!r}")
    path = as_path(source) / LIBRARY_FILE if as_path(source).is_dir() else as_path(source)
    return library_from_text(_self_contained(path, _MOST_FILES), str(path))


def library(source: LibraryLike, *, out: PathLike | None = None, overwrite: bool = False) -> Library:
    """Load and check a library, which prints as a list of its modules. `out` gets its file."""
    loaded = load_library(source)
    if out is not None:
        write_text(output_path(out, overwrite, (".toml",)), loaded.text)
    return loaded


def shipped_name(given: str) -> str | None:
    name = plain_name(given)
    return name if name in SHIPPED_LIBRARIES else ROBOTS[name].default_library if name in ROBOTS else None


def library_in(folder: Path) -> Library | None:
    """The one that a design or an export was made with, unless that is shipped."""
    return load_library(folder) if (folder / LIBRARY_FILE).is_file() else None


@lru_cache(64)
def library_from_text(text: str, origin: str = "the library") -> Library:
    """The text may extend a shipped library, but no file."""
    library = _build(validated(LibraryFile, parse_toml(text, origin), origin), text, origin)
    if (name := shipped_name(library.name)) and not _predates_its_namesake(library):
        if _definition(library) != _definition(_shipped(name)):
            raise InputError(f"{origin}: name: '{library.name}' is taken by a shipped library; give yours its own")
        return _shipped(name)
    return library


def _predates_its_namesake(library: Library) -> bool:
    """A user's may have had the name before a library of signals was shipped under it. Unlike a copy, it sends none."""
    namesake = load_library(library.name)
    return not namesake.is_default and not any(module.has_outputs for module in library.behaviours.values())


@cache
def _shipped(name: str) -> Library:
    text = _SHIPPED.joinpath(f"{name}.toml").read_text(encoding="utf-8")
    return replace(_build(validated(LibraryFile, parse_toml(text, name), name), text, name), digest="")


def _self_contained(path: Path, files_left: int) -> str:
    """The file's text, with the modules of any files that it extends written into it."""
    if not path.exists() and not path.suffix:
        hint = suggestion(path.name, SHIPPED_LIBRARIES)
        raise InputError(f"'{path}' is neither a file nor a shipped library; {hint}")
    text = read_text(path, megabytes=1)
    table = parse_toml(text, path)
    own: dict[str, Any] = {"name": path.stem} | table
    file = validated(LibraryFile, own, path)
    if file.extends is None or shipped_name(file.extends):
        return text if "name" in table else tomli_w.dumps(own)
    if files_left == 1:
        raise InputError(f"{path}: extends: the files extend each other in a circle, or more than {_MOST_FILES} deep")
    with located(f"{path}: extends"):
        base_path = path.parent / as_path(file.extends)
        library_from_text(base_text := _self_contained(base_path, files_left - 1), str(base_path))
    base = parse_toml(base_text, base_path)
    del own["extends"]
    return tomli_w.dumps(base | own | {kind: _merged(base.get(kind, {}), own.get(kind, {})) for kind in _KINDS})


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A module takes the place of an inherited one of its name, in any spelling."""
    spellings = {plain_name(name): name for name in own}
    return {spellings.get(plain_name(name), name): module for name, module in inherited.items()} | own


def _build(file: LibraryFile, text: str, origin: str) -> Library:
    base = load_library(file.extends) if file.extends else None
    with located(origin):
        robot = _robot(file, base)
        behaviours, conditions = (_modules(file, kind, base, robot) for kind in _KINDS)

    def usual() -> Library:
        """A robot's own library gives all of these keys, so it never asks for itself."""
        return base or _shipped(robot.default_library)

    limits = file.max_states or usual().limits[0], file.max_transitions or usual().limits[1]
    is_shuffled = file.transitions == "shuffled" if file.transitions else usual().is_shuffled
    library = Library(file.name, robot, behaviours, conditions, limits, is_shuffled, file.description, text, "")
    return replace(library, digest=digest(_definition(library, base), digits=16))


def _robot(file: LibraryFile, base: Library | None) -> Robot:
    if file.robot is None:
        if base is None:
            raise InputError('it needs extends = "chocolate", or another library, or else robot = "e-puck"')
        return base.robot
    robot = robot_named(file.robot)
    if base and base.robot is not robot:
        raise InputError(f"extends: {base.name} is for the {base.robot.name}, but this library is for the {robot.name}")
    return robot


def _modules(file: LibraryFile, kind: str, base: Library | None, robot: Robot) -> dict[str, Module]:
    own = {}
    for name, entry in getattr(file, kind).items():
        try:
            own[name] = make_module(name, entry, robot)
        except InputError as error:
            raise InputError(f"{kind}.{name}.{error}") from None
    modules: dict[str, Module] = _merged(getattr(base, kind, {}), own)
    if not modules:
        raise InputError(f"it has no {kind}; add one under [{kind}.NAME]")
    if not any(module.entry.searched for module in modules.values()):
        raise InputError(f"all its {kind} have searched = false")
    by_id: dict[int, str] = {}
    for name, module in modules.items():
        if module.id is not None and (other := by_id.setdefault(module.id, name)) != name:
            raise InputError(f"{kind}.{name}.id: {other} has the id {module.id} too")
    return modules


def _definition(library: Library, base: Library | None = None) -> list[Any]:
    """What it inherits counts only by name, so that rewriting a shipped file changes nobody's identity."""
    modules = [
        [name, None if module is getattr(base, kind, {}).get(name) else module.definition]
        for kind in _KINDS
        for name, module in getattr(library, kind).items()
    ]
    return [library.robot.name, base and base.name, library.limits, library.is_shuffled, modules]
