"""Probabilistic finite-state machines: their modules, their string form, and ways to vary them."""

from swarmsmith.machines.library import EPUCK, KHEPERA, Library
from swarmsmith.machines.machine import Machine, State, Transition
from swarmsmith.machines.parsing import parse_machine
from swarmsmith.machines.reading import Controllers, read_machine, read_machines
from swarmsmith.machines.space import Space

__all__ = [
    "EPUCK",
    "KHEPERA",
    "Controllers",
    "Library",
    "Machine",
    "Space",
    "State",
    "Transition",
    "parse_machine",
    "read_machine",
    "read_machines",
]
