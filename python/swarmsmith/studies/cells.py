"""A cell: one level of each factor, resolved into what a design needs."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from swarmsmith.architectures.machine import Space
from swarmsmith.architectures.machine.space import LIMITS
from swarmsmith.architectures.reading import is_controller_text
from swarmsmith.designs.driver import Task
from swarmsmith.designs.settings import Settings, design_settings, library_for
from swarmsmith.designs.upgrading import as_stored, old_default_temperature
from swarmsmith.designs.variation import Variation, variation_of
from swarmsmith.errors import InputError, choose, located
from swarmsmith.libraries import Library, load_library
from swarmsmith.libraries.loading import shipped_name
from swarmsmith.methods import METHODS, Manual, Method, Problem, make_method
from swarmsmith.methods.protocol import prelude_of
from swarmsmith.methods.registry import budget_for, method_defaults, names_a_controller
from swarmsmith.missions import BUILTIN_MISSIONS, Mission, Scorer, load_mission
from swarmsmith.missions.settings import setting_of, with_settings
from swarmsmith.missions.variants import Variant, Vary, one_at_a_time, value_text, values_by_key
from swarmsmith.simulators import simulator_class
from swarmsmith.storage.identity import USER_CODE, describe, digest
from swarmsmith.studies.factors import DEFAULTS, METHOD_SETTINGS, Levels, is_of_mission

_SEEDING = ("budget", "noise", "method", "space", "mission", "library", "variation")


@dataclass(frozen=True, eq=False)
class Cell:
    mission: Mission
    method: Method
    space: Space
    budget: int
    simulator: str
    noise: str
    variation: Variation
    assessed_variants: Sequence[Variant]
    levels: Levels  # as results.csv gives them
    earlier: Sequence[Settings] = ()  # the cells that the study's folder holds in format 1

    @cached_property
    def settings(self) -> Settings:
        """Of its designs, but for their seeds."""
        return as_stored(self.described, self.earlier)

    @cached_property
    def described(self) -> Settings:
        return design_settings(
            simulator_class(self.simulator, self.mission.robot_type),
            self.mission,
            self.noise,
            self.method,
            self.problem(0),
            self.variation,
        )

    @cached_property
    def key(self) -> str:
        return digest(self.settings, digits=32)

    @cached_property
    def mission_key(self) -> str:
        return digest(self.settings["mission"], digits=12)

    @cached_property
    def variation_key(self) -> str:
        return digest(self.settings["variation"], digits=12) if self.variation else ""

    @cached_property
    def varied_method(self) -> Method:
        return self.variation.applied_to(self.method)

    @cached_property
    def prelude_runs(self) -> int:
        """Those that its designs first make in a cheaper model."""
        return prelude.runs if (prelude := prelude_of(self.varied_method, self.budget)) else 0

    def effort(self, runs: int) -> int:
        """So many of a design's runs, as the number of spatial ones that take as long."""
        if isinstance(self.method, Manual):  # its runs only score it
            return 0
        if not (prelude := prelude_of(self.varied_method, self.budget)):
            return runs
        model = simulator_class(prelude.model, self.mission.robot_type)
        return round(min(runs, prelude.runs) / model.runs_per_spatial_run) + max(runs - prelude.runs, 0)

    def problem(self, seed: int) -> Problem:
        return Problem(self.space, self.budget, seed, self.variation.lacking(self.mission))

    def own_seed(self, study_seed: int, repetition: int) -> int:
        """Unrelated to other cells' seeds, as the tests between cells assume, and the same in every study."""
        identity = {key: self.settings[key] for key in _SEEDING if key in self.settings}
        return int(digest([identity, study_seed, repetition]), 16)


