"""Probabilistic finite-state machines: their text forms, their space, and ways to vary them."""

from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parsing import parse_machine
from swarmsmith.architectures.machine.parts import State, Transition
from swarmsmith.architectures.machine.space import Space

__all__ = ["Machine", "Space", "State", "Transition", "parse_machine"]
