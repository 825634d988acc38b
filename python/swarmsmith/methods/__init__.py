"""Design methods. They ask what controllers score on seeds, and know nothing of who answers."""

from swarmsmith.methods.icepop import IcePop
from swarmsmith.methods.manual import Manual
from swarmsmith.methods.mdpso import MdpsoOcba, TwoLevel
from swarmsmith.methods.protocol import Best, Method, Problem, Request, Search
from swarmsmith.methods.racing import Chocolate, RandomSearch, Vanilla
from swarmsmith.methods.registry import METHODS, make_method
from swarmsmith.methods.sorbet import Sorbet

__all__ = [
    "METHODS",
    "Best",
    "Chocolate",
    "IcePop",
    "Manual",
    "MdpsoOcba",
    "Method",
    "Problem",
    "RandomSearch",
    "Request",
    "Search",
    "Sorbet",
    "TwoLevel",
    "Vanilla",
    "make_method",
]
