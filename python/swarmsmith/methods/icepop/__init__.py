"""AutoMoDe-IcePop (Kuckling, Ubeda Arriaza and Birattari): simulated annealing from exchangeable parts."""

from swarmsmith.methods.icepop.annealing import IcePop

__all__ = ["IcePop"]
