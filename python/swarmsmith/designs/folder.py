"""Taking a folder for a design: never someone else's files, never other settings, never two at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from swarmsmith.designs.journal import Journal
from swarmsmith.designs.result import HISTORY_FILE, RESULT_FILE
from swarmsmith.designs.settings import Settings, differences
from swarmsmith.errors import InputError
from swarmsmith.files import lock
from swarmsmith.machines.reading import CONTROLLER_FILE
from swarmsmith.records import read_record, write_record

SETTINGS_FILE = "settings.json"
JOURNAL_FILE = "journal.log"
FINISH_JOURNAL_FILE = "finish.log"
_RESULTS = (RESULT_FILE, CONTROLLER_FILE, HISTORY_FILE, FINISH_JOURNAL_FILE)
_REMEDY = "choose another --out, or add --overwrite to start again there"


@contextmanager
def design_folder(folder: Path, settings: Settings, overwrite: bool) -> Iterator[Journal]:
    if not overwrite:
        _check(folder, settings)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / JOURNAL_FILE).open("a+b") as file:
        lock(file, "design", folder)
        # The same command must resume an interrupted design, even if it asked to overwrite an earlier one.
        if overwrite and not _is_under_way(folder, settings):
            for name in _RESULTS:
                (folder / name).unlink(missing_ok=True)
            file.truncate(0)
            (folder / SETTINGS_FILE).unlink(missing_ok=True)
        _check(folder, settings)  # again, in case another process came and went before the lock was ours
        if not (folder / SETTINGS_FILE).exists():
            write_record(folder / SETTINGS_FILE, {"settings": settings})
        yield Journal(file)


def _is_under_way(folder: Path, settings: Settings) -> bool:
    try:
        _check(folder, settings)
    except InputError:
        return False
    return not (folder / RESULT_FILE).exists()


def _check(folder: Path, settings: Settings) -> None:
    if (folder / SETTINGS_FILE).exists():
        changes = list(differences(read_record(folder / SETTINGS_FILE, "settings")["settings"], settings))
        if changes:
            raise InputError(f"{folder} holds a design with other settings ({'; '.join(changes[:4])}); {_REMEDY}")
        return
    for path in (folder / name for name in (*_RESULTS, JOURNAL_FILE)):
        if path.exists() and path.stat().st_size:
            raise InputError(f"{path} exists, and belongs to no design that can be resumed; {_REMEDY}")
