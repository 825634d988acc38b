"""What a study's factors may be called, and the combinations of their levels."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from swarmsmith.architectures.machine.space import LIMITS
from swarmsmith.errors import InputError, choose, plain_name
from swarmsmith.methods.registry import METHODS, method_defaults
from swarmsmith.missions import ExplorationMission
from swarmsmith.storage.toml_files import flattened, listed

MAX_CELLS = 10_000
DEFAULTS: dict[str, Any] = {
    "method": "icepop",
    "library": None,
    "budget": None,
    "simulator": None,
    "noise": "simulation",
    "vary": None,
    "quantile": None,
}
METHOD_SETTINGS = tuple(dict.fromkeys(setting for name in METHODS for setting in method_defaults(name)))
_NO_FACTORS = ("format", "name", "description", "scorer", "robot")
_MISSION_KEYS = tuple(key for key in ExplorationMission.model_fields if key not in _NO_FACTORS)

Levels = dict[str, Any]  # one level of each factor


def factor_name(key: str) -> str:
    """A mission's settings are named by their path in its file, such as swarm.robots."""
    head, dot, rest = key.partition(".")
    known = _MISSION_KEYS if dot else ["mission", *DEFAULTS, *LIMITS, *METHOD_SETTINGS, *_MISSION_KEYS]
    return choose("factor", head, dict.fromkeys(known)) + dot + rest


def is_of_mission(factor: str) -> bool:
    return factor not in DEFAULTS and factor.partition(".")[0] in _MISSION_KEYS


def read_factors(table: Mapping[str, Any]) -> dict[str, list[Any]]:
    factors: dict[str, list[Any]] = {}
    # The table under `vary` is one level, and not factors of its own.
    whole = {key: listed(value) if plain_name(key) == "vary" else value for key, value in table.items()}
    for key, value in flattened(whole):
        if (name := factor_name(key)) in factors:
            raise InputError(f"{name} is given twice")
        factors[name] = list((value if isinstance(value, range) else listed(value))[: MAX_CELLS + 1])
        if not factors[name]:
            raise InputError(f"{name} has no levels")
    return factors


def count_cells(factors: Mapping[str, list[Any]]) -> int:
    return math.prod(map(len, factors.values()))


def crossed(factors: Mapping[str, list[Any]]) -> Iterator[Levels]:
    if "mission" not in factors:
        raise InputError('factors.mission is missing; write, for instance, mission = ["aac", "foraging"]')
    if (count := count_cells(factors)) > MAX_CELLS:
        raise InputError(f"the factors cross to {count:,} cells, more than the limit of {MAX_CELLS:,}")
    for levels in itertools.product(*factors.values()):
        yield dict(zip(factors, levels, strict=True))
