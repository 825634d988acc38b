"""Sorbet: a diverse population, whose challengers are chosen by a model of the scores so far."""

from swarmsmith.methods.sorbet.stages import Sorbet

__all__ = ["Sorbet"]
