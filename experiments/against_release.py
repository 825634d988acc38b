"""Throughput against another installation of Swarmsmith, and of a user's copy of Chocolate's library against ours.

The contestants take turns on the same few runs, on one core, so that a disturbance hits them alike. A share is the
median over the rounds. Their scores must agree.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

import swarmsmith
from swarmsmith.simulators import open_simulator

# Mission, simulator, and runs for each of the random controllers.
CASES = [
    ("aac", "builtin", 2),
    ("aac", "builtin", 16),
    ("foraging", "builtin", 2),
    ("foraging", "builtin", 16),
    ("exploration", "builtin", 2),
    ("exploration", "builtin", 16),
    ("exploration", "microscopic", 2),
    ("exploration", "microscopic", 256),
]
RUNS = {"builtin": 32, "microscopic": 1024}  # in one turn
TURNS = 4  # in a round

Contestant = tuple[subprocess.Popen[str], str | None]  # and the library that it is to use


def serve() -> None:
    """Uses only what every release has."""
    engine_for = cache(lambda simulator, mission: open_simulator(simulator, mission, jobs=1))
    for line in sys.stdin:
        mission, simulator, texts, runs, library = json.loads(line)
        machines, engine = swarmsmith.read_machines(texts, *[library] * bool(library)), engine_for(simulator, mission)
        wanted = [swarmsmith.Run(machine, seed) for machine in machines for seed in range(runs)]
        started = time.process_time()
        scores = engine.score(wanted)
        print(json.dumps([time.process_time() - started, scores]), flush=True)


def take_turns(contestants: list[Contestant], question: list[object]) -> list[float]:
    """Each one's CPU seconds."""
    answers = []
    for process, library in contestants:
        print(json.dumps([*question, library]), file=process.stdin, flush=True)
        answers.append(json.loads(next(process.stdout or iter(()))))
    if any(scores != answers[0][1] for _, scores in answers):
        raise SystemExit(f"The scores differ on {question}.")
    return [seconds for seconds, _ in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the interpreter of the other installation")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--seed", type=int, default=Random().randrange(2**31))
    options = parser.parse_args()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, __file__, "--serve"], **pipes) as ours,
        subprocess.Popen([options.python, __file__, "--serve"], **pipes) as theirs,
        tempfile.TemporaryDirectory() as folder,
    ):
        copy = Path(folder, "copy.toml")
        copy.write_text(swarmsmith.load_library("chocolate").text.replace('name = "chocolate"', 'name = "copy"'))
        print(f"Seed {options.seed}. Our microseconds per run, and our throughput as a share of theirs.")
        rng = Random(options.seed)
        for mission, simulator, runs in CASES:
            space = swarmsmith.Space(library=swarmsmith.load_mission(mission).robot_type.default_library)
            contestants = [(theirs, None), (ours, None), *[(ours, str(copy))] * (space.library.name == "chocolate")]
            seconds = np.zeros((options.rounds, len(contestants)))
            for turn in range(options.rounds * TURNS):
                texts = [str(space.random_machine(rng)) for _ in range(RUNS[simulator] // runs)]
                seconds[turn // TURNS] += take_turns(contestants, [mission, simulator, texts, runs])
            before, now, *copied = 1e6 * seconds.T / (TURNS * RUNS[simulator])
            line = f"{mission:12} {simulator:12} {runs:4} runs each: {now.mean():7.1f}, {np.median(before / now):4.0%}"
            print(line + "".join(f". A user's copy: {np.median(now / c):.0%} of ours" for c in copied), flush=True)


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()
