"""Speed and memory, as ratios measured side by side. docs/performance.md gives the method and the figures.

The baseline is the reference stack's automode_main if it is given, else our ARGoS wrapper, else nothing.
"""

import argparse
import json
import math
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, median

import numpy as np

import swarmsmith
from swarmsmith import Machine, Mission
from swarmsmith.methods import METHODS
from swarmsmith.missions import mission_from

Controllers = dict[str, list[Machine]]  # by mission
HEADLINE = ("aac", "foraging")
MISSIONS = (*HEADLINE, "aggregation", "shelter")  # published_missions.py has the others
BATCH = 256  # runs of each controller in the built-in simulator


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of this process and of the processes that `work` starts."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = used()
    work()
    return used() - before


def wall_seconds(work: Callable[[], object]) -> float:
    before = time.perf_counter()
    work()
    return time.perf_counter() - before


def cost(mission: str | Mission, machines: Sequence[Machine], runs: int = BATCH, simulator: str = "builtin") -> float:
    """CPU seconds per run, through the public API, set-up included."""
    work = partial(swarmsmith.evaluate, mission, machines, runs=runs, simulator=simulator, jobs=1)
    return cpu_seconds(work) / (runs * len(machines))


def peer_cost(program: Path, scenario: Path, machine: Machine, runs: int) -> float:
    def work() -> None:
        for seed in range(1, runs + 1):
            command = [
                program,
                "-n",
                "-c",
                scenario,
                "--seed",
                str(seed),
                "--fsm-config",
                *str(machine).split(),
            ]
            subprocess.run(command, check=True, capture_output=True)

    return cpu_seconds(work) / runs


def fresh_controllers(seed: int, count: int) -> Controllers:
    rng = random.Random(seed)
    return {
        mission: [
            *(swarmsmith.Space().random_machine(rng) for _ in range(count)),
            *(
                swarmsmith.design(
                    mission, "sorbet", budget=2000, seed=rng.getrandbits(31), simulator="builtin"
                ).controller
                for _ in range(count)
            ),
        ]
        for mission in MISSIONS
    }


def recorded_controllers(file: Path) -> Controllers:
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    return {
        mission: swarmsmith.read_machines(dict.fromkeys(row["fsm"] for row in rows if row["mission"] == mission))
        for mission in HEADLINE
    }


def simulators(controllers: Controllers, options: argparse.Namespace) -> None:
    """The simulators take turns, so that a change in the machine's speed affects all alike."""
    diagnosis = swarmsmith.doctor()
    costs: dict[str, dict[str, list[float]]] = {}
    for mission, machines in controllers.items():
        for machine in machines:
            measured = {}
            if options.peer:
                scenario = options.scenarios / f"{mission}.argos"
                measured["automode_main"] = peer_cost(options.peer, scenario, machine, options.slow_runs)
            if diagnosis.argos.usable:
                measured["argos"] = cost(mission, [machine], options.slow_runs, "argos")
            for name in reversed(diagnosis.instruction_sets):  # the default comes last, and stays set
                os.environ["SWARMSMITH_INSTRUCTION_SET"] = name
                measured[name] = cost(mission, [machine])
            for name, seconds in measured.items():
                costs.setdefault(name, {}).setdefault(mission, []).append(seconds)

    baseline = costs.get("automode_main") or costs.get("argos")
    print(f"CPU ms per run{f', and speed against {next(iter(costs))}' if baseline else ''}")
    for name, ours in costs.items():
        cells = [f"{mission} {1000 * fmean(seconds):.3g}" for mission, seconds in ours.items()]
        if baseline and ours is not baseline:
            cells = [f"{cell} ({sum(baseline[m]) / sum(ours[m]):.3g}×)" for cell, m in zip(cells, ours, strict=True)]
            total = sum(sum(baseline[m]) for m in HEADLINE) / sum(sum(ours[m]) for m in HEADLINE)
            worst = min(b / a for m in ours for a, b in zip(ours[m], baseline[m], strict=True))
            cells += [f"aac and foraging {total:.3g}×", f"worst controller {worst:.3g}×"]
        print(f"  {name:14}{', '.join(cells)}")


