"""The command line: a thin shell over the Python functions of the same names.

Commands import what they need when they run, so that --help is instant.
"""

from typing import Any

import typer
from typer.core import TyperCommand

from swarmsmith.cli import deploying, designing, examining, modelling, scoring, studying, viewing
from swarmsmith.cli.errors import reporting_errors


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that is given twice, the parser would keep the last without a word."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if given.count(option) > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{option.opts[0]} is given twice, but takes one value. A study can cross several.")
        return super().parse_args(ctx, args)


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
    *(viewing.show, viewing.replay, viewing.mission, viewing.library, scoring.score, deploying.export, deploying.fleet),
    *(examining.stress, examining.simplify, modelling.bounds, modelling.calibrate),
):
    app.command(cls=_Command)(command)


@app.command()
def doctor() -> None:
    """Show which simulators are usable, and how to get the others."""
    import swarmsmith

    print(swarmsmith.doctor())


def main() -> None:
    with reporting_errors():
        app(prog_name="swarmsmith")
