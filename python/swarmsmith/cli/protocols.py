"""Programs that stand in for the reference stack's: automode_main, and irace's target runner.

Their callers fix the arguments, so the rest comes from SWARMSMITH_SIMULATOR, SWARMSMITH_NOISE and SWARMSMITH_LIBRARY.
"""

import argparse
import os
import secrets
import shlex
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import cache
from importlib.metadata import version
from pathlib import Path

from swarmsmith.architectures.machine import Machine, parse_machine
from swarmsmith.architectures.reading import parse_controller
from swarmsmith.cli.errors import reporting_errors
from swarmsmith.errors import InputError, Note
from swarmsmith.libraries import Library, load_library
from swarmsmith.simulators import Run, open_spatial
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.spatial import SpatialSimulator
from swarmsmith.storage.files import write_text

_DRAWN_SEEDS = 2**29 - 1  # below those that designs use


def automode() -> None:
    options = _automode_options()
    with reporting_errors(), ExitStack() as stack:
        # ARGoS redirects the streams themselves, so the score goes to the log too. A fatal error goes to neither file.
        if options.log_file:
            stack.enter_context(redirect_stdout(stack.enter_context(Path(options.log_file).open("w"))))
        if options.logerr_file:
            stack.enter_context(redirect_stderr(stack.enter_context(Path(options.logerr_file).open("w"))))
        engine = stack.enter_context(_simulator(options.config_file))
        run = _run(options.seed, options.fsm_config)
        if run.seed == 0:  # ARGoS then takes one from the clock, and automode_main hides the file's random_seed from it
            run = run._replace(seed=1 + secrets.randbelow(_DRAWN_SEEDS))
            print(f"[INFO] Using random seed = {run.seed}")
        if options.readable_fsm:
            print(run.controller.describe())
        if options.history:
            _write_histories(engine, run)
        if engine.sign < 0:
            print("[INFO] This mission has a cost. It is negated, since callers maximise what follows.")
        print(f"Score {0 + engine.sign * engine.score([run])[0]:.15g}")


def _automode_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Score one run, as automode_main does.", allow_abbrev=False)
    add = parser.add_argument
    own = [
        add("-c", "--config-file", required=True, help="a mission's name or file"),
        add("-s", "--seed", default="0", help="without it, or with 0, a new seed is drawn and printed"),
        add("-r", "--readable-fsm", action="store_true", help="also print the machine in words"),
        add("-t", "--history", action="store_true", help="write each robot's states to fsm_history_ROBOT.txt"),
        add("-l", "--log-file", help="write the output, score included, to this file instead"),
        add("-e", "--logerr-file", help="write the notes to this file instead"),
        add("-n", "--no-color", action="store_true", help="accepted, and changes nothing"),
        add("-v", "--version", action="version", version=f"Swarmsmith {version('swarmsmith')}"),
    ]
    add("--fsm-config", required=True, nargs=argparse.REMAINDER, help="the controller; it comes last")
    options = parser.parse_args()
    flags = {flag for option in own for flag in option.option_strings}
    for word in " ".join(options.fsm_config).split():
        if (flag := word.partition("=")[0]) in flags:
            parser.error(f"put {flag} before --fsm-config")
    return options


def _write_histories(engine: SpatialSimulator, run: Run) -> None:
    machine = parse_machine(run.controller.automode_string(), run.controller.library)  # a history needs the ids too
    (trajectory,) = engine.trace([run])
    for robot, (states, taken) in enumerate(zip(trajectory.states.T, trajectory.transitions.T, strict=True)):
        lines = _history(machine, states[1:].tolist(), taken[1:].tolist())
        write_text(Path(f"fsm_history_{robot}.txt"), "".join(lines))


def _history(machine: Machine, states: Sequence[int], taken: Sequence[int]) -> Iterator[str]:
    """For each tick: the state after it, that state's behaviour, and the transitions tested, with their outcomes."""
    before, entering = 0, True
    for tick, (state, fired) in enumerate(zip(states, taken, strict=True)):
        exits = machine.states[before].transitions
        tested = [fired] if fired >= 0 else [] if entering else range(len(exits))
        outcomes = "".join(f"--c{index} {exits[index].module.id} {int(index == fired)} " for index in tested)
        yield f"--t {tick} --s{state} {machine.states[state].module.id} {outcomes}\n"
        before, entering = state, fired >= 0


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
    return Run(parse_controller(" ".join(controller), _library()), consecutive_seeds(int(seed), 1)[0])


@cache
def _library() -> Library | None:
    return load_library(source) if (source := os.environ.get("SWARMSMITH_LIBRARY")) else None


def _simulator(mission: str) -> SpatialSimulator:
    noise = os.environ.get("SWARMSMITH_NOISE") or "simulation"
    return open_spatial(os.environ.get("SWARMSMITH_SIMULATOR") or None, mission, noise)
