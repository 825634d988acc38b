"""Simulators answer one question: what do these controllers score on these seeds?"""

from swarmsmith.simulators.base import MAX_SEED, Run, Simulator
from swarmsmith.simulators.choice import open_simulator, open_spatial, simulator_class
from swarmsmith.simulators.external import Command
from swarmsmith.simulators.observer import Observer

__all__ = ["MAX_SEED", "Command", "Observer", "Run", "Simulator", "open_simulator", "open_spatial", "simulator_class"]
