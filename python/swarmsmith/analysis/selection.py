"""`--only NAME=VALUE,VALUE`: choosing among a study's cells or a table's rows."""

from collections.abc import Iterable, Mapping, Sequence

from swarmsmith.errors import InputError

Selection = Mapping[str, object] | Sequence[str] | None


def wanted_values(only: Selection) -> dict[str, list[str]]:
    """From a mapping of names to a value or a list, or from texts as the command line takes them."""
    if isinstance(only, Mapping):
        return {name: list(map(str, v if isinstance(v, list | tuple) else [v])) for name, v in only.items()}
    wanted: dict[str, list[str]] = {}
    for text in [only] if isinstance(only, str) else only or ():
        name, equals, values = text.partition("=")
        if not equals:
            raise InputError(f"--only takes NAME=VALUE, such as budget=25000,50000; not '{text}'")
        wanted.setdefault(name.strip(), []).extend(values.split(","))
    return wanted


def is_among(value: object, texts: Iterable[str]) -> bool:
    return _comparable(value) in map(_comparable, texts)


def _comparable(value: object) -> float | str:
    text = "" if value is None or value != value else str(value).strip().casefold()
    try:
        return float(text)
    except ValueError:
        return text.replace("_", "-")
