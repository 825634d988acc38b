"""A mission as the JSON that cpp/mission/scene.cpp reads, for either simulator.

Cases, events and wall lights are numbered in the order of their names, so that their order in a file changes no run.
"""

import json

from swarmsmith.missions import Mission, Noise
from swarmsmith.missions.changes import Change
from swarmsmith.missions.layout import Scene, layout_of, named_region, start_of
from swarmsmith.robots.epuck import COLOURS
from swarmsmith.simulators.scene_terms import term_fields

_SHADES = {"black": 0.0, "gray": 127 / 255, "white": 1.0, None: -1.0}


def scene_text(mission: Mission, noise: Noise, **more: object) -> str:
    """`more` adds to its fields, or replaces them."""
    scene = layout_of(mission) | {
        "radio_range": mission.swarm.radio_range,
        "has_round_camera": mission.swarm.camera == "round",
        "least_noise": noise.lowest(),
        "most_noise": noise.highest(),
        "patches": [
            {"region": named_region(mission, name), "shade": _SHADES[mission.regions[name].color]}
            for name in _painted(mission)
        ],
        "lights": [
            {"position": light.position[:2], "height": light.position[2], "intensity": light.intensity}
            for light in mission.lights
        ],
        "wall_lights": wall_lights(mission),
        "cases": _cases(mission),
        "events": [_event(mission, name) for name in sorted(mission.events)],
        "terms": [term_fields(mission, term) for term in mission.objective],
        "score_offset": mission.score.offset,
        **({} if mission.score.lowest is None else {"lowest_score": mission.score.lowest}),
    }
    return json.dumps(scene | more)


def wall_lights(mission: Mission) -> list[Scene]:
    lights = []
    for _, light in sorted(mission.wall_lights.items()):
        blocks = light.blocks(mission)
        leds = [led for block in blocks for led in block]
        lights.append({"leds": leds, "blocks": len(blocks), "colour": COLOURS.index(light.color)})
    return lights


def _painted(mission: Mission) -> list[str]:
    return [name for name in mission.regions if mission.colors_of(name)]


def _cases(mission: Mission) -> list[Scene]:
    total, starts = sum(sorted(case.share for case in mission.cases.values())), mission.starts
    cases = [
        start_of(mission, starts.get(f"cases.{name}", mission.swarm))
        | {"share": case.share / total, **_repainting(mission, case)}
        for name, case in sorted(mission.cases.items())
    ]
    return cases or [start_of(mission, mission.swarm)]


def _event(mission: Mission, name: str) -> Scene:
    event = mission.events[name]
    regions = [named_region(mission, each) for each in event.enters]
    return {"first_tick": event.ticks[0], "last_tick": event.ticks[1], "regions": regions} | _repainting(mission, event)


def _repainting(mission: Mission, change: Change) -> Scene:
    painted, lights, colors = _painted(mission), sorted(mission.wall_lights), change.colors.items()
    return {
        "patches": [{"index": painted.index(name), "shade": _SHADES[c]} for name, c in colors if name in painted],
        "wall_lights": [
            {"index": lights.index(name), "colour": COLOURS.index(c)} for name, c in colors if name in lights
        ],
    }
