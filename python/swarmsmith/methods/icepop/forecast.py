"""Guessing the next steps, so that idle lanes and cores can run them early. No result depends on the guesses."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from swarmsmith.machines import Machine
from swarmsmith.methods.icepop.window import SeedWindow
from swarmsmith.simulators import Run

_STEPS = 16
_LEARNING_RATE = 0.2


class Forecast:
    """Expects a move to fare as recent moves of its kind did."""

    def __init__(self, propose: Callable[[int, Machine], tuple[Machine, ...]], window: SeedWindow) -> None:
        self._propose, self._window = propose, window
        self._acceptance: dict[object, float] = defaultdict(lambda: 0.5)

    def learn(self, incumbent: Machine, challenger: Machine, accepted: bool) -> None:
        kind = _kind(incumbent, challenger)
        self._acceptance[kind] += _LEARNING_RATE * (accepted - self._acceptance[kind])

    def runs_after(self, step: int, challenger: Machine, incumbent: Machine, best: Machine) -> Iterator[Run]:
        for later in range(step + 1, step + _STEPS):
            # Until it is known which machine is the best, the old best's runs serve either way.
            if self._acceptance[_kind(incumbent, challenger)] > 0.5:
                incumbent = challenger
            challenger, *others = self._propose(later, incumbent)
            if others:  # nobody can guess which of them wins the screening
                yield from self._window.screening_runs_at(later, (challenger, *others))
                return
            yield from self._window.runs_at(later, (challenger, incumbent, best))


def _kind(old: Machine, new: Machine) -> object:
    def behaviours(machine: Machine) -> list[str]:
        return sorted(state.behaviour for state in machine.states)

    def wiring(machine: Machine) -> list[tuple[int, int, str]]:
        return [(source, transition.target, transition.condition) for source, _, transition in machine.edges()]

    grown = len(new.states) - len(old.states), len(wiring(new)) - len(wiring(old))
    return grown[0], 0 if grown[0] else grown[1], behaviours(old) == behaviours(new), wiring(old) == wiring(new)
