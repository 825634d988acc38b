"""The baselines: Chocolate (iterated F-race), Vanilla (one F-race) and random search.

They follow the published descriptions: Birattari and others (2002) for F-race, and López-Ibáñez and others (2016)
for the iterated race. Where those leave a detail open, they do as irace 3.5 does.
"""

from swarmsmith.methods.racing.chocolate import Chocolate
from swarmsmith.methods.racing.one_shot import RandomSearch, Vanilla

__all__ = ["Chocolate", "RandomSearch", "Vanilla"]
