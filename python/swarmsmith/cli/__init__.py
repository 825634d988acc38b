"""The command line: a thin shell over the Python functions of the same names.

Commands import what they need when they run, so that --help is instant.
"""

import signal
import sys

import typer

from swarmsmith.cli import designing, scoring
from swarmsmith.errors import SwarmsmithError

app = typer.Typer(
    help="Design control software for robot swarms.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (designing.design, scoring.evaluate):
    app.command()(command)


@app.command()
def doctor() -> None:
    """Show which simulators are usable, and how to get the others."""
    import swarmsmith

    print(swarmsmith.doctor())


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch scheduler's Ctrl-C
    try:
        app(prog_name="swarmsmith")
    except SwarmsmithError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
