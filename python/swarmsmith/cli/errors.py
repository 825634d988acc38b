"""How a program ends when the mistake is the user's: with one message, and no traceback."""

import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from swarmsmith.errors import SwarmsmithError


@contextmanager
def reporting_errors() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch scheduler's Ctrl-C
    warnings.formatwarning = lambda message, *origin, **more: f"Note: {message}\n"
    try:
        yield
    except SwarmsmithError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
    except KeyboardInterrupt:
        sys.exit(130)