class CellMaker:
    def __init__(
        self, factors: Sequence[str], assessed: Vary, base: Path, earlier: Sequence[Settings], objective: Scorer | None
    ) -> None:
        """`factors` are all that the study names, and `assessed` what it varies later. Files are found from `base`."""
        self._assessed = assessed
        self._factors, self._base, self._earlier, self._objective = factors, base, earlier, objective
        self._missions: dict[str, Mission] = {}

    def make(self, chosen: Levels) -> Cell:
        given = DEFAULTS | chosen
        load = partial(self._mission, settings={key: value for key, value in chosen.items() if is_of_mission(key)})
        base, variation = variation_of(
            Variant(load(given["mission"]), given["noise"]), given["vary"], given["quantile"] or None, load
        )
        mission = base.mission
        with located("assessment.vary"):
            assessed = one_at_a_time(Variant(mission, "simulation"), self._assessed, load)
        named = self._library(given["library"])
        name, method = self._method(given, named)
        space = Space(
            **{key: given[key] for key in LIMITS if key in given}, library=library_for(mission, named, method)
        )
        budget = budget_for(method, given["budget"])
        kind = simulator_class(given["simulator"], mission.robot_type)
        simulator = kind.name
        noise = kind.noise_for(mission, base.noise)
        # These refuse what cannot work, before anything runs.
        Task(method, Problem(space, budget, 0)).check_for(kind, mission)
        if variation:
            Task(variation.applied_to(method), Problem(space, budget, 0))

        levels = {"mission": mission.name, "method": name, "budget": budget, "simulator": simulator, "noise": noise}
        for factor in self._factors:
            if is_of_mission(factor):
                levels[factor] = _plain(setting_of(mission, factor))
            elif factor == "library":
                levels[factor] = space.library.name
            elif factor == "vary":
                levels[factor] = _varied_text(given["vary"])
            elif factor == "quantile":
                levels[factor] = variation.quantile
            elif factor not in levels:
                levels[factor] = _plain(getattr(space if factor in LIMITS else method, factor, None))
        cell = Cell(mission, method, space, budget, simulator, noise, variation, assessed, levels, self._earlier)
        for old in self._earlier if "temperature" not in chosen else ():
            if temperature := old_default_temperature(old, cell.described):
                raise InputError(
                    f"its designs for {mission.name} were made at IcePop's former default temperature. "
                    f"To keep them, add temperature = {temperature:g} to their factors. "
                    'To make new ones, add temperature = "auto"'
                )
        return cell

    def _mission(self, source: object, settings: Levels) -> Mission:
        key = repr((id(source) if isinstance(source, Mission) else source, settings))
        if key not in self._missions:
            if not isinstance(source, Mission | str | os.PathLike):
                raise InputError(f"mission must be a name or a file, not {source!r}")
            if not isinstance(source, Mission) and str(source).lower() not in BUILTIN_MISSIONS:
                source = self._base / source
            mission = load_mission(source)
            mission = mission.with_objective(self._objective, mission.goal) if self._objective else mission
            self._missions[key] = with_settings(mission, settings)
            self._missions[key].require_designable()
        return self._missions[key]

    def _library(self, source: object) -> Library | None:
        if source is None or isinstance(source, Library):
            return source
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"library must be a name or a file, not {source!r}")
        return load_library(shipped_name(str(source)) or self._base / source)

    def _method(self, given: Levels, library: Library | None) -> tuple[str, Method]:
        if hasattr(method := given["method"], "search"):
            for key in METHOD_SETTINGS:
                if key in given and getattr(method, key, given[key]) != given[key]:
                    raise InputError(
                        f"the factor {key} cannot change a method object; give it to the object, or name the method"
                    )
            return str(getattr(method, "name", type(method).__name__.lower())), method
        name = choose("method", given["method"], METHODS)
        settings = {key: given[key] for key in METHOD_SETTINGS if key in given and key in method_defaults(name)}
        for key, file in settings.items():
            if isinstance(file, str) and names_a_controller(key, file) and not is_controller_text(file):
                settings[key] = self._base / file
        return name, make_method(name, library, **settings)


def _varied_text(vary: Vary | None) -> str:
    def text(value: object) -> str:
        return (
            value.name if isinstance(value, Mission) else value_text(str(value) if isinstance(value, Path) else value)
        )

    return " ".join(f"{key}={','.join(map(text, values))}" for key, values in values_by_key(vary).items()) or "nothing"


def _plain(value: object) -> Any:
    """As one field of a table."""
    described = describe(value)
    if isinstance(described, list):
        return " ".join(map(str, described))
    if isinstance(described, dict) and described.keys() == {"type", USER_CODE}:
        return " ".join(described.values())
    return str(described) if isinstance(described, dict) else described
