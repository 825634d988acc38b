"""Missions that are well formed, but can only be mistakes. Most come from lengths in centimetres."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import shapely
from shapely.geometry.base import BaseGeometry

from swarmsmith.errors import InputError
from swarmsmith.missions.layout import starting_area
from swarmsmith.missions.objectives import Coverage, Crossings, Foraging, Headcount, Spread, Term, Time
from swarmsmith.missions.shapes import zone_of

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission

_METRES = "lengths are in metres"
_LIGHT_REACH = 2.5  # times the intensity, as in cpp/simulator/world.hpp
_GIVE = 0.01  # m by which a robot may press into a wall
_NO_AREA = 1e-8  # m²


def mistakes(mission: "Mission") -> Iterator[str]:
    """Each names its key."""
    arena = shapely.Polygon(mission.arena.corners())
    width = 2 * shapely.minimum_bounding_radius(arena)
    yield from _of_solids(mission, arena, width)
    yield from _of_lights(mission, arena, width)
    yield from _of_regions(mission, arena, width)
    yield from _of_changes(mission)
    yield from _of_objective(mission, width)


def _of_solids(mission: "Mission", arena: shapely.Polygon, width: float) -> Iterator[str]:
    keys = [f"{kind}[{index}]" for kind in ("walls", "obstacles") for index in range(len(getattr(mission, kind)))]
    for key, solid in zip(keys, mission.solids, strict=True):
        shape = shapely.Polygon(solid.corners())
        if is_astray(shape, arena, bool(mission.lights)):
            yield f"{key}: it lies outside the arena; {_METRES}"
        if shape.contains(arena):
            yield f"{key}: it covers the whole arena; {_METRES}"
        if (overhang := shapely.distance(shapely.points(solid.corners()), arena).max()) > 3 * width:
            yield f"{key}: it reaches {overhang:.3g} m outside the arena; {_METRES}"
    for index, wall in enumerate(mission.walls):
        if wall.thickness >= max(1, width / 3):
            yield f"walls[{index}].thickness: {wall.thickness:g} m is a block, not a wall; {_METRES}"


def is_astray(solid: shapely.Polygon, arena: shapely.Polygon, has_lights: bool) -> bool:
    """Whether no robot can notice it. One near the arena may still cast a shadow."""
    return bool(solid.distance(arena) > (2 * shapely.minimum_bounding_radius(arena) if has_lights else _GIVE))


def _of_lights(mission: "Mission", arena: shapely.Polygon, width: float) -> Iterator[str]:
    for index, light in enumerate(mission.lights):
        x, y, z = light.position
        distance, reach = math.hypot(arena.distance(shapely.Point(x, y)), z), _LIGHT_REACH * light.intensity
        # A dim light close by may be a study's way of turning it off.
        if distance > max(reach, width):
            yield f"lights[{index}]: it is {distance:.3g} m from the floor, and reaches {reach:.3g} m; {_METRES}"


def _of_regions(mission: "Mission", arena: shapely.Polygon, width: float) -> Iterator[str]:
    counted = {name for term in mission.objective for _, name in term.named_regions()}
    shapes = {name: mission.extent(name) for name in mission.regions}
    starts = [each.start for each in mission.starts.values()]
    painted = [name for name, region in mission.regions.items() if region.color and name not in mission.drawn_regions]
    for name, shape in shapes.items():
        if shape.intersection(arena).area < _NO_AREA:
            yield f"regions.{name}: region '{name}' lies outside the arena; {_METRES}"
        if shape.contains(arena) and math.sqrt(shape.area) > 3 * width:
            # Around the arena's middle, it may be a way of saying "anywhere" or of painting the whole floor.
            is_central = shape.centroid.distance(shapely.MultiPoint([arena.centroid, (0, 0)])) < 0.05 * width
            is_ground = name in starts or (name not in counted and painted[:1] == [name])
            if not (is_central and is_ground):
                yield f"regions.{name}: it is far larger than the whole arena; {_METRES}"
    for position, name in enumerate(painted):
        later = [other for other in painted[position + 1 :] if shapes[other].contains(arena)]
        if later and mission.regions[later[-1]].color != mission.regions[name].color:
            yield f"regions.{later[-1]}: it paints the whole floor, and so hides '{name}'; put it first, or shrink it"


def _of_changes(mission: "Mission") -> Iterator[str]:
    for name, event in mission.events.items():
        if event.ticks[0] > mission.ticks:
            yield f"events.{name}.time: it is after the run's end at {mission.duration:g} s; times are in seconds"
        if event.enters and _part(mission, mission.standing_room(_GIVE), *event.enters).area < _NO_AREA:
            yield f"events.{name}.enters: no robot can get there, for a wall or obstacle covers it"
    for name in mission.drawn_regions:
        if mission.floor(str(zone_of(mission.regions[name]))).area < _NO_AREA:
            yield f"regions.{name}.center_in: that region has no free floor"
    for name in mission.wall_lights:
        if mission.colors_of(name) == ["dark"]:
            yield f"wall_lights.{name}: it is never lit; give it a color, or name it in an event's or a case's colors"


def _of_objective(mission: "Mission", width: float) -> Iterator[str]:
    standing = mission.standing_room(_GIVE) if mission.objective else shapely.Polygon()
    for index, term in enumerate(mission.objective):
        for key, name in term.named_regions():
            if _part(mission, standing, name).area < _NO_AREA:
                yield f"objective[{index}].{key}: no robot can enter region '{name}', for a wall or obstacle covers it"
        if term.after and not _has_ticks(mission, term.after, term.before):
            yield f"objective[{index}]: no tick is after '{term.after}' and before {term.before or 'the end'}"
        if isinstance(term, Spread) and term.inside and set(term.inside) <= set(term.outside):
            yield f"objective[{index}]: no robot is both inside and outside '{term.inside[0]}'"
        if isinstance(term, Crossings) and not standing.intersects(shapely.LineString([term.start, term.end])):
            yield f"objective[{index}]: no robot can reach its line; {_METRES}"
        for key in ("radius", "link") if isinstance(term, Spread) else ():
            if (getattr(term, key, None) or 0) > width:
                yield f"objective[{index}].{key}: it is more than the arena is wide; {_METRES}"
        if isinstance(term, Foraging):
            fixed = [name for name in term.sources if name not in mission.drawn_regions]
            beyond_sources = standing.difference(mission.extent(*fixed))
            for name in [name for name in term.nests if _part(mission, beyond_sources, name).area < _NO_AREA]:
                yield f"objective[{index}].nests: nothing can be brought to '{name}', which is a source or lies in one"


def _has_ticks(mission: "Mission", after: str, before: str | None) -> bool:
    last = mission.events[before].ticks[1] if before else 0
    return after != before and mission.events[after].ticks[0] < min(last or mission.ticks, mission.ticks)


def require_scores_to_differ(mission: "Mission") -> None:
    """Such a mission can be scored, but a search would spend its budget on ties."""
    if mission.scorer or not mission.objective:
        return
    start = shapely.union_all([starting_area(mission, each) for each in mission.starts.values()])
    rooms = [
        room for room in shapely.get_parts(mission.standing_room(_GIVE)) if room.intersection(start).area > _NO_AREA
    ]
    reasons = [_why_constant(mission, term, rooms) for term in mission.objective]
    if all(reasons):
        raise InputError(f"{mission.name}: every controller would get the same score, for {reasons[0]}")


def _why_constant(mission: "Mission", term: Term, rooms: list[BaseGeometry]) -> str:
    """`rooms` are the separate parts of the floor in which robots start."""

    def is_entered(room: BaseGeometry, names: tuple[str, ...]) -> bool:
        return _part(mission, room, *names).area > _NO_AREA

    names = ", ".join(f"'{name}'" for _, name in term.named_regions())
    if term.weight == 0:
        return "the objective's weight is 0"
    if isinstance(term, Time) and not (term.after or term.before) and mission.events[term.event].time:
        return f"the robots have no say in when '{term.event}' happens"
    if not isinstance(term, Foraging | Headcount | Coverage):
        return ""
    if isinstance(term, Foraging):
        can_score = any(is_entered(room, term.sources) and is_entered(room, term.nests) for room in rooms)
        return "" if can_score else f"walls keep the robots from one of the regions {names}"
    if not any(is_entered(room, term.regions) for room in rooms):
        return f"walls keep the robots from the region {names}"
    everywhere = [term.regions] if term.kind == "presence" else [(name,) for name in term.regions]
    is_fixed = not (term.after or term.before or set(term.regions) & set(mission.drawn_regions))
    for regions in everywhere if isinstance(term, Headcount) and is_fixed else []:
        if all(room.difference(mission.floor(*regions)).area < _NO_AREA for room in rooms):
            return f"the robots cannot leave the region {names}; {_METRES}"
    return ""


def _part(mission: "Mission", area: BaseGeometry, *regions: str) -> BaseGeometry:
    return area.intersection(mission.extent(*regions)) if regions else area
