"""The e-puck, with the percepts of AutoMoDe's reference model 1.1."""

from swarmsmith.robots.robot import Robot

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
)
