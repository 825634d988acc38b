"""The JSON files in which folders say what they hold. Each carries its format's version."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from swarmsmith.errors import InputError
from swarmsmith.storage.files import read_text, write_text

FORMAT = 1  # of a study's folder
DESIGN_FORMAT = 2
EXPORT_FORMAT = 2


def record_text(record: dict[str, Any], format: int = FORMAT) -> str:
    return json.dumps({"format": format, "swarmsmith": version("swarmsmith"), **record}, indent=1) + "\n"


def write_record(path: Path, record: dict[str, Any], format: int = FORMAT) -> None:
    write_text(path, record_text(record, format))


def read_record(path: Path, *keys: str, newest: int = FORMAT) -> dict[str, Any]:
    try:
        record = json.loads(read_text(path, megabytes=64))
    except json.JSONDecodeError:
        record = None
    if isinstance(record, dict) and record.get("format", newest) not in range(1, newest + 1):
        raise InputError(f"{path} has format {record['format']}, from a later Swarmsmith; upgrade to open it")
    if not isinstance(record, dict) or not all(key in record for key in keys):
        raise InputError(
            f"{path} is damaged, or not Swarmsmith's; move it away and try again, or choose another folder"
        )
    return record
