"""The e-puck, with the percepts of AutoMoDe's reference models: 1.1, the messages of 2.0 and the colours of 3.0."""

import math
from functools import partial
from random import Random

from swarmsmith.robots.robot import Indexed, Robot, always

COLOURS = ("dark", "red", "green", "blue", "yellow", "magenta", "cyan")  # by their numbers
CAMERA = ("blob_count", "blobs")
_MESSAGES = ("message_count", "messengers", "highest_message")
_RING, _LIT, _BITS = range(8), range(1, len(COLOURS)), range(8)


def _packets(mean: float, share: float) -> int:
    """The number that arrive is Poisson's."""
    count, chance = 0, math.exp(-mean)
    while (share := share - chance) > 0:
        count += 1
        chance *= mean / count
    return count


def _among_messengers(share: float, rng: Random) -> dict[str, float]:
    count = _packets(5, share)
    percepts = {f"message_count[{bit}]": count for bit in _BITS} | {"highest_message": rng.randrange(256)}
    return percepts | {f"messengers[{bit}].x": count / 20 for bit in _BITS}


def _among_neighbours(mean: float, share: float, rng: Random) -> dict[str, float]:
    """On gray floor. The more packets arrive, the more obstacles there are."""
    count = _packets(mean, share)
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
    numbers=("neighbour_count", "on_black", "on_gray", "on_white", "led", "highest_message"),
    vectors=("obstacle", "light", "neighbours", "light_sum", "neighbours_apart"),
    indexed={
        "proximity": Indexed(_RING),
        "brightness": Indexed(_RING),
        "blob_count": Indexed(_LIT),
        "blobs": Indexed(_LIT, is_vector=True),
        "message_count": Indexed(_BITS),
        "messengers": Indexed(_BITS, is_vector=True),
    },
    constants={"top_speed": 0.12, "wheel_base": 0.053} | {name: number for number, name in enumerate(COLOURS)},
    outputs=("led", "message"),
    landmarks={
        "light": "light",
        "light_sum": "light",
        "brightness": "light",
        "on_black": "black floor",
        "on_white": "white floor",
    },
    costly=(*CAMERA, "messengers", "neighbours_apart", "message_count", "neighbours", "light", "light_sum"),
    noise_sources=("wheels", "proximity", "light", "ground", "packet_loss"),
    surroundings=(partial(_among_neighbours, 0.5), partial(_among_neighbours, 2)),
    events={
        "black floor": always(on_black=1, on_gray=0),
        "white floor": always(on_white=1, on_gray=0),
    },
    signals={
        "message": (_MESSAGES, _among_messengers),
        **{COLOURS[k]: (CAMERA, always(**{f"blob_count[{k}]": 2, f"blobs[{k}].x": 0.1})) for k in _LIT},
    },
)
