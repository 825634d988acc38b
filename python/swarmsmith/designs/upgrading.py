"""Recognising the designs of format 1, whose settings are written differently for the same question."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from swarmsmith.designs.settings import METHOD_VERSION, SETTINGS_FILE, Settings
from swarmsmith.errors import InputError
from swarmsmith.methods.icepop.scale import AUTOMATIC, PAPER_TEMPERATURE
from swarmsmith.storage.identity import USER_CODE
from swarmsmith.storage.json_files import read_record

_OLD_DEFAULT_TEMPERATURES = (PAPER_TEMPERATURE, 0.1)  # the second was the Khepera's


def first_format_settings(folders: Iterable[Path]) -> dict[Path, Settings]:
    """Of those folders that have that format."""
    found = {}
    for folder in folders:
        with suppress(InputError):  # whoever uses the folder names what is wrong with it
            found[folder] = read_record(folder / SETTINGS_FILE, "settings", newest=1)["settings"]
    return found


def as_stored(settings: Settings, stored: Iterable[Settings]) -> Settings:
    """As the first of `stored` that asks the same has them, so that its folder's name and its seed stay."""
    return next((old for old in stored if is_same(old, settings)), settings)


def is_same(old: Settings, new: Settings) -> bool:
    """A user's code need only have the same name, for its runs are made again before they are trusted."""
    implied = {"microscopic_model_version": 1} if "microscopic_model_version" in new else {}
    return agree(implied | old, new)


def is_other_version(old: Settings, new: Settings) -> bool:
    """Whether the method's version is all that sets the two apart."""
    unknown = {METHOD_VERSION: None}
    return old.get(METHOD_VERSION) != new.get(METHOD_VERSION) and is_same(old | unknown, new | unknown)


def old_default_temperature(old: Settings, new: Settings) -> float | None:
    """What IcePop's temperature was by default, if that is all that sets the two apart."""
    if new["method"].get("temperature") == AUTOMATIC:
        method = {key: value for key, value in new["method"].items() if key != "challengers"}
        for temperature in _OLD_DEFAULT_TEMPERATURES:
            if is_same(old, new | {"method": method | {"temperature": temperature}}):
                return temperature
    return None


def agree(old: Any, new: Any) -> bool:
    """Whether a stored setting, of any format, is the one that is now described as `new`."""
    if not isinstance(new, dict) or (isinstance(old, dict) and USER_CODE in old):
        return bool(old == new)
    if USER_CODE not in new:
        return isinstance(old, dict) and old.keys() == new.keys() and all(agree(old[key], new[key]) for key in new)
    if isinstance(old, dict):
        return all(agree(old.get(key), value) for key, value in new.items() if key != USER_CODE)
    return new["type"] in str(old)
