"""The published missions in the reference stack: its scores, as test data, or its speed against the built-in simulator.

FOLDER holds a scenario file for each mission, such as gate.argos. Each --peer names a library and the automode_main
that has its modules, such as --peer gianduja="PATH/automode_main -m 1".
"""

import argparse
import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmark import cost, cpu_seconds

import swarmsmith
from swarmsmith import Command, Machine, Space

FIRST_SEED = 5000
SIMPLE = {
    "chocolate": "--nstates 1 --s0 0 --rwm0 15",
    "gianduja": "--nstates 2 --s0 0 --rwm0 9 --brd0 0 --n0 2 --n0x0 0 --c0x0 2 --p0x0 1 --n0x1 0 --c0x1 6 --p0x1 3 "
    "--w0x1 4 --s1 4 --att1 3 --brd1 85 --n1 1 --n1x0 0 --c1x0 5 --p1x0 0.02",
    "tuttifrutti": "--nstates 2 --s0 9 --vel0 1 --cle0 6 --clr0 6 --n0 1 --n0x0 0 --c0x0 7 --p0x0 0.5 --l0x0 1 "
    "--s1 8 --vel1 1 --cle1 4 --clr1 4 --n1 1 --n1x0 0 --c1x0 5 --p1x0 0.01",
}


def library_of(mission: str) -> str:
    return next((name for name in SIMPLE if mission.startswith(name)), "chocolate")


def controllers(mission: str, study: Path | None) -> Iterator[tuple[str, Machine]]:
    """A simple one, two random ones, and the first design of each method in a run of all-missions.toml."""
    import pandas as pd

    library, rng = library_of(mission), random.Random(mission)
    yield "simple", swarmsmith.parse_machine(SIMPLE[library])
    for index in range(2):
        yield f"random-{index}", Space(library=library).random_start(rng)
    if study:
        designs = pd.read_csv(study / "results.csv").drop_duplicates("folder")
        designs = designs[(designs.mission == mission) & (designs.library == library)]
        for row in designs[designs.design == 0].itertuples():
            yield f"{row.method}-{row.design}", swarmsmith.parse_machine(str(row.controller), library)


def in_the_peer(options: argparse.Namespace, mission: str, machine: Machine, runs: int) -> list[float]:
    peer = Command(dict(each.split("=", 1) for each in options.peer)[library_of(mission)])
    scenario = options.folder / f"{mission}.argos"
    return list(swarmsmith.evaluate(scenario, machine, runs=runs, seed=FIRST_SEED, simulator=peer, jobs=1).score)


def record(options: argparse.Namespace, mission: str) -> None:
    """Rows that are already in the file are kept."""
    options.data.touch()
    done = {(row["mission"], row["name"]) for row in map(json.loads, options.data.read_text().splitlines())}
    for name, machine in controllers(mission, options.study):
        if (mission, name) not in done:
            row = {"mission": mission, "noise": "simulation", "name": name, "fsm": str(machine)}
            row |= {"first_seed": FIRST_SEED, "scores": in_the_peer(options, mission, machine, options.runs)}
            with options.data.open("a") as file:
                print(json.dumps(row, separators=(",", ":")), file=file)


def speed(options: argparse.Namespace, mission: str) -> None:
    """On the recorded controllers. The two take turns, so that a change in the machine's speed affects both."""
    rows = [row for row in map(json.loads, options.data.read_text().splitlines()) if row["mission"] == mission]
    theirs, ours = [], []
    for machine in swarmsmith.read_machines([row["fsm"] for row in rows]):
        theirs.append(cpu_seconds(partial(in_the_peer, options, mission, machine, options.runs)) / options.runs)
        ours.append(cost(mission, [machine], 128))
    worst = min(slow / fast for slow, fast in zip(theirs, ours, strict=True))
    times = f"{1000 * sum(theirs) / len(rows):4.0f} ms against {1000 * sum(ours) / len(rows):.2f} ms"
    print(f"{mission:24}{times}: {sum(theirs) / sum(ours):.0f}×, and {worst:.0f}× for the worst controller", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "speed"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", action="append", required=True, metavar="LIBRARY=COMMAND")
    parser.add_argument("--data", type=Path, default=Path(__file__).parent.parent / "tests/data/published.jsonl")
    parser.add_argument("--study", type=Path, help="where designed controllers come from")
    parser.add_argument("--runs", type=int, help="in the peer, for each controller: 30 to record, and 3 for speed")
    options = parser.parse_args()
    options.runs = options.runs or {"record": 30, "speed": 3}[options.action]
    for scenario in sorted(options.folder.glob("*.argos")):
        {"record": record, "speed": speed}[options.action](options, scenario.stem)


if __name__ == "__main__":
    main()
