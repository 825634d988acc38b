"""A folder that `make` builds on the robot's Raspberry Pi."""

import math

import shapely
from shapely.ops import nearest_points

from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError
from swarmsmith.exports.contents import CONTROLLER_SOURCES, Contents, from_template, sources
from swarmsmith.missions import Mission
from swarmsmith.robots.epuck import CAMERA

_CLEARANCE = 0.2  # m from the walls, whose shadow would spoil the light's calibration


def pi_puck_files(controller: Controller, mission: Mission) -> Contents:
    refuse_colours(controller)
    contents = sources(*CONTROLLER_SOURCES, "controllers/pi_puck/*")
    contents["Makefile"] = contents.pop("controllers/pi_puck/Makefile")
    contents["controller.json"] = f"{controller.bundle()}\n"
    contents["mission.txt"] = f"format 1\nduration {mission.duration:g}\n{_light_reference(mission)}"
    return contents | {"README.md": from_template("pi-puck.md")}


def refuse_colours(controller: Controller) -> None:
    modules = controller.modules()
    if looking := dict.fromkeys(module.name for module in modules if module.reads.intersection(CAMERA)):
        raise InputError(
            f"a Pi-puck has no omnidirectional camera, which this controller needs for {', '.join(looking)}"
        )
    if showing := dict.fromkeys(module.name for module in modules if module.sets("led")):
        raise InputError(
            f"the Pi-puck's program shows no colours, for no Pi-puck could see them; {', '.join(showing)} sets the LED"
        )


def _light_reference(mission: Mission) -> str:
    """Where to calibrate the light sensors, and what the model's read there when they face the brightest lamp."""
    lamp = max(mission.lights, key=lambda light: light.intensity, default=None)
    if lamp is None:
        return ""
    floor = mission.floor()
    clear = floor if (inner := shapely.buffer(floor, -_CLEARANCE)).is_empty else inner
    for target in (shapely.centroid(floor), shapely.Point(lamp.position[:2])):
        x, y = (round(value, 2) + 0.0 for value in nearest_points(clear, target)[0].coords[0])
        level = math.exp(-2 * math.dist((x, y, 0), lamp.position) / lamp.intensity)
        if level > 0.25:
            break
    place = f"at ({x:g}, {y:g}) m, where only the lamp at ({lamp.position[0]:g}, {lamp.position[1]:g}) can shine on it"
    return f"light_level {max(level, 1e-3):.4f}\nlight_place {place}\n"
