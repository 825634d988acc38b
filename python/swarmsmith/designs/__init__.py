"""Running a design method against a simulator, resumably, and what comes of it."""

from swarmsmith.designs.designing import design
from swarmsmith.designs.observer import Observer
from swarmsmith.designs.result import Design, load_design

__all__ = ["Design", "Observer", "design", "load_design"]
