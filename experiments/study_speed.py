"""A study's throughput against the simulator's, and the time that a million rows take to plot and report."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import swarmsmith
from swarmsmith.reports.study_page import StudyPage
from swarmsmith.simulators import open_simulator
from swarmsmith.storage.csv_writing import write_table


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "swarmsmith", *map(str, arguments)], check=True, capture_output=True)


def runs_of(folder: Path, budget: int, seed: int) -> Iterator[swarmsmith.Run]:
    """What an IcePop design asked for, found by telling a new search the scores in its journal."""
    lines = (folder / "journal.log").read_text().splitlines()
    scores = [score for line in lines for score in json.loads(line[9:])[1]]
    search = swarmsmith.IcePop().search(swarmsmith.Problem(swarmsmith.Space(), budget, seed))
    message, done = next(search), 0
    while done < len(scores):
        runs = message.runs if isinstance(message, swarmsmith.Request) else []
        yield from runs
        message = search.send(scores[done : (done := done + len(runs))])


def throughput(folder: Path, designs: int, budget: int) -> None:
    factors = f'mission = ["aac", "foraging"]\nsimulator = "builtin"\nbudget = {budget}'
    (folder / "speed.toml").write_text(f"designs = {designs}\n[factors]\n{factors}\n")
    whole = seconds(lambda: command("study", folder / "speed.toml", "--out", folder / "speed"))
    fixed = seconds(lambda: command("study", folder / "speed.toml", "--out", folder / "speed"))
    done = swarmsmith.load_study(folder / "speed")
    searched, bare = 0, 0.0
    for mission, rows in done.results.drop_duplicates("folder").groupby("mission"):
        runs = [run for row in rows.itertuples() for run in runs_of(done.folder / row.folder, budget, row.design_seed)]
        with open_simulator("builtin", mission) as simulator:
            bare += seconds(lambda runs=runs: simulator.score(runs))
        searched += len(runs)
    made = searched + len(done.results) + 8 * len(done.convergence) + 64 * done.designs
    print(f"The searches' {searched:,} runs in one call to the simulator: {searched / bare:,.0f} runs/s")
    for name, spent in (("whole command", whole), (f"without its {fixed:.1f} s of start and report", whole - fixed)):
        print(f"The study, {name}: {made / spent:,.0f} runs/s, {made / spent / (searched / bare):.0%}")


def million_rows(folder: Path) -> None:
    """Made-up scores for 20 cells of 20 designs, in the layout of a real study's table."""
    factors = {"mission": ["aac", "foraging"], "duration": 0.5, "simulator": "builtin", "budget": range(100, 110)}
    small = swarmsmith.study({"factors": factors, "assessment": {"runs": 1}}, folder / "small")
    table = small.results.loc[small.results.index.repeat(1_000_000 // len(small.results))].reset_index(drop=True)
    table["score"] = np.random.default_rng(1).normal(100, 10, len(table))
    table["controller"] = str(swarmsmith.Space().random_machine(swarmsmith.Problem(None, 0, 3).random()))
    page = StudyPage("large", [], [], table, small.convergence, {"all": range(20)}, [])
    large = folder / "results.csv"
    for name, work in {
        "results.csv": lambda: write_table(large, table),
        "report": lambda: page.html(folder / "figures"),
        "plot() of a frame": lambda: swarmsmith.plot(table, folder / "a.pdf"),
        "plot command": lambda: command("plot", large, "--out", folder / "b.pdf"),
        "compare command": lambda: command("compare", large),
    }.items():
        print(f"{len(table):,} rows, {name}: {seconds(work):.1f} s")
    print(f"The table has {large.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["throughput", "rows"])
    parser.add_argument("--designs", type=int, default=8)
    parser.add_argument("--budget", type=int, default=5000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.part == "throughput":
            throughput(Path(scratch), options.designs, options.budget)
        else:
            million_rows(Path(scratch))
