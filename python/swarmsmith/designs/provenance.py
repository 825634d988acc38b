"""What a controller was designed for, so that a score by another objective is not taken for its own."""

import warnings
from collections.abc import Iterator
from typing import Any, cast

from swarmsmith.architectures import Controllers, read_controller
from swarmsmith.architectures.reading import CONTROLLER_FILE, InLibrary, file_of
from swarmsmith.designs.result import RESULT_FILE, Design, LibraryChanged, load_design
from swarmsmith.designs.settings import mission_in
from swarmsmith.designs.upgrading import agree
from swarmsmith.designs.variation import Variation
from swarmsmith.errors import InputError, Note, Outdated
from swarmsmith.libraries import LibraryLike, load_library
from swarmsmith.missions import Mission, Scenario
from swarmsmith.missions.variants import Variant
from swarmsmith.simulators import Simulator
from swarmsmith.storage.identity import describe


def design_of(controllers: Controllers) -> Design | None:
    """If they are a design, its folder, or the controller's file in that folder."""
    if isinstance(controllers, Design):
        return controllers
    file = file_of(controllers)
    if file and file.name == CONTROLLER_FILE and file.with_name(RESULT_FILE).is_file():
        return load_design(file.parent)
    return None


def readable_design_of(controllers: Controllers) -> Design | None:
    """A damaged result leaves its controller usable, but an edited library makes it another controller."""
    try:
        return design_of(controllers)
    except LibraryChanged:
        raise
    except InputError:
        return None


def mission_of(design: Design) -> Mission:
    described = design.settings["mission"]
    if "arena" not in described or any("scorer" in each for each in (described, *_variant_missions(design))):
        raise InputError(
            f"{design.folder or 'this design'} was designed with an external command or a Python objective; "
            "name its mission first, with the objective"
        )
    return mission_in(described)


def _variant_missions(design: Design) -> list[dict[str, Any]]:
    return [variant["mission"] for variant in design.settings.get("variation", {}).get("variants", ())]


def designed_variation(design: Design) -> Variation:
    stored = design.settings.get("variation", {"variants": [], "quantile": None})
    variants = (Variant(mission_in(each["mission"]), each["noise"], each["changes"]) for each in stored["variants"])
    return Variation(tuple(variants), stored["quantile"])


def required_design(source: object) -> Design:
    """For commands that take either a design alone, or a mission and controllers."""
    design = None if isinstance(source, Mission) else design_of(cast(Controllers, source))
    if not design:
        name = source.name if isinstance(source, Mission) else source
        raise InputError(f"{name} is no finished design; give a design's folder, or a mission and then controllers")
    return design


def note_other_objectives(controllers: Controllers, simulator: Simulator) -> None:
    for _, design in _designs_among(controllers):
        if remark := other_objective(design, simulator.mission) or _changed_objective(design, simulator):
            warnings.warn(remark, Note, stacklevel=3)


def note_other_library(controllers: Controllers, library: LibraryLike | None) -> None:
    for source, design in _designs_among(controllers):
        own = design.controller.library
        used = read_controller(source if library is None else InLibrary(source, load_library(library)), 0).library
        if used != own:
            given = "another version of it" if own.name == used.name else used.name
            remark = (
                f"{design.folder or 'this design'} was designed with the library {own.name}, but runs here with {given}"
            )
            warnings.warn(remark, Note, stacklevel=3)


def other_objective(design: Design, mission: Mission | Scenario) -> str:
    """A sentence that says so, or none if the mission scores as the design's did."""
    own, given = design.settings["mission"], describe(mission)
    if any(agree(_scoring(each), _scoring(given)) for each in (own, *_variant_missions(design))):
        return ""
    words, other_words = _in_words(own), _in_words(given)
    instead = "another version of it" if words == other_words else other_words
    return f"{design.folder or 'this design'} was designed for {words}, but is scored here by {instead}"


def _changed_objective(design: Design, simulator: Simulator) -> str:
    """A function of the same name and code may read other data now."""
    settings = design.settings
    is_alike = (design.assessed_on, settings["noise"]) == (simulator.name, simulator.noise)
    if is_alike and "scorer" in settings["mission"] and agree(settings["mission"], describe(simulator.mission)):
        try:
            design.assessment().recheck(simulator)
        except Outdated as change:
            return f"{design.folder or 'this design'} was designed for other scores: {change}"
    return ""


def _designs_among(controllers: Controllers) -> Iterator[tuple[Controllers, Design]]:
    """Each after what was given for it."""
    if isinstance(controllers, list | tuple):
        for each in controllers:
            yield from _designs_among(each)
    elif design := readable_design_of(controllers):
        yield controllers, design


def _scoring(mission: dict[str, Any]) -> dict[str, Any]:
    """The part of a described mission that turns an episode into a score."""
    if "arena" not in mission:
        return {"scenario": mission["digest"]}
    if "scorer" in mission:
        return {key: mission[key] for key in ("goal", "scorer")}
    terms = mission["objective"]
    named = [name for term in terms for key in ("regions", "sources", "nests") for name in term.get(key, ())]
    regions = {name: mission["regions"][name] | {"color": None} for name in named}
    return {"goal": mission["goal"], "terms": terms, "regions": regions, "cost": mission.get("cost")}


def _in_words(mission: dict[str, Any]) -> str:
    if "arena" not in mission:
        return f"the external command's score of {mission['name']}"
    if "scorer" not in mission:
        return f"the objective of the mission {mission['name']}"
    scorer = mission["scorer"]
    while isinstance(scorer, list):  # as format 1 has a method or a partial function
        scorer = scorer[0]
    return f"the Python objective {scorer['type'] if isinstance(scorer, dict) else str(scorer).split()[0]}"
