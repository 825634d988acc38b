"""Configuration files for e-pucks with the Overo board and the AutoMoDe binary."""

import math
import shlex
from xml.etree.ElementTree import Element

from swarmsmith.architectures import Controller
from swarmsmith.errors import InputError
from swarmsmith.exports.contents import Contents, from_template
from swarmsmith.exports.fleet_file import Fleet, FleetRobot
from swarmsmith.libraries import load_library
from swarmsmith.libraries.library import STRING_LIBRARY
from swarmsmith.missions import TICK, Mission
from swarmsmith.simulators.argos.experiment import add_element, xml_text


def controller_id(robot: FleetRobot) -> str:
    return f"epuck{robot.id}"


def configuration_file(robot: FleetRobot) -> str:
    return f"{controller_id(robot)}.xml"


def overo_files(controller: Controller, mission: Mission, fleet: Fleet) -> Contents:
    string = _string_for_automode(controller)
    contents: Contents = {configuration_file(robot): _configuration(string, mission, robot) for robot in fleet.robots}
    first = fleet.robots[0]
    login, file = fleet.login(first), configuration_file(first)
    start = shlex.join([fleet.program, "-i", controller_id(first), "-c", file])
    commands = f"{shlex.join(['scp', file, f'{login}:'])}\n{shlex.join(['ssh', '-t', login, start])}"
    return contents | {"README.md": from_template("overo.md", commands=commands)}


def _string_for_automode(controller: Controller) -> str:
    """The robots' program is AutoMoDe's own, which has Chocolate's modules and no others."""
    own, theirs = controller.library, load_library(STRING_LIBRARY)
    known = {module.name: module.definition for module in (*theirs.behaviours.values(), *theirs.conditions.values())}
    lacking = [module.name for module in controller.modules() if known.get(module.name) != module.definition]
    lacking += ["transitions in order"] * (own.is_shuffled != theirs.is_shuffled)
    if lacking:
        raise InputError(
            f"--target overo runs AutoMoDe's own program, which lacks {', '.join(dict.fromkeys(lacking))} "
            f"of the library {own.name}. --target pi-puck runs any module that does not use colours"
        )
    return controller.in_library(theirs).automode_string()


def _configuration(string: str, mission: Mission, robot: FleetRobot) -> str:
    root = Element("argos-configuration")
    # The robot reads whole seconds, and takes seed 0 as "ask the clock".
    timing = {"length": math.ceil(mission.duration), "ticks_per_second": round(1 / TICK), "random_seed": 0}
    add_element(add_element(root, "framework"), "experiment", **timing)
    node = add_element(add_element(root, "controllers"), "automode_controller", id=controller_id(robot))
    actuators, sensors = add_element(node, "actuators"), add_element(node, "sensors")
    add_element(actuators, "epuck_wheels")
    add_element(actuators, "epuck_range_and_bearing", data_size=4)
    for sensor in ("epuck_proximity", "epuck_light", "epuck_ground"):
        add_element(sensors, sensor, calibrated="true")
    add_element(sensors, "epuck_range_and_bearing", data_size=4, calibrated="true")
    add_element(node, "params", **{"fsm-config": string})
    return xml_text(root)
