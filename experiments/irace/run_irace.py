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
from swarmsmith.libraries import Module, Parameter
from swarmsmith.missions.loading import mission_toml
from swarmsmith.simulators.builtin import Builtin

_COMMAND_LINE = 'if (packageVersion("irace") < "4") irace::irace.cmdline() else irace::irace_cmdline()'
_RESULT = "as commandlines"  # in the heading of irace's last table


def module_lines(name: str, switch: str, suffix: str, modules: dict[str, Module], active: str) -> Iterator[str]:
    yield f'{name} "{switch}{suffix} " c ({",".join(str(m.id) for m in modules.values())}) | {active}'
    users: dict[Parameter, list[str]] = {}
    for module in modules.values():
        for parameter in module.parameters:
            users.setdefault(parameter, []).append(str(module.id))
    for index, (p, ids) in enumerate(users.items()):
        domain = f"{'i' if p.integer else 'r'} ({p.searched[0]:g}, {p.searched[1]:g})"
        yield f'{name}_{index} "--{p.name}{suffix} " {domain} | {name} %in% c({",".join(ids)})'


def parameter_lines(space: swarmsmith.Space) -> Iterator[str]:
    yield f'states "--nstates " i (1, {space.max_states})'
    for s in range(space.max_states):
        yield from module_lines(f"s{s}", "--s", f"{s}", space.library.behaviours, f"states > {s}")
        yield f'n{s} "--n{s} " i (1, {space.max_transitions}) | states > {max(s, 1)}'
        for t in range(space.max_transitions):
            # irace 4 also works out this range for a machine of one state, and stops if it is empty.
            yield f'n{s}x{t} "--n{s}x{t} " i (0, "max(states - 2, 0)") | n{s} > {t}'
            yield from module_lines(f"c{s}x{t}", "--c", f"{s}x{t}", space.library.conditions, f"n{s} > {t}")


def irace_version(rscript: str) -> str:
    command = [rscript, "-e", 'cat(format(packageVersion("irace")))']
    version = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    if not re.match(r"3\.5\b|4\.", version):
        raise ValueError(f"{rscript} has irace {version}, and this set-up is for 3.5 and 4")
    return version


def setup_files(
    mission: str, budget: int, seed: int, version: str, space: swarmsmith.Space | None = None, batched: bool = True
) -> dict[str, str]:
    """The text of each file, by its name."""
    parameters = list(parameter_lines(space or swarmsmith.Space()))
    scenario = [
        f"# For irace {version} and version {Builtin.model_version} of the built-in simulator.",
        'trainInstancesDir = ""',
        'trainInstancesFile = "instances.txt"',
        f"targetRunner = {json.dumps(shutil.which('swarmsmith-target-runner'))}",
        f"maxExperiments = {budget}",
        f"seed = {seed}",
        'logFile = ""',
        *(['targetRunnerParallel = source("batched.R", local = new.env())$value'] if batched else []),
    ]
    # Each version refuses the other's place for the number of decimals.
    if version.startswith("3."):
        scenario.append("digits = 2")
    else:
        parameters += ["[global]", "digits = 2"]
    return {
        "scenario.txt": "\n".join(scenario) + "\n",
        "parameters.txt": "\n".join(parameters) + "\n",
        "instances.txt": "mission.toml\n",
        "mission.toml": mission_toml(mission, swarmsmith.load_mission(mission)),
        "batched.R": Path(__file__).with_name("batched.R").read_text(),
    }


def run_irace(
    folder: Path, mission: str, budget: int, seed: int, rscript: str = "Rscript", space: swarmsmith.Space | None = None
) -> swarmsmith.Machine:
    log, files = folder / "irace.log", setup_files(mission, budget, seed, irace_version(rscript), space)
    if log.exists() and _RESULT in log.read_text():
        for name, text in files.items():
            if not (folder / name).exists() or (folder / name).read_text() != text:
                raise ValueError(f"{folder} was finished with another {name}; remove it, or choose another --out")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        environment = os.environ | {"SWARMSMITH_SIMULATOR": "builtin", "SWARMSMITH_NOISE": "simulation"}
        with log.open("w") as output:
            command = [rscript, "-e", _COMMAND_LINE]
            subprocess.run(command, cwd=folder, env=environment, stdout=output, check=True)
    elites = log.read_text().split(_RESULT)[-1]
    return swarmsmith.parse_machine(re.findall(r"^\d+ +--nstates.*", elites, re.MULTILINE)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mission")
    parser.add_argument("--budget", type=int, default=10_000)
    parser.add_argument("--designs", type=int, default=10)
    parser.add_argument("--out", type=Path, default=Path("designs/irace"))
    parser.add_argument("--rscript", default="Rscript", help="the Rscript whose irace is to run")
    options = parser.parse_args()
    version, means = irace_version(options.rscript), []
    for seed in range(1001, 1001 + options.designs):
        folder = options.out / version / f"{Path(options.mission).stem}-{options.budget}-{seed}"
        machine = run_irace(folder, options.mission, options.budget, seed, options.rscript)
        means.append(swarmsmith.evaluate(options.mission, machine, runs=128, simulator="builtin").score.mean())
        print(f"seed {seed}: {means[-1]:.1f}", flush=True)
    print(f"median {median(means):.1f}")


if __name__ == "__main__":
    main()
