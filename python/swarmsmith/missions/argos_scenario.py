"""An AutoMoDe scenario file as a mission: a built-in one, with the file's arena, lights, swarm, time and noise."""

import re
from collections import Counter
from collections.abc import Callable
from xml.etree.ElementTree import Element

import shapely

from swarmsmith.errors import InputError
from swarmsmith.missions.argos_arena import arena_tables
from swarmsmith.missions.argos_labels import STARTING_ANYWHERE, other_variant, published
from swarmsmith.missions.argos_params import Table, apply_params, built_arena, unknown_params
from swarmsmith.missions.argos_xml import child, number, numbers, parse, require, unsupported
from swarmsmith.missions.builtin import BUILTIN_MISSIONS
from swarmsmith.missions.swarm import MAX_ROBOTS
from swarmsmith.storage.toml_files import listed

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


def scenario_table(text: str, named: str | None, table_of: Callable[[str], Table]) -> tuple[Table, list[str]]:
    """The keys of the equivalent mission file, and notes for the user.

    `named` is the mission that the user says its loop functions are. `table_of` gives a mission's keys.
    """
    root = parse(text)
    loops, arena, experiment = child(root, "loop_functions"), child(root, "arena"), child(root, "framework/experiment")
    label = "" if named else loops.get("label", "")
    mission = named or published(loops).mission
    notes = [] if named else [f"{label} is taken to be the mission {mission}, {published(loops).variant}"]
    params = next(loops.iter("params"), Element("params"))
    for param in unknown_params(params, mission):
        if not named:
            raise unsupported(f"<params {param}>")
        notes.append(f"<params {param}> is left to the mission that you named")
    require(experiment, "ticks_per_second", 10)
    _check_engines(root)
    _check_entities(arena)

    table, controller = table_of(mission), _controller(root)
    names = _robot_names(arena)  # some versions of the loop functions add the robots themselves
    noise = _noise(controller)
    table["duration"] = int(number(experiment, "length") * 10) / 10
    table["swarm"] = table.get("swarm", {}) | {
        "robots": len(names) or int(number(params, "number_robots", "1")),
        "radio_range": number(child(controller, "actuators/epuck_range_and_bearing"), "range", "0.8"),
    }
    start_radius = apply_params(table, params, label) if mission in BUILTIN_MISSIONS else 0
    lights = [light for light in arena.findall("light") if number(light, "intensity")]
    solids = [*arena.findall("box"), *arena.findall("cylinder")]
    walls = arena_tables(solids, built_arena(params), start_radius, bool(lights))
    table |= {
        "arena": walls["arena"],
        "obstacles": walls["obstacles"] + list(listed(table.get("obstacles", []))),
        "lights": [{"position": numbers(e, "position", 3), "intensity": number(e, "intensity")} for e in lights],
        "noise": table.get("noise", {}) | {"simulation": noise},
    }
    if not named:
        _check_size(table, label)
    return table, notes + _camera_notes(controller, table) + _differences(names, mission, label)


def _check_entities(arena: Element) -> None:
    for entity in arena:
        if entity.tag not in ("floor", "light", "box", "cylinder", "e-puck", "distribute"):
            raise unsupported(f"<{entity.tag}> in the arena")
    require(child(arena, "floor"), "source", "loop_functions")


def _check_size(table: Table, label: str) -> None:
    """Forks for smaller arenas keep the label, and shrink the floor."""
    floor = shapely.Polygon(table["arena"].get("outline"))
    for name, region in table.get("regions", {}).items() if not floor.is_empty else ():
        if region.get("color") and region["shape"] == "disc" and not floor.contains(shapely.Point(region["center"])):
            raise other_variant(label, f"for a smaller arena, where the disc '{name}' would lie outside the walls")


def _camera_notes(controller: Element, table: Table) -> list[str]:
    camera = controller.find("sensors/epuck_omnidirectional_camera")
    if camera is None or not number(camera, "noise_std_dev", "0"):
        return []
    if "wall_lights" in table:
        require(camera, "noise_std_dev", 0)
    return ["the camera has no noise here, so a controller that looks for colours can score differently"]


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


def _differences(names: list[str], mission: str, label: str) -> list[str]:
    notes, ids = [], list(map(radio_id, names))
    if len(set(ids)) < len(ids):
        shared = names[ids.index(Counter(ids).most_common(1)[0][0])]
        notes.append(
            f"robot names such as '{shared}' share a radio id in the reference stack, which silences the radios "
            "between them. Here every robot is heard, so scores can differ; name them epuck1, epuck2 and so on there"
        )
    if mission in ("shelter", "gate") or label == STARTING_ANYWHERE:
        notes.append(
            "the reference stack builds the inner walls after placing the robots, which leaves some stuck in them. "
            "Here the walls come first, so scores can differ"
        )
    return notes
