"""Programs that stand in for the reference stack's: automode_main, and irace's target runner.

Their callers fix the arguments, so the simulator and the noise come from SWARMSMITH_SIMULATOR and SWARMSMITH_NOISE.
"""

import argparse
import os
import shlex
import sys
import warnings
from collections import defaultdict
from collections.abc import Sequence

from swarmsmith.cli.errors import reporting_errors
from swarmsmith.errors import InputError, Note
from swarmsmith.machines import parse_machine
from swarmsmith.simulators import Run, Simulator, open_simulator
from swarmsmith.simulators.base import consecutive_seeds


def automode() -> None:
    parser = argparse.ArgumentParser(description="Score one run, as automode_main does.", allow_abbrev=False)
    parser.add_argument("-n", "--no-color", action="store_true", help="accepted, and changes nothing")
    parser.add_argument("-r", "--readable-fsm", action="store_true", help="also print the machine in words")
    parser.add_argument("-c", "--config-file", required=True, help="a mission's name or file")
    parser.add_argument("-s", "--seed", default="1")
    parser.add_argument("--fsm-config", required=True, nargs=argparse.REMAINDER, help="the controller; it comes last")
    options = parser.parse_args()
    if late := {"-s", "--seed", "-c", "--config-file"}.intersection(options.fsm_config):
        parser.error(f"put {late.pop()} before --fsm-config")
    with reporting_errors(), _simulator(options.config_file) as engine:
        run = _run(options.seed, options.fsm_config)
        if options.readable_fsm:
            print(run.machine.describe())
        print(f"Score {engine.score([run])[0]:.15g}")


def target_runner() -> None:
    parser = argparse.ArgumentParser(description="Print the cost of a run for irace, which minimises it.")
    parser.add_argument("--batch", action="store_true", help="read the arguments of one run from each input line")
    parser.add_argument("run", nargs=argparse.REMAINDER, help="CONFIGURATION INSTANCE_ID SEED MISSION CONTROLLER...")
    options = parser.parse_args()
    warnings.simplefilter("ignore", Note)  # irace reads standard error as part of the answer
    with reporting_errors():
        try:
            lines = [shlex.split(line) for line in sys.stdin if line.strip()] if options.batch else [options.run]
        except ValueError as error:
            raise InputError(f"cannot split a line of input into words: {error}") from None
        print("\n".join(f"{cost:.15g}" for cost in _costs(lines)))


def _costs(lines: Sequence[Sequence[str]]) -> list[float]:
    by_mission: dict[str, dict[int, Run]] = defaultdict(dict)
    for position, words in enumerate(lines):
        if len(words) < 5:
            raise InputError(f"expected CONFIGURATION INSTANCE_ID SEED MISSION CONTROLLER..., not '{' '.join(words)}'")
        by_mission[words[3]][position] = _run(words[2], words[4:])
    costs: dict[int, float] = {}
    for mission, runs in by_mission.items():
        with _simulator(mission) as engine:
            scores = engine.score(list(runs.values()))
            costs |= {position: 0 - engine.sign * score for position, score in zip(runs, scores, strict=True)}
    return [costs[position] for position in range(len(lines))]


def _run(seed: str, controller: Sequence[str]) -> Run:
    if not (seed.isascii() and seed.isdigit()):
        raise InputError(f"the seed must be a whole number, not '{seed}'")
    return Run(parse_machine(" ".join(controller)), consecutive_seeds(int(seed), 1)[0])


def _simulator(mission: str) -> Simulator:
    noise = os.environ.get("SWARMSMITH_NOISE") or "simulation"
    return open_simulator(os.environ.get("SWARMSMITH_SIMULATOR") or None, mission, noise)
