"""Variants of a mission: with another noise model, other values of its keys, or another mission altogether."""

import itertools
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from swarmsmith.errors import InputError, choose, located, plain_name
from swarmsmith.missions.loading import MissionLike, load_mission
from swarmsmith.missions.mission import Mission
from swarmsmith.missions.noise import HIGHEST
from swarmsmith.missions.settings import path_in, with_settings
from swarmsmith.storage.toml_files import flattened, listed

MAX_VARIANTS = 64
MISSION, NOISE = "mission", "noise"  # the keys whose values are whole missions, and names of noise models
_FIXED_KEYS = ("format", "name", "description", "robot")

Vary = Mapping[str, Any]  # a list of values for each key
Loader = Callable[[MissionLike], Mission]


@dataclass(frozen=True)
class Variant:
    mission: Mission
    noise: str
    changes: Mapping[str, Any] = field(default_factory=dict, compare=False)  # what sets it apart from the others

    @property
    def label(self) -> str:
        """Such as `pseudo-reality swarm.robots=10`."""
        words = (value if key == NOISE else f"{key}={value_text(value)}" for key, value in self.changes.items())
        return " ".join(words)

    def changed(self, changes: Mapping[str, Any], load: Loader = load_mission) -> "Variant":
        """`noise.ground` and the like are keys of the noise model in use."""
        mission = load(changes[MISSION]) if MISSION in changes else self.mission
        if self.mission.scorer and not mission.scorer and not isinstance(changes[MISSION], Mission):
            mission = mission.with_objective(self.mission.scorer, self.mission.goal)
        if mission.robot_type is not self.mission.robot_type:
            raise InputError(f"{mission.name} and {self.mission.name} are for different robots")
        with located(mission.name):
            noise = mission.noise_name(changes.get(NOISE, self.noise))
        named = {key: value for key, value in ((MISSION, mission.name), (NOISE, noise)) if key in changes}
        given = {key: value for key, value in changes.items() if key not in named}
        paths = {key: path_in(mission, _in_model(key, noise)) for key in given}
        changed = with_settings(mission, {paths[key]: value for key, value in given.items()})
        spelled = {path.replace(f"{NOISE}.{noise}.", f"{NOISE}."): given[key] for key, path in paths.items()}
        for key, path in paths.items():
            if path.startswith(f"{NOISE}.") and not path.startswith(f"{NOISE}.{noise}."):
                raise InputError(f"{key} would change nothing, for the noise model in use is {noise}")
            if (
                path.startswith(f"{NOISE}.")
                and path.split(".")[-1] in HIGHEST.keys() - mission.robot_type.noise_sources
            ):
                raise InputError(f"{key} would change nothing, for the {mission.robot_type.name} has no such noise")
        return Variant(changed, noise, named | spelled)


def noise_keys(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if key.startswith(f"{NOISE}.")]


def _in_model(key: str, noise: str) -> str:
    head, _, source = key.partition(".")
    if plain_name(head) != NOISE or "." in source:
        return key
    return f"{NOISE}.{noise}.{choose('source of noise', source, HIGHEST)}"


def value_text(value: object) -> str:
    """As it would be typed after `--vary KEY=`."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def values_by_key(vary: Vary | None) -> dict[str, list[Any]]:
    if vary is not None and not isinstance(vary, Mapping):
        raise InputError(
            f"vary is a table of keys and their values, such as {{'swarm.robots': [10, 20]}}, not {vary!r}"
        )
    found: dict[str, list[Any]] = {}
    for given, levels in flattened(vary or {}):
        key = plain_name(given) if plain_name(given) in (MISSION, NOISE) else given
        values = levels[: MAX_VARIANTS + 1] if isinstance(levels, range | np.ndarray) else listed(levels)
        if plain_name(key) in map(plain_name, found):
            raise InputError(f"{key} is varied twice; give all its values in one list")
        if plain_name(key) in _FIXED_KEYS:
            raise InputError(f"{key} cannot be varied")
        if not 1 <= len(values) <= MAX_VARIANTS:
            raise InputError(f"{key} needs from 1 to {MAX_VARIANTS} values")
        found[key] = list(values) if key == MISSION else [_plain(key, value) for value in values]
    return found


def _plain(key: str, value: Any) -> Any:
    """As a file would hold it."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(key, each) for each in value]
    if not isinstance(value, str | int | float | os.PathLike):
        raise InputError(f"{key}: a value is a number, a word or a list of numbers, not {value!r}")
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def crossed(base: Variant, vary: Vary | None, load: Loader = load_mission) -> list[Variant]:
    """A variant for each combination of the values."""
    values = values_by_key(vary)
    if (count := math.prod(map(len, values.values()))) > MAX_VARIANTS:
        raise InputError(f"the values cross to {count:,} variants, more than the limit of {MAX_VARIANTS}")
    combinations = (dict(zip(values, each, strict=True)) for each in itertools.product(*values.values()))
    return _distinct([base.changed(changes, load) for changes in combinations])


def one_at_a_time(base: Variant, vary: Vary | None, load: Loader = load_mission) -> list[Variant]:
    """A variant for each value of each key, with the other keys as they were."""
    by_key = ([base.changed({key: value}, load) for value in values] for key, values in values_by_key(vary).items())
    return [variant for variants in by_key for variant in _distinct(variants)]


def _distinct(variants: list[Variant]) -> list[Variant]:
    kept: dict[str, Variant] = {}
    for variant in variants:
        if variant not in kept.values() and kept.setdefault(variant.label, variant) is not variant:
            raise InputError(f"two different missions are called {variant.mission.name}; give each a name of its own")
    return list(kept.values())
