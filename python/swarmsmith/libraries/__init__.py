"""Module libraries: behaviours and conditions over one robot's percepts, written as a file."""

from swarmsmith.libraries.library import Library
from swarmsmith.libraries.loading import LIBRARY_FILE, SHIPPED_LIBRARIES, LibraryLike, load_library
from swarmsmith.libraries.modules import Module
from swarmsmith.libraries.parameters import Parameter

__all__ = ["LIBRARY_FILE", "SHIPPED_LIBRARIES", "Library", "LibraryLike", "Module", "Parameter", "load_library"]
