"""`design`: checking what is asked for, and choosing the folder that answers it."""

import itertools
import math
import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal

from swarmsmith.architectures.machine import Space
from swarmsmith.architectures.machine.space import LIMITS
from swarmsmith.architectures.reading import CONTROLLER_FILE
from swarmsmith.designs.designer import Designer
from swarmsmith.designs.folder import REMEDY, default_folder
from swarmsmith.designs.result import Design
from swarmsmith.designs.settings import Settings, design_settings, library_for
from swarmsmith.designs.variation import Variation, variation_of, with_lists
from swarmsmith.errors import InputError, Note, Outdated, choose, real_number, whole_number
from swarmsmith.libraries import Library, LibraryLike, load_library
from swarmsmith.methods import Method, Problem, make_method
from swarmsmith.methods.registry import budget_for
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.missions.variants import Variant, Vary
from swarmsmith.simulators import MAX_SEED, Command, Observer, Simulator, open_simulator
from swarmsmith.simulators.observer import as_observer
from swarmsmith.storage.files import PathLike, output_folder


def design(
    mission: MissionLike | Sequence[MissionLike],
    method: str | Method = "icepop",
    *,
    library: LibraryLike | None = None,
    budget: int | None = None,
    seed: int = 1,
    simulator: str | Command | None = None,
    finish_on: str | None = None,
    noise: str | Sequence[str] = "simulation",
    vary: Vary | None = None,
    quantile: float | None = None,
    space: Space | Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    out: PathLike | Literal[True] | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
    **method_settings: object,
) -> Design:
    """Search for a controller with at most `budget` runs (50,000, or the method's own), then score it on fresh seeds.

    With `out`, a folder, the work is saved as it goes and the same call resumes it. `out=True` names a folder
    under `designs` after the settings. With `finish_on="argos"` the search runs on the built-in simulator, and
    its finalists are raced and scored in ARGoS. `library` is by default the robot's own. `space` may be a mapping
    with a Space's keywords. Further keywords are settings of a method that is given by name.

    Several missions, several noise models, and the values in `vary`, such as {"swarm.robots": [10, 30]}, are crossed.
    The design then optimises the mean over those variants, or with `quantile` the score that such a share of runs
    falls short of.
    """
    if not isinstance(method, str) and (isinstance(method, type) or not hasattr(method, "search")):
        raise InputError(f"a method is a name, or an object such as Sorbet(), not {method!r}")
    if misplaced := method_settings.keys() & set(LIMITS):
        raise InputError(f"give {misplaced.pop()} inside space={{…}}")
    if method_settings and not isinstance(method, str):
        raise InputError(f"give {', '.join(method_settings)} to the method itself, or name the method")
    seconds = math.inf if time_limit is None else real_number("--time-limit", time_limit, 0)
    first, first_noise, values = with_lists(mission, noise, vary)
    variation = Variation()
    if values or quantile is not None:
        if isinstance(simulator, Command):
            raise InputError("an external command has one scenario, which cannot be varied; edit its file")
        base, variation = variation_of(Variant(load_mission(first), first_noise), values, quantile)
        first, first_noise = base.mission, base.noise

    with (
        open_simulator(simulator or ("builtin" if finish_on else None), first, first_noise, jobs) as engine,
        _open_judge(finish_on, engine) if finish_on else nullcontext(engine) as judge,
    ):
        engine.mission.require_designable()
        chosen = load_library(library) if library is not None else space.library if isinstance(space, Space) else None
        method = make_method(method, chosen, **method_settings) if isinstance(method, str) else method
        limits = _space_for(library_for(engine.mission, chosen, method), space or {})
        budget = budget_for(method, budget)
        problem = Problem(limits, budget, whole_number("--seed", seed, 0, MAX_SEED), variation.lacking(engine.mission))
        # This refuses what cannot work, before a folder is tied to it.
        designer = Designer(method, problem, variation, engine, judge, seconds, as_observer(observer))
        settings = design_settings(type(engine), engine.mission, engine.noise, method, problem, variation)
        if finish_on:
            settings["finish_on"] = {"simulator": judge.name, "model_version": judge.model_version}
        if time_limit is not None:
            settings["time_limit"] = seconds
        if not out:
            return designer.design(settings)
        folder = default_folder(settings) if out is True else output_folder(out)
        if getattr(method, "origin", None) == (folder / CONTROLLER_FILE).resolve():
            raise InputError(
                f"the design would replace the controller in {folder}, which it starts from; choose another --out"
            )
        return _design_in(folder, designer, settings, overwrite, is_named=out is not True)


def _design_in(first: Path, designer: Designer, settings: Settings, overwrite: bool, is_named: bool) -> Design:
    folder, numbers = first, itertools.count(2)
    while True:
        try:
            return designer.design_in(folder, settings, overwrite)
        except Outdated as change:
            if overwrite:
                return designer.design_in(folder, settings, overwrite, outdated=True)
            if is_named:
                raise Outdated(f"{folder} holds work that is out of date: {change}; {REMEDY}") from None
            warnings.warn(f"passing over {folder}: {change}", Note, stacklevel=3)
            folder = first.with_name(f"{first.name}-{next(numbers)}")


def _space_for(library: Library, space: Space | Mapping[str, Any]) -> Space:
    if isinstance(space, Mapping):
        return Space(**{choose("limit of a space", key, LIMITS): space[key] for key in space}, library=library)
    if not isinstance(space, Space):
        raise InputError(f"space must be a Space, or a dictionary of its keywords, not {space!r}")
    if space.library != library:
        raise InputError(
            f"the space has the library {space.library.name}; give it {library.name} too, or use a dictionary"
        )
    return space


def _open_judge(name: str, engine: Simulator) -> Simulator:
    if str(name).lower() == "microscopic":
        raise InputError("--finish-on microscopic would choose among the finalists without looking at their parameters")
    if not isinstance(engine.mission, Mission) or engine.name == str(name).lower():
        raise InputError(f"--finish-on {name} needs a search on the other simulator, not on {engine.name}")
    return open_simulator(name, engine.mission, engine.noise, engine.jobs)
