"""Reading the form that names its robot and its modules:

khepera 0: avoid(gain=3, range=0.12), poi -> 1; 1: report, always(p=0.5) -> 0
"""

import re

from swarmsmith.errors import InputError, choose
from swarmsmith.machines.library import KHEPERA, Module
from swarmsmith.machines.machine import MAX_STATES, Machine, State, Transition

NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.ASCII)
STATE_LABEL = re.compile(r"(?:state )?([0-9]{1,9}) ?:", re.IGNORECASE)

_HEADING = re.compile(r"""\ufeff?["']?khepera(?=$|[\s:#])[ :]*""", re.IGNORECASE)
_CALL = re.compile(r" ?([a-z_]+(?:-[a-z_]+)*) ?(?:\(([^()]*)\))? ?(?:(?:->|→) ?([0-9]{1,9}))? ?(?:,|$)")


def is_readable(text: str) -> bool:
    return bool(_HEADING.match(text.lstrip()))


def parse_readable(text: str) -> Machine:
    """States are separated by semicolons or line breaks."""
    lines = (" ".join(line.partition("#")[0].split()) for line in text.strip().lower().splitlines())
    body = _HEADING.sub("", " ;".join(lines), count=1).rstrip("\"'")
    parts = [part for each in body.split(";") if (part := each.strip())]
    if not 1 <= len(parts) <= MAX_STATES:
        raise InputError(
            f"'khepera' must be followed by 1 to {MAX_STATES} states, such as 0: avoid(gain=3, range=0.12)"
        )
    states = []
    for index, part in enumerate(parts):
        try:
            states.append(_state(index, part))
        except InputError as error:
            raise InputError(f"state {index}: {error}") from None
    return Machine(tuple(states))


def _state(index: int, text: str) -> State:
    label = STATE_LABEL.match(text)
    if not label or int(label[1]) != index:
        raise InputError(
            f"expected '{index}:' at '{text[:40]}'; number the states from 0, and separate the rest by commas"
        )
    calls: list[tuple[str, str, str | None]] = []
    position = label.end()
    while position < len(text) or not calls:
        call = _CALL.match(text, position)
        if not call or (call[3] is None) == bool(calls):
            expected = "a transition, such as poi -> 1" if calls else "a behaviour, and then a comma"
            raise InputError(f"expected {expected}, not '{text[position:].strip()[:40]}'")
        calls.append((call[1], call[2] or "", call[3]))
        position = call.end()
    behaviour = KHEPERA.behaviours[choose("behaviour of the khepera", calls[0][0], KHEPERA.behaviours)]
    transitions = []
    for name, arguments, target in calls[1:]:
        condition = KHEPERA.conditions[choose("condition of the khepera", name, KHEPERA.conditions)]
        transitions.append(Transition(int(target or 0), condition.name, _values(condition, arguments), KHEPERA))
    return State(behaviour.name, _values(behaviour, calls[0][1]), tuple(transitions), KHEPERA)


def _values(module: Module, arguments: str) -> tuple[float, ...]:
    flags = [parameter.flag for parameter in module.parameters]
    given: dict[str, float] = {}
    for argument in filter(None, map(str.strip, arguments.split(","))):
        name, _, value = map(str.strip, argument.partition("="))
        if not NUMBER.fullmatch(value):
            raise InputError(f"{module.name}: expected name=number, with a point for decimals, not '{argument[:40]}'")
        if (flag := choose(f"parameter of {module.name}", name, flags)) in given:
            raise InputError(f"{module.name} has {flag} twice")
        given[flag] = float(value)
    given.setdefault("p", 1)
    if missing := [flag for flag in flags if flag not in given]:
        raise InputError(f"{module.name} needs {' and '.join(missing)}")
    return tuple(given[flag] for flag in flags)
