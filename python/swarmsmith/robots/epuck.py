"""The e-puck, with the percepts of AutoMoDe's reference model 1.1."""

import math
from functools import partial
from random import Random

from swarmsmith.robots.robot import Robot, always


def _among_neighbours(mean: float, share: float, rng: Random) -> dict[str, float]:
    """On gray floor. The number of packets that arrive is Poisson's, and the more there are, the more obstacles."""
    count, chance = 0, math.exp(-mean)
    while (share := share - chance) > 0:
        count += 1
        chance *= mean / count
    nearness = rng.random() * (rng.random() < mean / 4)
    percepts = {"neighbour_count": count, "on_gray": 1.0, f"proximity[{rng.randrange(8)}]": nearness}
    for name, length in (("obstacle", nearness), ("light", 1), ("neighbours", mean * rng.random() / 4)):
        angle = rng.uniform(0, math.tau)
        percepts |= {f"{name}.x": length * math.cos(angle), f"{name}.y": length * math.sin(angle)}
    return percepts


EPUCK = Robot(
    name="e-puck",
    tick=0.1,
    radius=0.035,
    default_library="chocolate",
    numbers=("neighbour_count", "on_black", "on_gray", "on_white"),
    vectors=("obstacle", "light", "neighbours"),
    rings={"proximity": 8},
    constants={"top_speed": 0.12, "wheel_base": 0.053},
    landmarks={"light": "light", "on_black": "black floor", "on_white": "white floor"},
    costly=("neighbours", "light"),
    noise_sources=("wheels", "proximity", "light", "ground", "packet_loss"),
    surroundings=(partial(_among_neighbours, 0.5), partial(_among_neighbours, 2)),
    events={
        "black floor": always(on_black=1, on_gray=0),
        "white floor": always(on_white=1, on_gray=0),
    },
)
