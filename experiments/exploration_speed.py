"""What a microscopic run costs against a spatial one, and what each method's search costs in CPU time.

Run it on an idle machine: python experiments/exploration_speed.py
"""

import time
from pathlib import Path

import swarmsmith

MANUAL = Path(__file__).with_name("manual.fsm")


def seconds(work, *arguments, clock=time.process_time, **options):
    started = clock()
    work(*arguments, **options)
    return clock() - started


def main():
    swarmsmith.evaluate("exploration", MANUAL, runs=1)  # for the imports
    per_run = {
        name: seconds(swarmsmith.evaluate, "exploration", MANUAL, runs=runs, simulator=name, jobs=1) / runs
        for name, runs in (("microscopic", 64_000), ("builtin", 3200))
    }
    print(*(f"{name}: {1e6 * each:.0f} µs a run." for name, each in per_run.items()), end=" ")
    print(f"Ratio: {per_run['builtin'] / per_run['microscopic']:.0f}")
    synthesis = seconds(swarmsmith.design, "exploration", "two-level", jobs=1)
    wall = seconds(swarmsmith.design, "exploration", "two-level", seed=2, clock=time.perf_counter)
    print(f"two-level: {synthesis:.1f} CPU seconds on one core, and {wall:.1f} s on all")
    for method in ("mdpso-ocba", "sorbet", "icepop"):
        per_run = seconds(swarmsmith.design, "exploration", method, budget=4000, jobs=1) / 4000
        print(f"{method}: {synthesis / per_run:,.0f} spatial runs take as long")


if __name__ == "__main__":
    main()
