"""Missions: the arena, the swarm, the noise and the objective, as data."""

from swarmsmith.missions.builtin import BUILTIN_MISSIONS
from swarmsmith.missions.exploration import ExplorationMission
from swarmsmith.missions.loading import MissionLike, load_mission, mission_from
from swarmsmith.missions.mission import Mission, Scorer
from swarmsmith.missions.noise import Noise
from swarmsmith.missions.python_objective import load_objective
from swarmsmith.missions.scenario import Scenario
from swarmsmith.missions.trajectory import TICK, Event, Trajectory
from swarmsmith.missions.world_state import WorldState

__all__ = [
    "BUILTIN_MISSIONS",
    "TICK",
    "Event",
    "ExplorationMission",
    "Mission",
    "MissionLike",
    "Noise",
    "Scenario",
    "Scorer",
    "Trajectory",
    "WorldState",
    "load_mission",
    "load_objective",
    "mission_from",
]
