"""The keys that `stress` sweeps, and their values."""

from dataclasses import dataclass
from numbers import Real
from statistics import fmean
from typing import Any

from swarmsmith.errors import InputError
from swarmsmith.missions import Mission
from swarmsmith.missions.objectives import Crossings, Foraging, Headcount, Motion
from swarmsmith.missions.settings import setting_of
from swarmsmith.missions.variants import MISSION, NOISE, Variant, Vary, one_at_a_time

SWARM_SIZE = "swarm.robots"
# From none to several times what robots are thought to have.
_NOISE_LEVELS = {
    "wheels": (0, 0.1, 0.2, 0.3, 0.5),
    "proximity": (0, 0.1, 0.2, 0.3, 0.5),
    "light": (0, 0.2, 0.5, 0.9),
    "ground": (0, 0.1, 0.15, 0.2),
    "packet_loss": (0, 0.5, 0.7, 0.95, 1),
}
_SWARM_FACTORS = (0.25, 0.5, 1.5, 2)
_WORDS = {SWARM_SIZE: "swarm size", "noise.wheels": "wheel noise", "noise.packet_loss": "packet loss"}


@dataclass(frozen=True)
class Sweep:
    key: str
    usual: Any  # the value that the mission has
    variants: list[Variant]

    @property
    def is_numeric(self) -> bool:
        return all(_is_number(value) for value in (self.usual, *map(self.value, self.variants)))

    @property
    def is_whole(self) -> bool:
        return isinstance(self.usual, int)

    def value(self, variant: Variant) -> Any:
        return variant.changes[self.key]


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def key_in_words(key: str) -> str:
    head, _, source = key.partition(".")
    return _WORDS.get(key, f"{source} noise" if head == NOISE else key)


def counts_robots(mission: Mission) -> bool:
    """Whether the score adds up what each robot does, so that swarms are compared by their score per robot."""
    adds_up = (
        (isinstance(t, Foraging | Crossings | Motion) or (isinstance(t, Headcount) and not t.share)) and t.exponent == 1
        for t in mission.objective
    )
    return bool(mission.objective) and not mission.scorer and not mission.score.offset and all(adds_up)


def sweeps_of(base: Variant, vary: Vary | None, has_noise: bool) -> list[Sweep]:
    """Each source of noise, the swarm's size, and the user's keys, whose values replace the standard ones."""
    sources = base.mission.robot_type.noise_sources if has_noise else ()
    by_key = {f"{NOISE}.{s}": one_at_a_time(base, {f"{NOISE}.{s}": _NOISE_LEVELS[s]}) for s in sources}
    sizes = dict.fromkeys(max(1, round(factor * base.mission.swarm.robots)) for factor in _SWARM_FACTORS)
    by_key[SWARM_SIZE] = [variant for size in sizes if (variant := if_possible(base, SWARM_SIZE, size))]
    own: dict[str, list[Variant]] = {}
    for variant in one_at_a_time(base, vary):
        own.setdefault(next(iter(variant.changes)), []).append(variant)
    if whole := own.keys() & {MISSION, NOISE}:
        raise InputError(f"stress sweeps single keys, such as noise.ground; for another {whole.pop()}, use evaluate")
    sweeps = (Sweep(key, _usual(base, key), variants) for key, variants in (by_key | own).items())
    return [sweep for sweep in sweeps if sweep.variants]


def if_possible(base: Variant, key: str, value: float) -> Variant | None:
    """For values that the user did not ask for, such as a swarm that turns out too large for its arena."""
    try:
        return base.changed({key: value})
    except InputError:
        return None


def _usual(base: Variant, key: str) -> Any:
    head, _, source = key.partition(".")
    if head != NOISE:
        return setting_of(base.mission, key)
    level = getattr(base.mission.noise_models[base.noise], source)
    return fmean(level) if isinstance(level, tuple) else float(level)
