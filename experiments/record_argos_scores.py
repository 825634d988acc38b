"""Record ARGoS's scores for designed, simple and random controllers, as test data for the built-in simulator.

Run it in the folder that holds the mission files. Rows already in the output file are kept.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

import swarmsmith
from swarmsmith import Machine, State

FIRST_SEED = 5000


def controllers(mission: str) -> Iterator[tuple[str, Machine]]:
    for seed in range(5):
        # With no temperature it only climbs, which suits any scale of scores.
        result = swarmsmith.design(mission, budget=4000, seed=seed, temperature=0, simulator="builtin", jobs=1)
        yield f"designed-{seed}", result.controller
    for state in (State("exploration", (15,)), State("phototaxis"), State("attraction", (5,))):
        yield state.behaviour, Machine((state,))
    rng = random.Random(mission)
    for index in range(4):
        yield f"random-{index}", swarmsmith.Space().random_machine(rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("missions", nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    options.out.touch()
    done = {(row["mission"], row["name"]) for row in map(json.loads, options.out.read_text().splitlines())}
    for mission in options.missions:
        for name, machine in controllers(mission):
            if (mission, name) in done:
                continue
            settings = {"runs": options.runs, "seed": FIRST_SEED, "jobs": options.jobs}
            scores = swarmsmith.evaluate(mission, machine, simulator="argos", **settings).score.round(6)
            row = {"mission": mission, "noise": "simulation", "name": name, "fsm": str(machine)}
            with options.out.open("a") as file:
                print(json.dumps({**row, "first_seed": FIRST_SEED, "scores": list(scores)}), file=file)


if __name__ == "__main__":
    main()
