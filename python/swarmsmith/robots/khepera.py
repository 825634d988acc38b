"""The Khepera IV of the exploration mission. Its top speed is a percept, because a mission sets it."""

from swarmsmith.robots.robot import Robot

KHEPERA = Robot(
    name="khepera",
    tick=0.032,
    radius=0.07,
    default_library="khepera",
    numbers=(
        *("range_left", "range_ahead", "range_right", "clearance", "near_obstacle", "poi"),
        *("distress", "distress_bearing", "distress_cosine", "rescue_done", "top_speed"),
    ),
    constants={"wheel_base": 0.1054},
    outputs=("report", "repair"),
    microscopic_behaviours=("avoid", "stop", "rescue", "straight", "wander", "spin", "report"),
    microscopic_conditions=(
        *("nothing", "obstacle", "no-obstacle", "distress", "rescue-done"),
        *("poi", "no-poi", "always", "timer", "never"),
    ),
)
