"""Reading a machine in any of its forms, with the library that it means."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parts import State, Transition
from swarmsmith.architectures.machine.readable import STATE_LABEL, heading_of, parse_readable
from swarmsmith.architectures.machine.strings import parse_string
from swarmsmith.errors import InputError, located, plain_name
from swarmsmith.libraries import Library, LibraryLike, load_library
from swarmsmith.libraries.library import STRING_LIBRARY
from swarmsmith.libraries.loading import SHIPPED_LIBRARIES, shipped_name
from swarmsmith.storage.toml_files import Count, Number, Schema, validated


class UnknownLibrary(InputError):
    """A controller names a library that is neither shipped nor given."""


def parse_machine(text: str | Mapping[str, Any], library: LibraryLike | None = None) -> Machine:
    """From AutoMoDe's string, the readable form, or the JSON form. Raises InputError, naming the place at fault.

    `library` is needed unless the controller's is shipped. AutoMoDe's strings name none. They are read by its
    ids, or else by those of the shipped library that their flags tell of.
    """
    given = None if library is None else load_library(library)
    if isinstance(text, Mapping):
        return _from_json(text, given)
    if not isinstance(text, str):
        raise InputError(f"expected a controller's text, not {text!r}")
    if text.lstrip().startswith("{"):
        return _from_json(_json_of(text), given)
    if heading := heading_of(text):
        return parse_readable(text, _meant(heading, given))
    if STATE_LABEL.match(text.lstrip()) and "--" not in text:
        if given is None:
            shipped = ", ".join(SHIPPED_LIBRARIES)
            raise InputError(f"the states need the name of their library before them: {shipped}, or your own")
        return parse_readable(text, given)
    usual = load_library(STRING_LIBRARY)
    return parse_string(text, given if given and given.robot is usual.robot else None)


def _meant(name: str, given: Library | None) -> Library:
    if given and plain_name(name) == plain_name(given.name):
        return given
    if shipped_name(name):
        return load_library(name)
    if given:
        raise UnknownLibrary(f"this controller is for the library '{name}', not for {given.name}")
    raise UnknownLibrary(
        f"'{name[:60]}' is no shipped library; name its file with --library. If it is a comment, begin it with #"
    )


class _TransitionEntry(Schema):
    condition: str
    parameters: dict[str, Number] = {}  # noqa: RUF012 (pydantic copies it)
    target: Count


class _StateEntry(Schema):
    behaviour: str
    parameters: dict[str, Number] = {}  # noqa: RUF012
    transitions: tuple[_TransitionEntry, ...] = ()


class _MachineEntry(Schema):
    architecture: Literal["machine"]
    library: str
    states: tuple[_StateEntry, ...]


def _json_of(text: str) -> Mapping[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"it starts as JSON does, but is not: {error}") from None


def _from_json(form: Mapping[str, Any], given: Library | None) -> Machine:
    entry = validated(_MachineEntry, form, "the controller")
    library, states = _meant(entry.library, given), []
    for index, state in enumerate(entry.states):
        with located(f"state {index}"):
            exits = [Transition(t.target, t.condition, t.parameters, library) for t in state.transitions]
            states.append(State(state.behaviour, state.parameters, exits, library))
    return Machine(tuple(states))
