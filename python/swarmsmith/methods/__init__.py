"""Design methods. They ask what controllers score on seeds, and know nothing of who answers."""

from swarmsmith.methods.icepop import IcePop
from swarmsmith.methods.protocol import Best, Method, Problem, Request, Search
from swarmsmith.methods.registry import METHODS, make_method

__all__ = ["METHODS", "Best", "IcePop", "Method", "Problem", "Request", "Search", "make_method"]
