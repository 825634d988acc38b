"""How a program ends when the mistake is the user's: with one message, and no traceback."""

import errno
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from swarmsmith.errors import SwarmsmithError

_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "; make room, and give the same command again"),
    **dict.fromkeys(
        (errno.EROFS, errno.EACCES, errno.EPERM), "; get the right to write there, or choose another --out"
    ),
}


@contextmanager
def reporting_errors() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch scheduler's Ctrl-C
    warnings.formatwarning = lambda message, *origin, **more: f"Note: {message}\n"
    try:
        yield
    except SwarmsmithError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}{_REMEDIES.get(error.errno, '')}")
    except MemoryError:
        sys.exit("Error: out of memory; lower --jobs, or make the job smaller")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
