"""IcePop's settings and its loop."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar, cast

from swarmsmith.architectures import Controller, Controllers, read_controller
from swarmsmith.architectures.reading import file_of
from swarmsmith.errors import InputError, choose, real_number, whole_number
from swarmsmith.methods.icepop.acceptance import ACCEPTANCES, Acceptance
from swarmsmith.methods.icepop.forecast import Forecast
from swarmsmith.methods.icepop.moves import STARTS, Neighbourhood, OneOperator, Start
from swarmsmith.methods.icepop.scale import AUTOMATIC, PAPER_TEMPERATURE, ObservedUnit
from swarmsmith.methods.icepop.schedule import (
    RESTARTS,
    Cooling,
    Geometric,
    Restart,
    Thermostat,
    restart_never,
)
from swarmsmith.methods.icepop.screening import most_promising
from swarmsmith.methods.icepop.window import SeedWindow
from swarmsmith.methods.protocol import Best, Problem, Search

_Component = TypeVar("_Component")
_CHALLENGERS = 16
_RUNS_PER_COOLING = 5000  # at the default factor, the temperature falls by 10,000 over this many


@dataclass(frozen=True)
class IcePop:
    """Simulated annealing. With temperature=125 it is the paper's. A component is a name, a number, or your own."""

    initial: Controllers | Start = "stop"  # or "random", or a controller
    neighbourhood: Neighbourhood = field(default_factory=OneOperator)
    temperature: float | str = AUTOMATIC  # in units of the score, or derived from the scores
    acceptance: str | Acceptance = "mean"
    sample_size: int = 10
    temperature_length: int | None = None  # 1, but without restarts so long that one cooling spans the budget
    cooling: float | Cooling = 0.9782
    restart: str | Restart = "fixed"
    restart_every: int = 5000  # runs
    # Screened in each step. By default 16, but with a number for the temperature 1, as in the paper.
    challengers: int | None = field(default=None, metadata={"implied": 1})
    origin: Path | None = field(default=None, init=False, compare=False, repr=False)  # the file of `initial`

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        if isinstance(self.temperature, str) and self.temperature.lower() == AUTOMATIC:
            settle("temperature", AUTOMATIC)
        else:
            settle("temperature", real_number(f"--temperature, unless it is {AUTOMATIC},", self.temperature, 0))
        usual = _CHALLENGERS if self.temperature == AUTOMATIC else 1
        settle(
            "challengers",
            whole_number("--challengers", usual if self.challengers is None else self.challengers, 1, 1000),
        )
        settle("sample_size", whole_number("--sample-size", self.sample_size, 1, 10_000))
        settle("restart_every", whole_number("--restart-every", self.restart_every, 1, 10**9))
        if not callable(self.neighbourhood):
            raise InputError(f"neighbourhood must be a Python function, not {self.neighbourhood!r}")
        if self.temperature_length is not None:
            whole_number("--temperature-length", self.temperature_length, 1, 10**9)
        if not callable(self.cooling):
            settle("cooling", real_number("--cooling", self.cooling, 0, 1))
        for name, known in (("acceptance", ACCEPTANCES), ("restart", RESTARTS)):
            if not callable(value := getattr(self, name)) and not hasattr(value, "accepts"):
                settle(name, choose(name, value, known))
        if isinstance(self.initial, str) and self.initial.lower() in STARTS:
            settle("initial", self.initial.lower())
        elif not callable(self.initial):
            settle("origin", file_of(self.initial))
            settle("initial", read_controller(self.initial))

    def search(self, problem: Problem) -> Search:
        acceptance, restart = _component(self.acceptance, ACCEPTANCES), _component(self.restart, RESTARTS)
        thermostat = self._thermostat(problem, restart)
        window = SeedWindow(problem, self.sample_size)
        unit = ObservedUnit() if self.temperature == AUTOMATIC else None
        incumbent = best = self._start(problem)

        @lru_cache(64)
        def propose(step: int, controller: Controller) -> tuple[Controller, ...]:
            # The first step has a single challenger, so that a small budget still gives a result.
            rng, count = problem.random("move", step), cast(int, self.challengers) if step else 1
            return tuple(self.neighbourhood(controller, problem.space, rng) for _ in range(count))

        forecast = Forecast(propose, window, problem.space.kind_of_move)
        for step in itertools.count():
            challenger = yield from most_promising(propose(step, incumbent), incumbent, best, window, step)
            guess = partial(forecast.runs_after, step, challenger, incumbent, best)
            scores = yield from window.score(step, (challenger, incumbent, best), guess)

            before, temperature = acceptance.centre(scores[incumbent]), thermostat.temperature
            if unit:
                temperature *= unit.observe(acceptance.centre(scores[challenger]), before)
            accepted = acceptance.accepts(
                scores[challenger], scores[incumbent], temperature, problem.random("acceptance", step)
            )
            forecast.learn(incumbent, challenger, accepted)
            if accepted:
                incumbent = challenger
            if acceptance.replaces(scores[incumbent], scores[best]):
                best = incumbent

            thermostat.finish_step(window.runs, gain=acceptance.centre(scores[incumbent]) - before)
            if (reheated := restart(thermostat, self.restart_every)) is not None:
                thermostat.restart(reheated)
                incumbent = best
            yield Best(best, acceptance.centre(scores[best]), {"temperature": temperature, "accepted": int(accepted)})

    def _start(self, problem: Problem) -> Controller:
        if isinstance(self.initial, Controller):
            return cast(Controller, problem.space.adopt(self.initial))
        return _component(cast("str | Start", self.initial), STARTS)(problem.space, problem.random("start"))

    def _thermostat(self, problem: Problem, restart: Restart) -> Thermostat:
        spanning = max(1, round(problem.budget / _RUNS_PER_COOLING))
        length = self.temperature_length or (spanning if restart is restart_never else 1)
        cooling = self.cooling if callable(self.cooling) else Geometric(self.cooling)
        first = PAPER_TEMPERATURE if isinstance(self.temperature, str) else self.temperature
        return Thermostat(first, cooling, length, problem.budget)


def _component(setting: str | _Component, known: Mapping[str, _Component]) -> _Component:
    return known[setting] if isinstance(setting, str) else setting
