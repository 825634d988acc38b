"""Taking a folder for a design: never someone else's files, never other settings, never two at once."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from swarmsmith.architectures.reading import CONTROLLER_FILE
from swarmsmith.designs.journal import Journal
from swarmsmith.designs.result import HISTORY_FILE, RESULT_FILE
from swarmsmith.designs.settings import METHOD_VERSION, SETTINGS_FILE, Settings, differences, folder_name
from swarmsmith.designs.upgrading import first_format_settings, is_other_version, is_same, old_default_temperature
from swarmsmith.errors import InputError, Note
from swarmsmith.libraries import LIBRARY_FILE, Library, load_library
from swarmsmith.storage.files import lock, write_text
from swarmsmith.storage.identity import describe
from swarmsmith.storage.json_files import DESIGN_FORMAT, read_record, write_record

JOURNAL_FILE = "journal.log"
FINISH_JOURNAL_FILE = "finish.log"
_RESULTS = (RESULT_FILE, CONTROLLER_FILE, HISTORY_FILE, FINISH_JOURNAL_FILE)
REMEDY = "choose another --out, or add --overwrite to start again there"


def default_folder(settings: Settings) -> Path:
    """Under `designs`, and named after the settings."""
    folder = Path("designs", folder_name(settings))
    kin = sorted(folder.parent.glob(f"{folder.name.rpartition('-')[0]}-*"))
    if not folder.exists():
        for earlier, stored in first_format_settings(kin).items():
            if is_same(stored, settings):
                return earlier
    for earlier, temperature in _interrupted_at_old_default(kin, settings).items():
        warnings.warn(f"{_how_to_resume(earlier, temperature)}. This is another design", Note, stacklevel=3)
    return folder


@contextmanager
def design_folder(
    folder: Path, settings: Settings, library: Library, overwrite: bool, outdated: bool = False
) -> Iterator[Journal]:
    """`outdated` says that what is there has the same settings, but is of no use."""
    if not overwrite:
        _check(folder, settings)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / JOURNAL_FILE).open("a+b") as file:
        lock(file, "design", folder)
        # The same command must resume an interrupted design, even if it asked to overwrite an earlier one.
        if overwrite and (outdated or not _is_under_way(folder, settings)):
            for temperature in _interrupted_at_old_default([folder], settings).values():
                raise InputError(f"{_how_to_resume(folder, temperature)}; or delete the folder to start again")
            for name in (*_RESULTS, *[LIBRARY_FILE] * _holds_own_library(folder)):
                (folder / name).unlink(missing_ok=True)
            file.truncate(0)
            (folder / SETTINGS_FILE).unlink(missing_ok=True)
        _check(folder, settings)  # again, in case another process came and went before the lock was ours
        if library.digest:
            _keep(library, folder / LIBRARY_FILE)
        if not (folder / SETTINGS_FILE).exists():
            write_record(folder / SETTINGS_FILE, {"settings": settings}, DESIGN_FORMAT)
        yield Journal(file)


def _keep(library: Library, path: Path) -> None:
    if not path.exists():
        write_text(path, library.text)
    elif load_library(path) != library:
        raise InputError(f"{path} is another library than this design's; move it away, or choose another --out")


def _holds_own_library(folder: Path) -> bool:
    """Whether its library file is the copy that an earlier design made, and not a user's work."""
    with suppress(InputError):
        stored = read_record(folder / SETTINGS_FILE, "settings", newest=DESIGN_FORMAT)["settings"]
        return bool(stored.get("library") == describe(load_library(folder)))
    return False


def _interrupted_at_old_default(folders: list[Path], settings: Settings) -> dict[Path, float]:
    unfinished = first_format_settings(folder for folder in folders if not (folder / RESULT_FILE).exists())
    return {folder: found for folder, old in unfinished.items() if (found := old_default_temperature(old, settings))}


def _how_to_resume(folder: Path, temperature: float) -> str:
    return (
        f"{folder} holds this design at IcePop's former default temperature. "
        f"To go on with it, add --temperature {temperature:g}"
    )


def _is_under_way(folder: Path, settings: Settings) -> bool:
    try:
        _check(folder, settings)
    except InputError:
        return False
    return not (folder / RESULT_FILE).exists()


def _check(folder: Path, settings: Settings) -> None:
    if (folder / SETTINGS_FILE).exists():
        stored = read_record(folder / SETTINGS_FILE, "settings", newest=DESIGN_FORMAT)["settings"]
        if temperature := old_default_temperature(stored, settings):
            raise InputError(f"{_how_to_resume(folder, temperature)}; or {REMEDY}")
        if is_other_version(stored, settings):
            raise InputError(
                f"{folder} holds a design of version {stored.get(METHOD_VERSION, 1)} of this method, which now "
                f"searches differently. If it is finished, its controller can still be used. For a new design, {REMEDY}"
            )
        if changes := list(differences(stored, settings)):
            raise InputError(f"{folder} holds a design with other settings ({'; '.join(changes[:4])}); {REMEDY}")
        return
    for path in (folder / name for name in (*_RESULTS, JOURNAL_FILE)):
        if path.exists() and path.stat().st_size:
            raise InputError(f"{path} exists, and belongs to no design that can be resumed; {REMEDY}")
