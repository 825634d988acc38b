"""swarmsmith study, plot and compare"""

from typing import Annotated

from typer import Argument, Exit, Option

import swarmsmith
from swarmsmith.cli.options import JobsOption, ObjectiveOption, OverwriteOption

Results = Annotated[str, Argument(metavar="RESULTS", help="A study's folder, or any CSV file with a column of scores.")]
Only = Annotated[
    list[str] | None, Option(metavar="NAME=A,B", help="Only these values, such as budget=25000. May be repeated.")
]
By = Annotated[list[str] | None, Option(metavar="COLUMN", help="What to compare; by default the settings that vary.")]
Split = Annotated[list[str] | None, Option(metavar="COLUMN", help="Treat each value apart, as missions are.")]
Hue = Annotated[str | None, Option(metavar="COLUMN", help="What stands side by side (noise).")]
Score = Annotated[list[str] | None, Option(metavar="COLUMN", help="The scores (score). Repeat it for a group each.")]
Design = Annotated[str | None, Option(metavar="COLUMN|none", help="What names the design; its rows are averaged.")]
Goal = Annotated[str | None, Option(metavar="maximise|minimise", help="Whether higher or lower scores are better.")]


def study(
    file: Annotated[str, Argument(metavar="FILE.toml", help="The factors to cross.")],
    out: Annotated[str, Option(metavar="DIR", help="For the designs, results.csv, figures and report.html.")],
    objective: ObjectiveOption = None,
    only: Only = None,
    jobs: JobsOption = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this dask.distributed cluster.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the number of runs and the time.")] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Run many designs and assess them. The same command again resumes, and runs only what is new."""
    from swarmsmith.cli.progress import ProgressDisplay
    from swarmsmith.missions import load_objective

    with ProgressDisplay() as progress:
        result = swarmsmith.study(
            file,
            out,
            objective=None if objective is None else load_objective(objective),
            only=only,
            jobs=jobs,
            scheduler=scheduler,
            dry_run=dry_run,
            overwrite=overwrite,
            observer=None if dry_run else progress,
        )
    print(result.outline if dry_run else f"\n{result}\nSee {result.folder / 'report.html'}")
    if result.failures:
        print("The same command tries the failed ones again.")
        raise Exit(1)


def plot(
    results: Results,
    out: Annotated[str, Option(metavar="FIGURE", help="A .png, .svg or .pdf file.")],
    kind: Annotated[str, Option(metavar="boxes|convergence", help="Notched boxplots, or a study's curves.")] = "boxes",
    by: By = None,
    split: Split = None,
    hue: Hue = None,
    score: Score = None,
    only: Only = None,
    design: Design = None,
    goal: Goal = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Draw notched boxplots, or convergence curves."""
    swarmsmith.plot(
        results,
        out,
        kind=kind,
        by=by or (),
        split=split or (),
        hue=hue,
        score=score or "score",
        only=only,
        design=design,
        goal=goal,
        overwrite=overwrite,
    )
    print(f"Wrote {out}")


def compare(
    results: Results,
    by: By = None,
    split: Split = None,
    hue: Hue = None,
    score: Score = None,
    only: Only = None,
    design: Design = None,
    goal: Goal = None,
) -> None:
    """Print medians and tests for the groups that plot shows."""
    print(
        swarmsmith.compare(
            results,
            by=by or (),
            split=split or (),
            hue=hue,
            score=score or "score",
            only=only,
            design=design,
            goal=goal,
        )
    )
