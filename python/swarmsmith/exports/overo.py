"""Configuration files for e-pucks with the Overo board and the AutoMoDe binary."""

import math
import shlex
from xml.etree.ElementTree import Element

from swarmsmith.exports.contents import Contents, from_template
from swarmsmith.exports.fleet_file import Fleet, FleetRobot
from swarmsmith.machines import Machine
from swarmsmith.missions import TICK, Mission
from swarmsmith.simulators.argos.experiment import add_element, xml_text


def controller_id(robot: FleetRobot) -> str:
    return f"epuck{robot.id}"


def configuration_file(robot: FleetRobot) -> str:
    return f"{controller_id(robot)}.xml"


def overo_files(machine: Machine, mission: Mission, fleet: Fleet) -> Contents:
    contents: Contents = {configuration_file(robot): _configuration(machine, mission, robot) for robot in fleet.robots}
    first = fleet.robots[0]
    login, file = fleet.login(first), configuration_file(first)
    start = shlex.join([fleet.program, "-i", controller_id(first), "-c", file])
    commands = f"{shlex.join(['scp', file, f'{login}:'])}\n{shlex.join(['ssh', '-t', login, start])}"
    return contents | {"README.md": from_template("overo.md", commands=commands)}


def _configuration(machine: Machine, mission: Mission, robot: FleetRobot) -> str:
    root = Element("argos-configuration")
    # The robot reads whole seconds, and takes seed 0 as "ask the clock".
    timing = {"length": math.ceil(mission.duration), "ticks_per_second": round(1 / TICK), "random_seed": 0}
    add_element(add_element(root, "framework"), "experiment", **timing)
    controller = add_element(add_element(root, "controllers"), "automode_controller", id=controller_id(robot))
    actuators, sensors = add_element(controller, "actuators"), add_element(controller, "sensors")
    add_element(actuators, "epuck_wheels")
    add_element(actuators, "epuck_range_and_bearing", data_size=4)
    for sensor in ("epuck_proximity", "epuck_light", "epuck_ground"):
        add_element(sensors, sensor, calibrated="true")
    add_element(sensors, "epuck_range_and_bearing", data_size=4, calibrated="true")
    add_element(controller, "params", **{"fsm-config": machine})
    return xml_text(root)
