"""Guessing the next steps, so that idle lanes and cores can run them early. No result depends on the guesses."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from swarmsmith.architectures import Controller
from swarmsmith.methods.icepop.window import SeedWindow
from swarmsmith.simulators import Run

_STEPS = 16
_LEARNING_RATE = 0.2


class Forecast:
    """Expects a move to fare as recent moves of its kind did."""

    def __init__(
        self,
        propose: Callable[[int, Controller], tuple[Controller, ...]],
        window: SeedWindow,
        kind: Callable[[Controller, Controller], object],
    ) -> None:
        self._propose, self._window, self._kind = propose, window, kind
        self._acceptance: dict[object, float] = defaultdict(lambda: 0.5)

    def learn(self, incumbent: Controller, challenger: Controller, accepted: bool) -> None:
        kind = self._kind(incumbent, challenger)
        self._acceptance[kind] += _LEARNING_RATE * (accepted - self._acceptance[kind])

    def runs_after(self, step: int, challenger: Controller, incumbent: Controller, best: Controller) -> Iterator[Run]:
        for later in range(step + 1, step + _STEPS):
            # Until it is known which controller is the best, the old best's runs serve either way.
            if self._acceptance[self._kind(incumbent, challenger)] > 0.5:
                incumbent = challenger
            challenger, *others = self._propose(later, incumbent)
            if others:  # nobody can guess which of them wins the screening
                yield from self._window.screening_runs_at(later, (challenger, *others))
                return
            yield from self._window.runs_at(later, (challenger, incumbent, best))
