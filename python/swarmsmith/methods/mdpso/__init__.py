"""Mixed-discrete particle swarms with optimal computing budget allocation, and two-level synthesis."""

from swarmsmith.methods.mdpso.synthesis import MdpsoOcba, TwoLevel

__all__ = ["MdpsoOcba", "TwoLevel"]