def designs(controllers: Controllers, options: argparse.Namespace) -> None:
    for mission in HEADLINE:
        results, seconds = {}, {}
        for jobs in (1, 2):
            before = time.perf_counter()
            results[jobs] = swarmsmith.design(mission, budget=10_000, seed=options.seed, simulator="builtin", jobs=jobs)
            seconds[jobs] = time.perf_counter() - before
        assert results[1] == results[2]
        # The throughput to compare with is that of the machines which the design kept, for as long as it kept them.
        kept = results[1].history.controller.ffill()
        batch = cost(mission, swarmsmith.read_machines(kept[:: len(kept) // 24]), runs=64)
        work = partial(swarmsmith.evaluate, mission, controllers[mission], runs=256, simulator="builtin")
        one, two = (wall_seconds(partial(work, jobs=jobs)) for jobs in (1, 2))
        print(
            f"{mission}: a design reaches {batch * results[1].runs / seconds[1]:.0%} of the batch throughput; "
            f"two jobs speed it up {seconds[1] / seconds[2]:.2f}×, and evaluate {one / two:.2f}×"
        )


def scaled(mission: str, robots: int) -> Mission:
    """The same density: every length on the floor grows with the root of the swarm's size."""
    table = swarmsmith.load_mission(mission).model_dump()
    factor = math.sqrt(robots / table["swarm"]["robots"])
    table["swarm"]["robots"], table["duration"] = robots, 120
    table["arena"]["apothem"] *= factor
    for part in (*table["regions"].values(), *table["lights"]):
        for key in {"center", "radius", "size", "position", "intensity"} & set(part):
            part[key] = part[key] * factor if isinstance(part[key], float) else [x * factor for x in part[key]]
    return mission_from(table)


def swarms(controllers: Controllers, options: argparse.Namespace) -> None:
    """A controller that heaps up the whole swarm raises the local density, so each is reported."""
    for mission in HEADLINE:
        per_robot = {
            robots: np.array([cost(scaled(mission, robots), [m], runs) for m in controllers[mission]]) / robots
            for robots, runs in ((20, 128), (200, 16))
        }
        ratios = per_robot[200] / per_robot[20]
        each = " ".join(f"{ratio:.1f}" for ratio in sorted(ratios))
        print(f"{mission}: 200 robots cost {median(ratios):.2f}× per robot and tick at the median ({each})")


def launch(program: str, *arguments: object) -> tuple[float, float]:
    """Wall seconds, and peak megabytes. A fresh parent keeps this process's memory out of the count."""
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter()\n"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True)\n"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    command = [sys.executable, "-c", measure, str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    seconds, peak = subprocess.check_output(command, env=os.environ | {"SWARMSMITH_SIMULATOR": "builtin"}).split()
    return float(seconds), float(peak)


def commands(controllers: Controllers, options: argparse.Namespace) -> None:
    def typical(*arguments: object) -> str:
        return f"{median(launch('swarmsmith', *arguments)[0] for _ in range(3)):.2f} s"

    with tempfile.TemporaryDirectory() as name:
        folder, builtin = Path(name), ("--simulator", "builtin")
        file, square = folder / "one.fsm", folder / "square.toml"
        file.write_text(str(controllers["aac"][-1]))
        print("--help:", typical("--help"))
        print("one evaluate run:", typical("evaluate", "aac", file, "--runs", 1, *builtin))
        print("a diagram:", typical("show", file, "--out", folder / "machine.svg", "--overwrite"))
        for kind in ("html", "gif"):
            print(
                f"{kind} replay:",
                typical("replay", "aac", file, *builtin, "--out", folder / f"a.{kind}", "--overwrite"),
            )
        seconds, peak = launch("swarmsmith", "design", "aac", *builtin, "--out", folder / "design")
        print(f"the default design of aac: {seconds:.0f} s, {peak:.0f} MB")
        for robots in (20, 500, 1000, 2000):
            arena = f"{{sides = 4, apothem = {math.sqrt(robots) / 4}}}"
            square.write_text(f'duration = 30\nswarm.robots = {robots}\narena = {arena}\nobjective.kind = "coverage"')
            seconds, peak = launch("swarmsmith-automode", "-c", square, "--fsm-config", "--nstates 1 --s0 5 --rep0 2")
            print(f"{robots} robots that repel each other for 30 s: {seconds:.2f} s, {peak:.0f} MB")


def overheads(controllers: Controllers, options: argparse.Namespace) -> None:
    """The calling thread runs the method and the driver, and other threads the simulator."""
    for method in [name for name in METHODS if name not in ("two-level", "manual")]:  # those that can search aac
        work = partial(swarmsmith.design, "aac", method, seed=options.seed, simulator="builtin", jobs=1)
        work(budget=500)  # its imports
        before = time.thread_time()
        total = cpu_seconds(partial(work, budget=5000))
        print(f"{method}: {(time.thread_time() - before) / total:.0%} of a one-job design is outside the simulator")


def main() -> None:
    parts = {part.__name__: part for part in (simulators, designs, swarms, commands, overheads)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--peer", type=Path, help="automode_main")
    parser.add_argument("--scenarios", type=Path, default=Path(), help="the folder with its aac.argos and so on")
    parser.add_argument("--seed", type=int, default=random.randrange(2**31), help="by default a new one")
    parser.add_argument("--count", type=int, default=4, help="random controllers per mission, and as many designed")
    parser.add_argument("--controllers", type=Path, help="use those of a .jsonl file from tests/data instead")
    parser.add_argument("--slow-runs", type=int, default=3, help="runs of each controller in ARGoS")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    if options.controllers:
        controllers = recorded_controllers(options.controllers)
    else:
        controllers = fresh_controllers(options.seed, options.count)
    cost("aac", controllers["aac"], runs=1)  # imports are not part of any figure but the commands'
    for name in options.only:
        parts[name](controllers, options)


if __name__ == "__main__":
    main()
