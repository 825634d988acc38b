"""Design many controllers with each method, and compare their scores on seeds that no search saw.

Every design has a folder under --out, so the same command resumes, and cells can be added later.
"""

import argparse
import itertools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from scipy.stats import mannwhitneyu

import swarmsmith

FIRST_DESIGN_SEED = 1001  # Sorbet was developed on seeds below 1000
ASSESSMENT_RUNS = 128
NOISES = ("simulation", "pseudo-reality")


def assess(mission: str, controller: swarmsmith.Machine) -> dict[str, float]:
    settings = {"runs": ASSESSMENT_RUNS, "simulator": "builtin", "jobs": 1}
    return {noise: swarmsmith.evaluate(mission, controller, noise=noise, **settings).score.mean() for noise in NOISES}


def one_design(out: Path, mission: str, cell: str, seed: int) -> dict[str, object]:
    method, budget = cell.split(":")
    folder = out / f"{Path(mission).stem}-{method}-{budget}-{seed}"
    result = swarmsmith.design(mission, method, budget=int(budget), seed=seed, simulator="builtin", jobs=1, out=folder)
    row = {"mission": Path(mission).stem, "cell": cell, "seed": seed, "folder": folder}
    return row | assess(mission, result.controller)


def summary(table: pd.DataFrame, cells: list[str]) -> pd.DataFrame:
    """Medians over designs, and the rank-sum test of each cell against the first."""
    rows = []
    for (mission, cell), designs in table.groupby(["mission", "cell"], sort=False):
        first = table[(table.mission == mission) & (table.cell == cells[0])]
        row = {"mission": mission, "cell": cell, "designs": len(designs), **designs[list(NOISES)].median()}
        quartiles = designs.simulation.quantile([0.25, 0.75]).round(3).tolist()
        rows.append(row | {"quartiles": quartiles, "p": mannwhitneyu(designs.simulation, first.simulation).pvalue})
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missions", nargs="+", default=["aac", "foraging"])
    parser.add_argument("--cells", nargs="+", default=["icepop:50000", "sorbet:10000", "sorbet:50000"])
    parser.add_argument("--designs", type=int, default=20)
    parser.add_argument("--processes", type=int)
    parser.add_argument("--out", type=Path, default=Path("designs/comparison"))
    options = parser.parse_args()
    seeds = range(FIRST_DESIGN_SEED, FIRST_DESIGN_SEED + options.designs)
    jobs = list(itertools.product([options.out], options.missions, options.cells, seeds))
    with ProcessPoolExecutor(options.processes) as pool:
        table = pd.DataFrame(pool.map(one_design, *zip(*jobs, strict=True)))
    table.to_csv(options.out / "designs.csv", index=False)
    print(summary(table, options.cells).to_string(index=False))


if __name__ == "__main__":
    main()
