"""Choosing a step's challenger among several. Most moves are plainly bad or change nothing, and two runs show it."""

from collections.abc import Generator, Sequence
from statistics import fmean

from swarmsmith.architectures import Controller
from swarmsmith.methods.icepop.window import SeedWindow
from swarmsmith.methods.protocol import Request


def most_promising(
    challengers: Sequence[Controller], incumbent: Controller, best: Controller, window: SeedWindow, step: int
) -> Generator[Request, Sequence[float], Controller]:
    """One that scores exactly as the incumbent does is the last choice, for it probably behaves the same."""
    if len(challengers) == 1:
        return challengers[0]
    scores = yield from window.screen(
        step, (incumbent, *challengers), guess=lambda: window.runs_at(step, (incumbent, best, *challengers))
    )
    return max(challengers, key=lambda controller: (scores[controller] != scores[incumbent], fmean(scores[controller])))
