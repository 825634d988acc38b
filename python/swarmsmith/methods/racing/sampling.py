"""Chocolate's conditional parameter space, and the distributions that narrow around its elites."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from swarmsmith.machines import Machine, Space, State, Transition
from swarmsmith.machines.library import Module
from swarmsmith.methods.racing.race import Entrant


@dataclass(eq=False)
class Candidate(Entrant):
    """A machine with the distributions that its children are drawn from.

    For a parameter that it lacks, such as those of a state that it has lost, it hands on its parent's distribution.
    """

    values: dict[Hashable, Any] = field(default_factory=dict)  # of its own parameters
    centres: dict[Hashable, float] = field(default_factory=dict)  # of each numeric parameter's distribution
    odds: dict[Hashable, list[float]] = field(default_factory=dict)  # of each categorical parameter's values
    deviation: float = 0.5  # of a numeric parameter, as a share of its range

    def narrow(self, space: Space, trust: float, shrink: float) -> None:
        """Move `trust` of the probability to its own categories, but never so far that others die out."""
        ceiling = 0.2 ** (1 / count_parameters(space))
        for key in self.odds.keys() & self.values.keys():
            own, odds = self.values[key], self.odds[key]
            self.odds[key] = _normalised(
                [min(p * (1 - trust) + trust * (i == own), ceiling) for i, p in enumerate(odds)]
            )
        self.deviation *= shrink

    def widen(self, shrink: float) -> None:
        """The soft restart, for a parent whose children are too alike."""
        self.odds = {key: _normalised([0.9 * p + 0.1 * max(odds) for p in odds]) for key, odds in self.odds.items()}
        self.deviation = min(self.deviation / shrink**2, 0.5 * shrink)


def count_parameters(space: Space) -> int:
    def numbers(names: Sequence[str], modules: dict[str, Module]) -> int:
        return len({parameter for name in names for parameter in modules[name].parameters})

    per_transition = 2 + numbers(space.conditions, space.library.conditions)
    transitions = 1 + space.max_transitions * per_transition if space.max_states > 1 else 0
    return 1 + space.max_states * (1 + numbers(space.behaviours, space.library.behaviours) + transitions)


def sample(space: Space, rng: Random, parent: Candidate | None = None) -> Candidate:
    """Near the parent in the parameters that it or an ancestor had, and uniform in the rest."""
    values: dict[Hashable, Any] = {}
    centres, odds = (dict(parent.centres), dict(parent.odds)) if parent else ({}, {})

    def number(key: Hashable, low: float, high: float, integer: bool = True, decimals: int = 0) -> Any:
        # An integer is a real that is rounded, with half a unit more at each end so that all are alike.
        start, end = (low - 0.5, high + 0.5) if integer else (low, high)
        if parent is None or key not in centres or centres[key] > high:  # a target may be a state that is gone
            drawn = rng.uniform(start, end)
        else:
            centre, deviation = centres[key], parent.deviation * (high - low)
            while not start <= (drawn := rng.gauss(centre, deviation)) <= end:
                pass
        values[key] = int(min(max(round(drawn), low), high)) if integer else round(drawn, decimals)
        centres[key] = values[key]
        return values[key]

    def module(key: Hashable, names: Sequence[str], modules: dict[str, Module]) -> tuple[str, tuple[float, ...]]:
        odds.setdefault(key, [1 / len(names)] * len(names))
        (values[key],) = rng.choices(range(len(names)), odds[key])
        name = names[values[key]]
        return name, tuple(number((key, p), *p.searched, p.integer, p.decimals) for p in modules[name].parameters)

    def transition(s: int, t: int) -> Transition:
        other = number(("target", s, t), 0, count - 2)
        return Transition(
            other + (other >= s),
            *module(("condition", s, t), space.conditions, space.library.conditions),
            space.library,
        )

    def state(s: int) -> State:
        behaviour = module(("behaviour", s), space.behaviours, space.library.behaviours)
        exits = number(("transitions", s), 1, space.max_transitions) if count > 1 else 0
        return State(*behaviour, tuple(transition(s, t) for t in range(exits)), space.library)

    count = number("states", 1, space.max_states)
    machine = Machine(tuple(state(s) for s in range(count)))
    return Candidate(machine, values=values, centres=centres, odds=odds, deviation=parent.deviation if parent else 0.5)


def _normalised(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
