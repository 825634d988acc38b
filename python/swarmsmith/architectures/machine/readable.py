"""Reading the form that names its library and its modules:

khepera 0: avoid(gain=3, range=0.12), poi -> 1; 1: report, always(p=0.5) -> 0
"""

import re

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parts import MAX_STATES, State, Transition
from swarmsmith.errors import InputError, located
from swarmsmith.libraries import Library
from swarmsmith.libraries.schema import NAME

NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.ASCII)
STATE_LABEL = re.compile(r"(?:state )?([0-9]{1,9}) ?:", re.IGNORECASE)

_HEADING = re.compile(rf"""\ufeff?["']?({NAME})(?:[\s:;]+(?=(?:state )?\d+ ?:)|[\s:;]*$)""", re.IGNORECASE | re.ASCII)
_CALL = re.compile(rf" ?({NAME}) ?(?:\(([^()]*)\))? ?(?:(?:->|→) ?([0-9]{{1,9}}))? ?(?:,|$)")


def heading_of(text: str) -> str | None:
    """The library that the text names, if it is in this form."""
    plain = _without_comments(text)
    heading = None if STATE_LABEL.match(plain) else _HEADING.match(plain)
    return heading[1] if heading else None


def parse_readable(text: str, library: Library) -> Machine:
    """States are separated by semicolons or line breaks."""
    plain = _without_comments(text).lower().replace("−", "-")
    body = _HEADING.sub("", plain, count=1) if heading_of(text) else plain
    parts = [part for each in body.rstrip("\"'").split(";") if (part := each.strip())]
    if not 1 <= len(parts) <= MAX_STATES:
        raise InputError(f"'{library.name}' must be followed by 1 to {MAX_STATES} states, such as 0: stop")
    states = []
    for index, part in enumerate(parts):
        with located(f"state {index}"):
            states.append(_state(index, part, library))
    return Machine(tuple(states))


def _without_comments(text: str) -> str:
    return " ;".join(filter(None, (" ".join(line.partition("#")[0].split()) for line in text.splitlines())))


def _state(index: int, text: str, library: Library) -> State:
    label = STATE_LABEL.match(text)
    if not label or int(label[1]) != index:
        raise InputError(
            f"expected '{index}:' at '{text[:40]}'; number the states from 0, and separate the rest by commas"
        )
    calls: list[tuple[str, dict[str, float], str | None]] = []
    position = label.end()
    while position < len(text) or not calls:
        call = _CALL.match(text, position)
        if not call or (call[3] is None) == bool(calls):
            example = next(reversed(library.conditions))
            expected = f"a transition, such as {example}(…) -> 1" if calls else "a behaviour, and then a comma"
            raise InputError(f"expected {expected}, not '{text[position:].strip()[:40]}'")
        calls.append((call[1], _arguments(call[1], call[2] or ""), call[3]))
        position = call.end()
    transitions = [Transition(int(target or 0), name, values, library) for name, values, target in calls[1:]]
    return State(*calls[0][:2], transitions, library)


def _arguments(module: str, text: str) -> dict[str, float]:
    given: dict[str, float] = {}
    for argument in filter(None, map(str.strip, text.split(","))):
        name, _, value = map(str.strip, argument.partition("="))
        if not NUMBER.fullmatch(value):
            raise InputError(f"{module}: expected name=number, with a point for decimals, not '{argument[:40]}'")
        if name in given:
            raise InputError(f"{module} has {name} twice")
        given[name] = float(value)
    return given
