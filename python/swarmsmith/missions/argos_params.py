"""What the parameters of a scenario's loop functions do to the mission that stands for them."""

import math
from typing import Any
from xml.etree.ElementTree import Element

import shapely

from swarmsmith.missions.argos_labels import STARTING_ANYWHERE, TUTORIAL
from swarmsmith.missions.argos_xml import flag, number, require, unsupported
from swarmsmith.missions.builtin import BUILTIN_MISSIONS
from swarmsmith.missions.shapes import regular_polygon
from swarmsmith.missions.trajectory import TICK

Table = dict[str, Any]  # a mission file's keys

_ABOUT_OUTPUT = ("output", "output_file", "output_in_file", "output_folder")
_OF_THE_ARENA = ("build_arena", "number_edges", "number_boxes_per_edge", "lenght_boxes")  # sic
_OWN = {"gate": ("gate_width", "gate_length"), "gianduja-decision": ("patch",)}
_BLOCK_THICKNESS, _BLOCK_HEIGHT = 0.01, 0.1
_GIANDUJA_BEST = 24_000  # from which its loop functions subtract the robots that are astray, whatever the swarm


def unknown_params(params: Element, mission: str) -> list[str]:
    """A mission file knows only those that are not about the floor or the score."""
    known = ["number_robots", *_ABOUT_OUTPUT, *_OF_THE_ARENA]
    if mission in BUILTIN_MISSIONS:
        known += ["dist_radius", *_OWN.get(mission, ()), *["maximization"] * mission.startswith("tuttifrutti-")]
    return [f'{key}="{value}"' for key, value in params.attrib.items() if key not in known]


def built_arena(params: Element) -> Table | None:
    """The polygon of blocks that some loop functions build."""
    if not flag(params, "build_arena"):
        return None
    sides = int(number(params, "number_edges", "3"))
    length = number(params, "number_boxes_per_edge", "1") * number(params, "lenght_boxes", "0.25")
    apothem = length / (2 * math.tan(math.pi / max(sides, 3))) - _BLOCK_THICKNESS / 2
    return {"sides": sides, "apothem": round(apothem, 6), "height": _BLOCK_HEIGHT}


def apply_params(table: Table, params: Element, label: str) -> float:
    """Changes a built-in mission's table, which has the file's swarm and duration.

    Returns the radius within which the loop functions start robots, or 0 if they have a place of their own.
    """
    mission, robots, regions = table["name"], table["swarm"]["robots"], table.get("regions", {})
    if label == TUTORIAL:
        table["regions"] = regions = {"start": regions["start"], "black": regions["east"] | {"center": (0, 0)}}
        table["objective"][0] |= {"kind": "presence", "regions": ["black"]}
    if mission in ("aggregation", "homing") and (declared := number(params, "number_robots", "1")):
        table["objective"][0]["weight"] = robots / declared  # they divide by number_robots
    if mission.startswith("foraging"):
        regions["nest"] |= {"center": (0, -50.6), "size": (200, 100)}  # y < -0.6 in any arena
    for key in _OWN["gate"] if mission == "gate" else ():
        require(params, key, 0.5, "0.5")
    if mission.startswith("gianduja-"):
        _apply_to_gianduja(table, params)
    elif mission.startswith("tuttifrutti-"):
        _apply_to_tuttifrutti(table, params)
    else:
        return _apply_radius(table, number(params, "dist_radius"), label)
    return 0


def _apply_radius(table: Table, radius: float, label: str) -> float:
    swarm, regions = table["swarm"], table["regions"]
    if label == STARTING_ANYWHERE:
        swarm |= {"start": "start", "ring": None}
    if swarm.get("ring"):
        swarm["ring"]["radius"][1] = radius
    elif table["name"] == "homing":
        part = shapely.Polygon(regular_polygon((0, 0), radius, 96)).intersection(shapely.box(-200, 0.6, 200, 200))
        if part.is_empty:
            raise unsupported(f'dist_radius="{radius:g}", which leaves no start where y is 0.6 or more,')
        regions["start"] = {"shape": "polygon", "points": shapely.get_coordinates(part).round(6).tolist()}
    else:
        regions["start"] = regions.get("start", {"shape": "disc"}) | {"radius": radius}
    return radius


def _apply_to_gianduja(table: Table, params: Element) -> None:
    if table["name"] != "gianduja-stop":
        table["score"] = {"offset": _GIANDUJA_BEST - table["swarm"]["robots"] * round(table["duration"] / TICK)}
    if case := {0: "black", 1: "white"}.get(int(number(params, "patch", "3"))):
        table["cases"] = {case: table["cases"][case]} if "cases" in table else {}
        table["objective"] = [term for term in table["objective"] if term.get("case", case) == case]


def _apply_to_tuttifrutti(table: Table, params: Element) -> None:
    if built_arena(params) != table["arena"]:
        arena = " ".join(f'{key}="{params.get(key, "")}"' for key in _OF_THE_ARENA)
        raise unsupported(f"<params {arena}>, which is not the arena that {table['name']} is laid out for,")
    table.pop("obstacles", None)  # the file has its own
    if flag(params, "maximization"):
        table["goal"] = "maximise"
        for term in table["objective"]:
            term["weight"] = -1
