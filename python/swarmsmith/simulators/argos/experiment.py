"""The ARGoS experiment file for a mission."""

import math
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import shapely

from swarmsmith.missions import TICK, Mission, Noise
from swarmsmith.missions.arena import Light
from swarmsmith.missions.schema import Point
from swarmsmith.missions.shapes import Rectangle, edges, turned
from swarmsmith.missions.wall_lights import LED_HEIGHT
from swarmsmith.simulators.scene import wall_lights

_RADIO = {"implementation": "medium", "medium": "radio", "data_size": 4}
# The light sensor fails in an arena without a light.
_NO_LIGHT = Light.model_construct(position=(0.0, 0.0, 1.0), intensity=0.0)


def experiment_xml(mission: Mission, noise: Noise, scene: str) -> str:
    """It names no library: the worker that loads it has our plugins linked in."""
    return xml_text(experiment_tree(mission, noise, scene))


def xml_text(root: Element) -> str:
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def experiment_tree(mission: Mission, noise: Noise, scene: str) -> Element:
    root = Element("argos-configuration", mission=mission.name)
    # ARGoS truncates the length to whole ticks, and would read seed 0 as "ask the clock".
    length = round((mission.ticks + 0.5) * TICK, 2)
    add_element(
        add_element(root, "framework"), "experiment", length=length, ticks_per_second=round(1 / TICK), random_seed=1
    )
    _add_controller(add_element(root, "controllers"), noise.lowest(), mission.swarm.radio_range)
    add_element(add_element(root, "loop_functions", label="swarmsmith_loop_functions"), "scene").text = scene
    _add_arena(root, mission)
    add_element(add_element(root, "physics_engines"), "dynamics2d", id="physics")
    media = add_element(root, "media")
    add_element(media, "led", id="leds", grid_size=(1, 1, 1))
    walls_can_block = bool(mission.solids) or not _is_convex(mission.arena.corners())
    add_element(
        media,
        "swarmsmith_radio",
        id="radio",
        grid_size=(1, 1, 1),
        walls_can_block=str(walls_can_block).lower(),
    )
    return root


def add_element(parent: Element, tag: str, **attributes: object) -> Element:
    texts = {key: ",".join(map(str, v)) if isinstance(v, tuple) else str(v) for key, v in attributes.items()}
    return SubElement(parent, tag, texts)


def _add_controller(parent: Element, noise: dict[str, float], radio_range: float) -> None:
    """Where a level is a range, the loop functions replace it with the run's own."""
    controller = add_element(parent, "swarmsmith_controller", id="controller")
    actuators, sensors = add_element(controller, "actuators"), add_element(controller, "sensors")
    add_element(actuators, "epuck_wheels", implementation="default", noise_std_dev=noise["wheels"])
    add_element(actuators, "epuck_range_and_bearing", **_RADIO, range=radio_range)
    add_element(actuators, "epuck_rgb_leds", implementation="default", medium="leds")
    add_element(sensors, "epuck_proximity", implementation="default", noise_level=noise["proximity"])
    add_element(sensors, "epuck_light", implementation="default", noise_level=noise["light"])
    add_element(sensors, "epuck_ground", implementation="rot_z_only", noise_level=noise["ground"])
    add_element(sensors, "epuck_range_and_bearing", **_RADIO, loss_probability=noise["packet_loss"])
    add_element(sensors, "epuck_omnidirectional_camera", implementation="rot_z_only", medium="leds")
    add_element(controller, "params")


def _add_arena(root: Element, mission: Mission) -> None:
    boxes, lights = list(_boxes(mission)), mission.lights or (_NO_LIGHT,)
    places = [
        *(corner for box, _ in boxes for corner in box.corners()),
        *(light.position for light in lights),
    ]
    side = 2 * math.ceil(max(abs(coordinate) for place in places for coordinate in place) + 0.5)
    arena = add_element(root, "arena", size=(side, side, side), center=(0, 0, 0))
    add_element(arena, "floor", id="floor", source="loop_functions", pixels_per_meter=max(1, 1200 // side))
    for i, light in enumerate(lights):
        # The camera would take a low yellow lamp for a robot.
        look = {"orientation": (0, 0, 0), "color": "orange", "medium": "leds"}
        add_element(arena, "light", id=f"light{i}", position=light.position, intensity=light.intensity, **look)
    for i, (box, height) in enumerate(boxes):
        wall = add_element(arena, "box", id=f"wall{i}", size=(*box.size, height), movable="false")
        add_element(wall, "body", position=(*box.center, 0), orientation=(box.angle, 0, 0))
        if i == 0 and mission.wall_lights:
            _add_wall_leds(wall, box, mission)
    # The loop functions place the robots. Their numbers are their radio ids.
    for i in range(1, mission.swarm.robots + 1):
        robot = add_element(arena, "e-puck", id=f"epuck{i}")
        add_element(robot, "body", position=(0, 0, 0), orientation=(0, 0, 0))
        add_element(robot, "controller", config="controller")


def _add_wall_leds(wall: Element, box: Rectangle, mission: Mission) -> None:
    """One wall carries them all, wherever they are. The loop functions light them."""
    leds = add_element(wall, "leds", medium="leds")
    for x, y in (led for light in wall_lights(mission) for led in light["leds"]):
        offset = turned((0, 0), (x - box.center[0], y - box.center[1]), -box.angle)
        add_element(leds, "led", offset=(*offset, LED_HEIGHT), anchor="origin", color="black")


def _boxes(mission: Mission) -> Iterator[tuple[Rectangle, float]]:
    """Each box with its height. An outline becomes a thin box behind each of its sides."""

    def behind(sides: Iterable[tuple[Point, Point]], thickness: float) -> list[Rectangle]:
        return [Rectangle.along(start, end, thickness, shift_right=thickness / 2) for start, end in sides]

    # At a sharp corner that juts into the floor, a thicker box would stick out of the other side.
    outline = mission.arena.corners()
    for box in behind(edges(outline), 0.01 if _is_convex(outline) else 0.001):
        yield box, mission.arena.height
    for solid in mission.solids:
        for box in [solid] if isinstance(solid, Rectangle) else behind(edges(solid.corners()[::-1]), 0.001):
            yield box, solid.height


def _is_convex(corners: tuple[Point, ...]) -> bool:
    polygon = shapely.Polygon(corners)
    return polygon.convex_hull.area - polygon.area < 1e-7
