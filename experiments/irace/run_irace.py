"""Let real irace design controllers on our simulator, over the space that Chocolate searches.

Each design gets a folder with an ordinary irace set-up, which also serves as an example. Finished ones are kept.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import swarmsmith
from swarmsmith.machines import EPUCK
from swarmsmith.machines.library import Module, Parameter


def module_lines(name: str, switch: str, suffix: str, modules: dict[str, Module], active: str) -> Iterator[str]:
    yield f'{name} "{switch}{suffix} " c ({",".join(str(m.id) for m in modules.values())}) | {active}'
    users: dict[Parameter, list[str]] = {}
    for module in modules.values():
        for parameter in module.parameters:
            users.setdefault(parameter, []).append(str(module.id))
    for index, (p, ids) in enumerate(users.items()):
        domain = f"{'i' if p.integer else 'r'} ({p.searched[0]:g}, {p.searched[1]:g})"
        yield f'{name}_{index} "--{p.flag}{suffix} " {domain} | {name} %in% c({",".join(ids)})'


def parameter_lines(space: swarmsmith.Space) -> Iterator[str]:
    yield f'states "--nstates " i (1, {space.max_states})'
    for s in range(space.max_states):
        yield from module_lines(f"s{s}", "--s", f"{s}", EPUCK.behaviours, f"states > {s}")
        yield f'n{s} "--n{s} " i (1, {space.max_transitions}) | states > {max(s, 1)}'
        for t in range(space.max_transitions):
            yield f'n{s}x{t} "--n{s}x{t} " i (0, "states - 2") | n{s} > {t}'
            yield from module_lines(f"c{s}x{t}", "--c", f"{s}x{t}", EPUCK.conditions, f"n{s} > {t}")


def run_irace(folder: Path, mission: str, budget: int, seed: int, batched: bool = True) -> swarmsmith.Machine:
    log = folder / "irace.log"
    if not (log.exists() and "as commandlines" in log.read_text()):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "parameters.txt").write_text("\n".join(parameter_lines(swarmsmith.Space())) + "\n")
        (folder / "instances.txt").write_text(f"{mission}\n")
        shutil.copy(Path(__file__).with_name("batched.R"), folder)
        scenario = [
            'trainInstancesDir = ""',
            'trainInstancesFile = "instances.txt"',
            f"targetRunner = {json.dumps(shutil.which('swarmsmith-target-runner'))}",
            f"maxExperiments = {budget}",
            f"seed = {seed}",
            "digits = 2",
            'logFile = ""',
            *(['targetRunnerParallel = source("batched.R", local = new.env())$value'] if batched else []),
        ]
        (folder / "scenario.txt").write_text("\n".join(scenario) + "\n")
        with log.open("w") as output:
            command, environment = ["Rscript", "-e", "irace::irace.cmdline()"], {"SWARMSMITH_SIMULATOR": "builtin"}
            subprocess.run(command, cwd=folder, env=os.environ | environment, stdout=output, check=True)
    elites = log.read_text().split("as commandlines")[1]
    return swarmsmith.parse_machine(re.findall(r"^\d+ +--nstates.*", elites, re.MULTILINE)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mission")
    parser.add_argument("--budget", type=int, default=10_000)
    parser.add_argument("--designs", type=int, default=10)
    parser.add_argument("--out", type=Path, default=Path("designs/irace"))
    options = parser.parse_args()
    means = []
    for seed in range(1001, 1001 + options.designs):
        folder = options.out / f"{Path(options.mission).stem}-{options.budget}-{seed}"
        machine = run_irace(folder, options.mission, options.budget, seed)
        means.append(swarmsmith.evaluate(options.mission, machine, runs=128, simulator="builtin").score.mean())
        print(f"seed {seed}: {means[-1]:.1f}", flush=True)
    print(f"median {median(means):.1f}")


if __name__ == "__main__":
    main()
