"""The names by which a mission's tables refer to each other."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from swarmsmith.errors import plain_name, suggestion
from swarmsmith.missions.changes import FLOOR_COLORS
from swarmsmith.missions.objectives import Coverage, Spread
from swarmsmith.missions.shapes import zone_of
from swarmsmith.missions.world_state import CASE

if TYPE_CHECKING:
    from swarmsmith.missions.mission import Mission


def wrong_references(mission: "Mission") -> Iterator[str]:
    """Each names its key. Only the first is sure to make sense."""
    for key, kind, name, known in _uses(mission):
        if name is not None and name not in known:
            yield f"{key}: unknown {kind} '{name}'; {suggestion(name, known)}"
    for name in mission.wall_lights.keys() & mission.regions.keys():
        yield f"wall_lights.{name}: a region has this name too"
    for kind, seen in (("events", {CASE}), ("cases", set())):
        for name in getattr(mission, kind):
            if plain_name(name) in seen:
                yield f"{kind}.{name}: this name is taken, perhaps in another spelling"
            seen.add(plain_name(name))
    yield from _wrong_colors(mission)
    for key, name in _that_must_be_fixed(mission):
        if name is not None and zone_of(mission.regions[name]):
            yield f"{key}: it needs a region that stays in place, but the centre of '{name}' is drawn"


def _uses(mission: "Mission") -> Iterator[tuple[str, str, str | None, Collection[str]]]:
    """The key, what it names, the name, and the names that there are."""
    regions = mission.regions
    for index, term in enumerate(mission.objective):
        yield from ((f"objective[{index}].{key}", "region", name, regions) for key, name in term.named_regions())
        yield f"objective[{index}].case", "case", term.case, mission.cases
        for key in ("after", "before", "event"):
            yield f"objective[{index}].{key}", "event", getattr(term, key, None), mission.events
    yield from ((f"{key}.start", "region", each.start, regions) for key, each in mission.starts.items())
    yield "swarm.start", "region", mission.swarm.start, regions
    yield from ((f"regions.{name}.center_in", "region", zone_of(each), regions) for name, each in regions.items())
    for own, event in mission.events.items():
        yield from ((f"events.{own}.enters", "region", name, regions) for name in event.enters)
    for key, change in mission.changes.items():
        known = [*regions, *mission.wall_lights]
        yield from ((f"{key}.colors", "region or wall light", name, known) for name in change.colors)


def _wrong_colors(mission: "Mission") -> Iterator[str]:
    for key, change in mission.changes.items():
        for name, color in change.colors.items():
            if name in mission.regions and color not in FLOOR_COLORS:
                yield f"{key}.colors.{name}: a floor is black, gray or white, not {color}"
            if name in mission.wall_lights and color in FLOOR_COLORS:
                yield f"{key}.colors.{name}: a wall light is dark, red, green, blue, yellow, magenta or cyan"


def _that_must_be_fixed(mission: "Mission") -> Iterator[tuple[str, str | None]]:
    yield from ((f"regions.{name}.center_in", zone_of(region)) for name, region in mission.regions.items())
    for index, term in enumerate(mission.objective):
        if isinstance(term, Coverage | Spread):
            yield from ((f"objective[{index}].regions", name) for name in term.regions)
