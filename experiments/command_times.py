"""Every command and its Python twin, on a small and a large input: python experiments/command_times.py"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

import swarmsmith

BUILTIN = {"simulator": "builtin"}


def write_inputs():
    rng = Random()
    space = swarmsmith.Space()
    for name, count in (("one", 1), ("many", 2000)):
        Path(f"{name}.fsm").write_text("".join(f"{space.random_machine(rng)}\n" for _ in range(count)))
    large = max((swarmsmith.Space(24, 8).random_machine(rng) for _ in range(20)), key=lambda each: len(each.states))
    Path("large.fsm").write_text(f"{large}\n")
    crowd = 'duration = 120\nswarm.robots = 200\narena = {sides = 12, apothem = 3.9}\nobjective.kind = "coverage"\n'
    Path("crowd.toml").write_text(crowd)
    for name, mission in (("tracks", "aac"), ("crowd", "crowd.toml")):
        swarmsmith.replay(mission, "one.fsm", out=f"{name}.csv", **BUILTIN)
    for name, rows in (("few", 200), ("million", 1_000_000)):
        draws = np.random.default_rng()
        columns = {"method": draws.choice(list("abcde"), rows), "design": draws.integers(20, size=rows)}
        pd.DataFrame({**columns, "score": draws.normal(size=rows)}).to_csv(f"{name}.csv", index=False)


CASES = [
    ("doctor", [], {}),
    ("bounds", [], {}),
    ("mission", ["aac"], {"out": "map.png"}),
    ("evaluate", ["aac", "one.fsm"], {"runs": 10, **BUILTIN}),
    ("evaluate", ["aac", "many.fsm"], {"runs": 2, **BUILTIN}),
    ("design", ["shelter"], {"budget": 500, "out": "small", **BUILTIN}),
    ("design", ["shelter"], {"budget": 5000, "out": "larger", **BUILTIN}),
    ("stress", ["aac", "one.fsm"], {"figure": "stress.png"}),
    ("stress", ["crowd.toml", "one.fsm"], {"runs": 8}),
    ("simplify", ["aac", "one.fsm"], BUILTIN),
    ("simplify", ["aac", "large.fsm"], {"runs": 50, **BUILTIN}),
    ("calibrate", [], {"runs": 50}),
    ("calibrate", [], {"runs": 500}),
    ("show", ["one.fsm"], {"out": "one.svg"}),
    ("show", ["large.fsm"], {"out": "large.svg"}),
    ("replay", ["aac", "one.fsm"], {"out": "run.html", **BUILTIN}),
    ("replay", ["crowd.toml", "one.fsm"], {"out": "crowd.html", **BUILTIN}),
    ("replay", ["aac", "one.fsm"], {"out": "run.gif", **BUILTIN}),
    ("replay", ["crowd.toml", "one.fsm"], {"out": "crowd.gif", **BUILTIN}),
    ("score", ["aac", "tracks.csv"], {}),
    ("score", ["crowd.toml", "crowd.csv"], {}),
    ("plot", ["few.csv"], {"out": "few.pdf"}),
    ("plot", ["million.csv"], {"out": "million.pdf"}),
    ("compare", ["few.csv"], {}),
    ("compare", ["million.csv"], {}),
    ("export", ["one.fsm"], {"target": "pi-puck", "out": "robot"}),
]


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def main():
    write_inputs()
    for name, arguments, options in CASES:
        words = [name, *arguments, *(str(word) for key, value in options.items() for word in (f"--{key}", value))]
        command = seconds(subprocess.run, [sys.executable, "-m", "swarmsmith", *words], check=True, capture_output=True)
        own = options | {key: f"api-{options[key]}" for key in ("out", "figure") if key in options}
        print(f"{command:6.2f} s {seconds(getattr(swarmsmith, name), *arguments, **own):6.2f} s  {' '.join(words)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print(" command function")
        main()
