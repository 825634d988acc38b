"""What is stressed: controllers on a mission, a design, or the designs of a study."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from swarmsmith.analysis.grouping import grouping
from swarmsmith.analysis.labels import labels
from swarmsmith.analysis.reading import STUDY_FILE, read_scores
from swarmsmith.analysis.selection import Selection
from swarmsmith.architectures import Controller, read_controllers
from swarmsmith.designs import Design, load_design
from swarmsmith.designs.provenance import designed_variation, mission_of, required_design
from swarmsmith.errors import InputError, Note
from swarmsmith.libraries import LibraryLike
from swarmsmith.missions import Mission, load_mission
from swarmsmith.studies.outcome import Study
from swarmsmith.studies.saving import load_study

MAX_GROUPS = 64


@dataclass(frozen=True, eq=False)
class Group:
    """Controllers whose scores are pooled: one by itself, or the designs of a study's cell."""

    name: str
    mission: Mission
    controllers: dict[int, Controller]  # by their numbers in the file or the cell


def groups_of(first: Any, second: Any, library: LibraryLike | None, only: Selection) -> list[Group]:
    """`first` is a mission if there is a `second`."""
    source, mission = (first, None) if second is None else (second, load_mission(first))
    if study := study_in(source):
        if library is not None:
            raise InputError("a study's designs keep their own libraries; leave out --library")
        groups = _cells(study, mission, only)
    elif only:
        raise InputError("--only chooses among a study's designs")
    else:
        mission = mission or _first_mission(required_design(source))
        controllers = read_controllers(source, library)
        names = [f"controller {number}" for number in range(len(controllers))] if len(controllers) > 1 else [""]
        groups = [Group(name, mission, {number: controllers[number]}) for number, name in enumerate(names)]
    if len(groups) > MAX_GROUPS:
        raise InputError(f"{len(groups):,} controllers or cells are more than the limit of {MAX_GROUPS}; choose some")
    return groups


def _first_mission(design: Design) -> Mission:
    mission = mission_of(design)
    if others := {variant.mission.name for variant in designed_variation(design).variants} - {mission.name}:
        remark = f"only {mission.name} is stressed; for {', '.join(sorted(others))}, name the mission before the folder"
        warnings.warn(remark, Note, stacklevel=1)
    return mission


def study_in(source: object) -> Study | None:
    if isinstance(source, str | Path) and len(str(source)) < 250 and Path(source, STUDY_FILE).is_file():
        return load_study(source)
    return source if isinstance(source, Study) else None


def _cells(study: Study, mission: Mission | None, only: Selection) -> list[Group]:
    designs = (
        study.results.dropna(subset="folder").drop_duplicates("folder", ignore_index=True)
        if len(study.results)
        else study.results
    )
    texts = read_scores(designs, ["score"], only)
    factors = grouping(texts, (), (), None).factors
    named = designs.loc[texts.index].assign(name=labels(texts, factors, ", ", with_names=factors != ["method"]))
    groups = []
    for _, rows in named.groupby("cell", sort=False):
        loaded = [load_design(study.folder / folder) for folder in rows.folder]
        controllers = {int(number): each.controller for number, each in zip(rows.design, loaded, strict=True)}
        origin = f"{rows.mission.iloc[0]}'s " * bool(mission and named.mission.nunique() > 1)
        groups.append(Group(f"{origin}{rows.name.iloc[0]}", mission or _first_mission(loaded[0]), controllers))
    return groups
