"""Robots: a body, a tick, and the names by which modules perceive and act. controllers/robots has their C++ side."""

from swarmsmith.errors import choose
from swarmsmith.robots.epuck import EPUCK
from swarmsmith.robots.khepera import KHEPERA
from swarmsmith.robots.robot import Robot

__all__ = ["EPUCK", "KHEPERA", "ROBOTS", "Robot", "robot_named"]

ROBOTS = {robot.name: robot for robot in (EPUCK, KHEPERA)}


def robot_named(name: str) -> Robot:
    return ROBOTS[choose("robot", "e-puck" if str(name).lower() == "epuck" else name, ROBOTS)]
