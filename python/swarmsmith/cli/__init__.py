"""The command line: a thin shell over the Python functions of the same names.

Commands import what they need when they run, so that --help is instant.
"""

import typer

from swarmsmith.cli import deploying, designing, modelling, scoring, studying, viewing
from swarmsmith.cli.errors import reporting_errors

app = typer.Typer(
    help="Design control software for robot swarms.",
    epilog="swarmsmith-automode and swarmsmith-target-runner stand in for automode_main and irace's target runner.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    *(designing.design, scoring.evaluate, studying.study, studying.plot, studying.compare),
    *(viewing.show, viewing.replay, viewing.mission, scoring.score, deploying.export, deploying.fleet),
    *(modelling.bounds, modelling.calibrate),
):
    app.command()(command)


@app.command()
def doctor() -> None:
    """Show which simulators are usable, and how to get the others."""
    import swarmsmith

    print(swarmsmith.doctor())


def main() -> None:
    with reporting_errors():
        app(prog_name="swarmsmith")
