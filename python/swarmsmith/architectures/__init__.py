"""Architectures: the ways in which a controller chooses among a library's modules. State machines are the first."""

from swarmsmith.architectures.controller import Controller
from swarmsmith.architectures.reading import Controllers, read_controller, read_controllers
from swarmsmith.architectures.space import SearchSpace

__all__ = ["Controller", "Controllers", "SearchSpace", "read_controller", "read_controllers", "read_machines"]

read_machines = read_controllers  # its name in the API
