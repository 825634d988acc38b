"""How a mission's world turned out in one run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from swarmsmith.missions.shapes import Region

CASE = "case"  # its key among what is drawn
DRAWN = "drawn_"  # before such a key, in a table's heading


@dataclass(frozen=True)
class WorldState:
    # What chance decided: `case`, each drawn event's time under its name, and `REGION.x` and `REGION.y`.
    drawn: Mapping[str, float | str] = field(default_factory=dict)
    events: Mapping[str, float | None] = field(default_factory=dict)  # when each happened, in seconds
    regions: Mapping[str, Region] = field(default_factory=dict)  # all of them, where they lay
    blocks: Mapping[str, int] = field(default_factory=dict)  # which of each wall light's was lit

    @property
    def case(self) -> str | None:
        return str(self.drawn[CASE]) if CASE in self.drawn else None
