"""Simulators answer one question: what do these controllers score on these seeds?"""

from swarmsmith.simulators.base import MAX_SEED, Run, Simulator
from swarmsmith.simulators.choice import open_simulator, simulator_name

__all__ = ["MAX_SEED", "Run", "Simulator", "open_simulator", "simulator_name"]
