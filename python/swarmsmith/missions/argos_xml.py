"""Reading values out of an ARGoS file, with messages that name the element and the attribute."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from swarmsmith.errors import InputError

_ADVICE = "run this file through your own binary with --command"

_LARGEST = 10**12


def parse(text: str) -> Element:
    # ARGoS allows "--" inside comments, as in a commented-out controller. XML does not.
    plain = re.sub(r"<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.DOTALL)
    try:
        root = fromstring(plain.lstrip())
    except ParseError as error:
        raise InputError(f"this is not well-formed XML: {error}") from None
    if root.tag != "argos-configuration":
        raise InputError(f"expected <argos-configuration>, not <{root.tag}>")
    return root


def unsupported(what: str) -> InputError:
    return InputError(f"{what} would change the score, and Swarmsmith cannot honour it; {_ADVICE}")


def child(parent: Element, path: str) -> Element:
    found = parent.find(path)
    if found is None:
        raise InputError(f"<{parent.tag}> has no <{path}>")
    return found


def numbers(element: Element, attribute: str, count: int, default: str | None = None) -> list[float]:
    text = element.get(attribute, default)
    try:
        values = [float(part) for part in (text or "").split(",")]
    except ValueError:
        values = []
    if len(values) != count or not all(abs(value) <= _LARGEST for value in values):
        raise InputError(
            f"<{element.tag}> needs {attribute} with {count} number(s) of at most {_LARGEST:,} either way, not {text!r}"
        )
    return values


def number(element: Element, attribute: str, default: str | None = None) -> float:
    return numbers(element, attribute, 1, default)[0]


def require(element: Element, attribute: str, expected: str | float, default: str | None = None) -> None:
    """`default` is what ARGoS takes when the attribute is absent."""
    text = element.get(attribute, default)
    if (text if isinstance(expected, str) else number(element, attribute, default)) != expected:
        raise unsupported(f'<{element.tag} {attribute}="{text}">, rather than "{expected}",')


def flag(element: Element, attribute: str) -> bool:
    if (text := element.get(attribute, "false")) not in ("true", "false"):
        raise InputError(f'<{element.tag}> needs {attribute} to be "true" or "false", not {text!r}')
    return text == "true"
