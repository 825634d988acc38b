"""The walls of an ARGoS file, which are loose boxes, as an outline with obstacles."""

from typing import Any
from xml.etree.ElementTree import Element

import shapely

from swarmsmith.errors import InputError
from swarmsmith.missions.argos_xml import child, number, numbers, require, unsupported
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.mistakes import is_astray
from swarmsmith.missions.shapes import Disc, Rectangle


def arena_tables(
    bodies: list[Element], built: dict[str, Any] | None, start_radius: float, has_lights: bool
) -> dict[str, Any]:
    """The `arena` and `obstacles` of a mission file. `built` is the arena that the loop functions add, if they do."""
    solids = [_solid(body) for body in bodies]
    if built:
        return {"arena": built, "obstacles": [table for _, table in solids]}
    # Growing and shrinking them closes the cracks between boxes that only just meet.
    joined = shapely.union_all([shape.buffer(0.002, join_style="mitre") for shape, _ in solids])
    parts = shapely.get_parts(joined.buffer(-0.002, join_style="mitre"))
    rooms = [(shapely.Polygon(ring), shapely.Polygon(part.exterior)) for part in parts for ring in part.interiors]
    if not rooms:
        raise InputError("the boxes in <arena> enclose no floor; close the gaps between its walls")
    room, building = max(rooms, key=lambda pair: pair[0].area)
    walls = building.difference(shapely.union_all([each for each, _ in rooms]))
    elsewhere = (
        shapely.Point(0, 0).buffer(start_radius).difference(room).difference(walls.buffer(Mission.robot_type.radius))
    )
    if elsewhere.area > 1e-6:
        raise unsupported(f'dist_radius="{start_radius:g}", which starts robots beyond the walls,')

    outline = shapely.boundary(room.simplify(1e-5))
    around = [table["height"] for shape, table in solids if shape.distance(outline) < 1e-4]
    solids = [(shape, table) for shape, table in solids if not is_astray(shape, room, has_lights)]
    obstacles = [t for shape, t in solids if shape.distance(outline) >= 1e-4 or t["height"] > min(around)]
    corners = [(round(x, 6), round(y, 6)) for x, y in shapely.get_coordinates(outline).tolist()]
    return {"arena": {"outline": corners, "height": min(around)}, "obstacles": obstacles}


def _solid(element: Element) -> tuple[shapely.Polygon, dict[str, Any]]:
    require(element, "movable", "false")
    body = child(element, "body")
    x, y, z = numbers(body, "position", 3)
    angle, *tilt = numbers(body, "orientation", 3, "0,0,0")
    if z or any(tilt):
        raise unsupported(f'<{element.tag} id="{element.get("id")}">, which is lifted or tilted,')
    shape: Disc | Rectangle
    if element.tag == "box":
        width, depth, height = numbers(element, "size", 3)
        shape = Rectangle.model_construct(center=(x, y), size=(abs(width), abs(depth)), angle=angle)
    else:
        shape = Disc.model_construct(center=(x, y), radius=abs(number(element, "radius")))
        height = number(element, "height")
    return shapely.Polygon(shape.corners()), {**shape.model_dump(), "height": height}
