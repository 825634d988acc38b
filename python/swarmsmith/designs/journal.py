"""The scores of a design so far, appended as they arrive. Replaying them is what resumes it."""

import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

from swarmsmith.simulators import Run

SECONDS_BETWEEN_SYNCS = 5


class Entry(NamedTuple):
    runs: int  # the fingerprint of what was scored
    scores: list[float]
    seconds: float  # spent on the design so far
    argos: str = ""  # the version and build that gave these scores, if ARGoS did
    measures: Sequence[float] = ()  # what else was wanted of those runs


def fingerprint(runs: Sequence[Run], subject: int = 0) -> int:
    return zlib.crc32("\n".join(f"{run.controller} {run.seed}" for run in runs).encode(), subject)


def _line(payload: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(payload), payload)


class Journal:
    """One entry per line, as JSON after its checksum."""

    def __init__(self, file: BinaryIO, durable: bool = True) -> None:
        """`file` is open for reading and appending. It need not be on a disk, unless it is to be durable."""
        self._file, self._durable = file, durable
        self._synced = time.monotonic()

    def entries(self) -> Iterator[Entry]:
        """Those before the first damaged one. The file is left at their end."""
        self._file.seek(0)
        for line in self._file:
            payload = line[9:-1]
            if line != _line(payload):
                self._file.seek(-len(line), os.SEEK_CUR)
                return
            yield Entry(*json.loads(payload))

    def replay(self) -> Iterator[Entry]:
        """The entries, after which any damage is cut off with all that follows it, to be run again."""
        yield from self.entries()
        self._file.truncate()

    def append(self, entry: Entry) -> None:
        fields = entry if entry.measures else entry[:-1] if entry.argos else entry[:-2]
        self._file.write(_line(json.dumps(fields, separators=(",", ":")).encode()))
        self._file.flush()
        if self._durable and time.monotonic() - self._synced > SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()
