"""Sorbet: a structurally diverse population, whose challengers get only as many runs as they deserve."""

from swarmsmith.methods.sorbet.evolution import Sorbet

__all__ = ["Sorbet"]
