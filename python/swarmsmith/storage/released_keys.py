"""The optional keys that release 0.1.0 wrote into every identity, even at their defaults. Never add to these.

Any other optional key counts only where it is set to something else than its default. So a new key changes no stored
folder's name and no study's seeds.
"""

_MISSION = "format goal swarm walls obstacles regions lights noise objective"
_MICROSCOPIC = "mean_speed infrared_width camera_width avoid_time wander_time view_time timer"

_BY_CLASS = {
    "Mission": _MISSION,
    "ExplorationMission": f"{_MISSION} robot points_of_interest khepera cost microscopic",
    "Scenario": "goal",
    "Swarm": "robots start",
    "Team": "robots start",
    "Arena": "sides apothem outline height",
    "Wall": "height thickness",
    "DiscRegion": "center color",
    "RectangleRegion": "center angle color",
    "PolygonRegion": "color",
    "DiscObstacle": "center height",
    "RectangleObstacle": "center angle height",
    "PolygonObstacle": "height",
    "Noise": "wheels proximity light ground packet_loss",
    "Headcount": "weight when share",
    "Foraging": "weight",
    "Coverage": "weight cell regions",
    "Khepera": "top_speed failure_rate radio_range repair_range view_angle least_share obstacle_range",
    "Cost": "switching_share reports",
    "Microscopic": f"{_MICROSCOPIC} obstacle_rate poi_rate distress_rate rescue_time",
    "IcePop": "initial neighbourhood temperature acceptance sample_size temperature_length cooling restart "
    "restart_every",
    "Metropolis": "statistic",
    "Wilcoxon": "statistic alpha",
    "Vanilla": "candidates",
    "RandomSearch": "sample_size",
    "MdpsoOcba": "particles",
    "TwoLevel": "spatial_budget structure_particles particles",
    "Manual": "manual",
}

# How an identity says that IcePop moves by the space's own operators.
OWN_OPERATORS = (
    *("add_state", "remove_state", "add_transition", "remove_transition", "change_initial_state", "move_source"),
    *("move_target", "change_behaviour", "change_condition", "redraw_behaviour_parameter"),
    "redraw_condition_parameter",
)


def is_released(owner: type, key: str) -> bool:
    return any(key in _BY_CLASS.get(each.__name__, "").split() for each in owner.__mro__)
