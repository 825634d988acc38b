"""An AutoMoDe scenario file as a mission: a built-in one, with the file's arena, lights, swarm, time and noise."""

import re
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from swarmsmith.errors import InputError, Note
from swarmsmith.missions.argos_arena import arena_tables
from swarmsmith.missions.argos_xml import child, number, numbers, parse, refuse_others, require, unsupported
from swarmsmith.missions.swarm import MAX_ROBOTS

LABELS = {
    "chocolate_aac_loop_functions": "aac",
    "foraging_loop_functions": "foraging",
    "aggregation_loop_functions": "aggregation",
    "chocolate_sca_loop_functions": "shelter",
}
_DEVICES = {
    "actuators": {"epuck_wheels": "default", "epuck_range_and_bearing": "medium"},
    "sensors": {
        "epuck_proximity": "default",
        "epuck_light": "default",
        "epuck_ground": "rot_z_only",
        "epuck_range_and_bearing": "medium",
    },
}
_UNUSED_DEVICES = ("epuck_rgb_leds", "epuck_base_leds", "epuck_omnidirectional_camera")


def scenario_table(text: str, builtin_table: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """The keys of the equivalent mission file."""
    root = parse(text)
    loops, arena, experiment = child(root, "loop_functions"), child(root, "arena"), child(root, "framework/experiment")
    if (label := loops.get("label", "")) not in LABELS:
        raise unsupported(f'<loop_functions label="{label}">, which is none of {", ".join(LABELS)},')
    params = child(loops, "params")
    refuse_others(params, "dist_radius", "number_robots")
    require(experiment, "ticks_per_second", 10)
    _check_engines(root)
    for entity in arena:
        if entity.tag not in ("floor", "light", "box", "cylinder", "e-puck", "distribute"):
            raise unsupported(f"<{entity.tag}> in the arena")
    require(child(arena, "floor"), "source", "loop_functions")

    table = builtin_table(LABELS[label])
    declared = number(params, "number_robots", "1")
    names = _robot_names(arena)  # some versions of the loop functions add the robots themselves
    table["swarm"]["robots"] = len(names) or int(declared)
    table["regions"]["start"]["radius"] = radius = number(params, "dist_radius")
    if LABELS[label] == "aggregation" and declared:
        table["objective"][0]["weight"] = table["swarm"]["robots"] / declared  # it divides by number_robots
    if LABELS[label] == "foraging":
        table["regions"]["nest"] |= {"center": (0, -50.6), "size": (200, 100)}  # y < -0.6 in any arena
    lights = [light for light in arena.findall("light") if number(light, "intensity")]
    walls = arena_tables([*arena.findall("box"), *arena.findall("cylinder")], radius, bool(lights))
    table |= {
        "duration": int(number(experiment, "length") * 10) / 10,
        "arena": walls["arena"],
        "obstacles": walls["obstacles"] + table.get("obstacles", []),
        "lights": [{"position": numbers(e, "position", 3), "intensity": number(e, "intensity")} for e in lights],
        "noise": {"simulation": _noise(_controller(root))},
    }
    _note_differences(names, LABELS[label])
    return table


def _check_engines(root: Element) -> None:
    engines = child(root, "physics_engines")
    if [engine.tag for engine in engines] != ["dynamics2d"] or len(engines[0]):
        raise unsupported(
            f"<physics_engines> with {', '.join(f'<{e.tag}>' for e in engines.iter() if e is not engines)}"
        )
    require(engines[0], "iterations", 10, "10")
    require(engines[0], "elevation", 0, "0")
    for medium in root.findall("media/range_and_bearing"):
        require(medium, "check_occlusions", "true", "true")


def _robot_names(arena: Element) -> list[str]:
    names = [robot.get("id", "") for robot in arena.findall("e-puck")]
    for entity in arena.findall("distribute/entity"):
        if [kind.tag for kind in entity] != ["e-puck"]:
            raise unsupported(f"<distribute> of {', '.join(f'<{kind.tag}>' for kind in entity)}")
        first, count = int(number(entity, "base_num", "0")), int(number(entity, "quantity"))
        if len(names) + count > MAX_ROBOTS:
            raise InputError(f'<entity quantity="{count}"> makes more than the limit of {MAX_ROBOTS:,} robots')
        names += [f"{entity[0].get('id')}{first + i}" for i in range(count)]
    return names


def _controller(root: Element) -> Element:
    used = {element.get("config") for element in root.findall("arena//e-puck/controller")}
    defined = list(child(root, "controllers"))
    candidates = [element for element in defined if element.get("id") in used] or defined
    if len(candidates) != 1:
        raise unsupported(f"a swarm with {len(candidates)} <controllers>")
    return candidates[0]


def _noise(controller: Element) -> dict[str, float]:
    for group, devices in _DEVICES.items():
        for device in child(controller, group):
            if device.tag not in (*devices, *_UNUSED_DEVICES):
                raise unsupported(f"<{device.tag}> among the {group}")
        for tag, implementation in devices.items():
            require(child(child(controller, group), tag), "implementation", implementation)
    receiver = child(controller, "sensors/epuck_range_and_bearing")
    require(child(controller, "actuators/epuck_range_and_bearing"), "range", 0.7, "0.8")
    require(receiver, "noise_std_dev", 0, "0")
    require(receiver, "real_range_noise", "false", "false")
    if "max_packets" in receiver.attrib:
        raise unsupported(f"<{receiver.tag} max_packets>")
    return {
        "wheels": number(child(controller, "actuators/epuck_wheels"), "noise_std_dev", "0"),
        "packet_loss": number(receiver, "loss_probability", "0"),
        **{
            sensor: number(child(controller, f"sensors/epuck_{sensor}"), "noise_level", "0")
            for sensor in ("proximity", "light", "ground")
        },
    }


def radio_id(name: str) -> int:
    """The reference controller's is the number that starts at its robot's name's sixth character, in one byte."""
    return int(digits[0]) % 256 if (digits := re.match(r"\d+", name[5:11], re.ASCII)) else 0


def _note_differences(names: list[str], mission: str) -> None:
    ids = list(map(radio_id, names))
    if len(set(ids)) < len(ids):
        shared = names[ids.index(Counter(ids).most_common(1)[0][0])]
        warnings.warn(
            f"robot names such as '{shared}' share a radio id in the reference stack, which silences the radios "
            "between them. Here every robot is heard, so scores can differ; name them epuck1, epuck2 and so on there",
            Note,
            stacklevel=2,
        )
    if mission == "shelter":
        warnings.warn(
            "the reference stack builds the shelter after placing the robots, which leaves some stuck in its walls. "
            "Here the walls come first, so scores can differ",
            Note,
            stacklevel=2,
        )
