"""What a design is for: one mission and noise model, or several variants, and how their scores are combined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from swarmsmith.errors import InputError, real_number
from swarmsmith.methods import Method
from swarmsmith.methods.across_variants import AcrossVariants
from swarmsmith.missions import Mission, MissionLike, Scenario, load_mission
from swarmsmith.missions.variants import MISSION, NOISE, Loader, Variant, Vary, crossed, values_by_key
from swarmsmith.storage.toml_files import listed


@dataclass(frozen=True)
class Variation:
    """With no variants, it leaves a design as it is."""

    variants: tuple[Variant, ...] = ()
    quantile: float | None = None

    def __bool__(self) -> bool:
        return bool(self.variants)

    def applied_to(self, method: Method) -> Method:
        if not self:
            return method
        worlds = [dict(variant.mission) | {"noise": None} for variant in self.variants]
        signs = [1 if each.mission.goal == self.variants[0].mission.goal else -1 for each in self.variants]
        labels = [variant.label for variant in self.variants]
        return AcrossVariants(method, labels, list(map(worlds.index, worlds)), signs, self.quantile)

    def lacking(self, base: Mission | Scenario) -> frozenset[str]:
        """The landmarks that no variant has."""
        each = [variant.mission.lacking for variant in self.variants] or [base.lacking]
        return frozenset.intersection(*each)

    def _identity_(self) -> dict[str, Any]:
        variants = [{"changes": each.changes, "mission": each.mission, "noise": each.noise} for each in self.variants]
        return {"variants": variants, "quantile": self.quantile}


def with_lists(
    mission: MissionLike | Sequence[MissionLike], noise: str | Sequence[str], vary: Vary | None
) -> tuple[MissionLike, str, dict[str, list[Any]]]:
    """The first mission and noise model, and all that varies."""
    lists, values = {MISSION: list(listed(mission)), NOISE: list(listed(noise)) or ["simulation"]}, values_by_key(vary)
    if not lists[MISSION]:
        raise InputError("name a mission")
    several = {key: each for key, each in lists.items() if len(each) > 1}
    if twice := several.keys() & values.keys():
        raise InputError(f"{twice.pop()} is varied twice; give all its values in one list")
    return lists[MISSION][0], lists[NOISE][0], several | values


def variation_of(
    base: Variant, vary: Vary | None, quantile: float | None, load: Loader = load_mission
) -> tuple[Variant, Variation]:
    """A key with a single value only changes the base, so that equal questions make equal designs."""
    values = values_by_key(vary)
    if quantile is not None:
        quantile = real_number("--quantile", quantile, 0.01, 0.5)
    single = {key: each[0] for key, each in values.items() if len(each) == 1}
    variants = crossed(base, values, load)
    # The base is scored in the end, so it must be a mission and a noise model that the design is for.
    single |= {key: values[key][0] for key in (MISSION, NOISE) if key in values}
    base = replace(variants[0] if len(variants) == 1 else base.changed(single, load), changes={})
    for variant in variants:
        variant.mission.require_designable()
    if len(variants) == 1 and quantile is None:
        return base, Variation()
    return base, Variation(tuple(variants) if len(variants) > 1 else (base,), quantile)
