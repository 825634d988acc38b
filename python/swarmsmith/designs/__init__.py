"""Running a design method against a simulator, resumably, and what comes of it."""

from swarmsmith.designs.designing import design
from swarmsmith.designs.result import Design, load_design

__all__ = ["Design", "design", "load_design"]
