"""What noise ranges and variants cost: runs per second, as a share of those with one fixed noise model.

The ranges are so narrow, and the variants so alike, that the robots do the same work. The cases take turns on one core.
"""

import time
from contextlib import ExitStack
from random import Random

import numpy as np

import swarmsmith
from swarmsmith.missions.variants import Variant, crossed
from swarmsmith.simulators import Run, open_spatial
from swarmsmith.simulators.argos.installation import find_installation
from swarmsmith.simulators.mixture import in_variants

ROUNDS = 9


def shares(simulator: str, runs_per_turn: int) -> dict[str, float]:
    plain, rng, space = swarmsmith.load_mission("aac"), Random(), swarmsmith.Space()
    narrow = {source: (level, level + 1e-6) for source, level in plain.noise_models["simulation"]}
    mission = plain.model_copy(update={"noise": {"narrow": narrow}})
    with ExitStack() as stack:
        fixed, ranged = (
            stack.enter_context(open_spatial(simulator, mission, noise, 1)) for noise in ("simulation", "narrow")
        )
        variants = crossed(Variant(mission, "simulation"), {"lights.0.intensity": [3.0, 3.001, 3.002]})
        cases = {"fixed": fixed, "ranges": ranged, "three variants": in_variants(fixed, variants)}
        seconds: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(1 + ROUNDS):
            runs = [Run(space.random_controller(rng), seed) for seed in range(runs_per_turn)]
            fixed.score(runs)  # the first to meet a controller would pay for compiling it
            for name, engine in cases.items():
                started = time.perf_counter()
                engine.score(runs)
                seconds[name].append(time.perf_counter() - started)
    return {name: float(np.median(np.divide(seconds["fixed"], own)[1:])) for name, own in seconds.items()}


if __name__ == "__main__":
    for simulator, runs_per_turn in [("builtin", 32), ("builtin", 192), *[("argos", 3)] * find_installation().usable]:
        found = ", ".join(f"{name} {share:.0%}" for name, share in shares(simulator, runs_per_turn).items())
        print(f"{simulator}, {runs_per_turn} runs at a time: {found}")
