"""The errors that Swarmsmith raises on purpose, and the checks that most of them come from."""

import difflib
import math
import numbers
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from unicodedata import normalize


class SwarmsmithError(Exception):
    """A problem whose message says all that the user needs to know."""


class InputError(SwarmsmithError, ValueError):
    """A file, option or argument is wrong."""


class Outdated(InputError):
    """Stored work no longer answers the question, for the code or the simulator behind it has changed."""


class Note(UserWarning):
    """Something that the user should know, though the result is right."""


class RunFailed(SwarmsmithError):
    """A simulation run gave no score."""

    def __init__(self, controller: str, seed: int, reason: str) -> None:
        super().__init__(controller, seed, reason)
        self.controller, self.seed, self.reason = controller, seed, reason

    def __str__(self) -> str:
        return f"the run on seed {self.seed} failed: {self.reason}\nIts controller: {self.controller}"


@contextmanager
def located(place: object) -> Iterator[None]:
    """Puts the place, such as a file or a key, before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggestion(given: str, known: Iterable[str]) -> str:
    """What to write instead of `given`."""
    names = list(known)
    close = difflib.get_close_matches(given.lower(), names, n=1)
    return f"did you mean '{close[0]}'?" if close else f"choose from: {', '.join(names) or '(none defined)'}"


def plain_name(name: object) -> str:
    """The same in any letter case, and with '-' or '_'."""
    return normalize("NFKC", str(name)).strip().casefold().replace("_", "-")


def choose(what: str, given: str, known: Iterable[str]) -> str:
    """The known name that `given` spells, in any letter case and with '-' or '_'."""
    names = list(known)
    if given in names:
        return given
    for name in names:
        if plain_name(name) == plain_name(given):
            return name
    raise InputError(f"unknown {what} '{given}'; {suggestion(str(given), names)}")


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, numbers.Integral)) or not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}")
    return int(value)


def real_number(name: str, value: object, lowest: float, highest: float = math.inf) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, (float, int, numbers.Real))
        or not math.isfinite(value)
        or not lowest <= float(value) <= highest
    ):
        bounds = f"of at least {lowest:g}" if highest == math.inf else f"from {lowest:g} to {highest:g}"
        raise InputError(f"{name} must be a number {bounds}, not {value!r}")
    return float(value)
