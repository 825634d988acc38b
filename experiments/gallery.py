"""Draw the maps of the built-in e-puck missions side by side, for docs/published-missions.md."""

import sys
from pathlib import Path

from matplotlib.figure import Figure

from swarmsmith import load_mission
from swarmsmith.missions.map import draw_map

ROWS = [
    ["aac", "shelter", "aggregation", "foraging", "lcn", "cfa"],
    ["spc", "xor-aggregation", "homing", "foraging-2021", "shelter-2021", "gate"],
    [
        *("gianduja-aggregation", "gianduja-decision", "gianduja-stop"),
        *("tuttifrutti-aggregation", "tuttifrutti-foraging", "tuttifrutti-stop"),
    ],
]


def main(out: Path) -> None:
    figure = Figure(figsize=(12, 6.8), layout="constrained")
    for name, axes in figure.subplot_mosaic(ROWS).items():
        draw_map(load_mission(name), axes, is_detailed=False)
        axes.set(title=name, xlim=(-1.35, 1.35), ylim=(-1.4, 1.6))
        axes.set_axis_off()
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
