"""From a study file to its distinct cells, grouped by experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle

from swarmsmith.analysis.selection import Selection, is_among, wanted_values
from swarmsmith.architectures.machine.space import LIMITS
from swarmsmith.designs.settings import Settings
from swarmsmith.errors import InputError, choose, located, plain_name
from swarmsmith.missions import Scorer
from swarmsmith.missions.variants import Variant, noise_keys
from swarmsmith.simulators import simulator_class
from swarmsmith.storage.files import PathLike, as_path, read_text
from swarmsmith.storage.identity import has_users_code
from swarmsmith.storage.toml_files import parse_toml, validated
from swarmsmith.studies.cells import Cell, CellMaker
from swarmsmith.studies.factors import (
    DEFAULTS,
    MAX_CELLS,
    METHOD_SETTINGS,
    count_cells,
    crossed,
    factor_name,
    read_factors,
)
from swarmsmith.studies.schema import StudyFile

MAX_DESIGNS = 200_000
MAX_ROWS = 20_000_000

StudyLike = PathLike | Mapping[str, Any]


@dataclass(frozen=True)
class Plan:
    file: StudyFile
    cells: list[Cell]
    experiments: dict[str, list[Cell]]
    split: list[str]

    def design_seed(self, cell: Cell, repetition: int) -> int:
        return self.file.seed + repetition if self.file.common_seeds else cell.own_seed(self.file.seed, repetition)

    def conditions(self, cell: Cell) -> list[tuple[str, Variant]]:
        """The simulators, and the noise models or other variants, that the cell's designs are assessed with."""
        assessment = self.file.assessment
        simulators = [
            simulator_class(name, cell.mission.robot_type) for name in assessment.simulator or [cell.simulator]
        ]
        noises = [cell.mission.noise_name(name) for name in assessment.noise]
        pairs = ((kind.name, noise) for kind in simulators for noise in (noises if kind.has_noise else ["simulation"]))
        plain = [(simulator, Variant(cell.mission, noise)) for simulator, noise in dict.fromkeys(pairs)]
        varied = ((kind, variant) for kind in dict.fromkeys(simulators) for variant in cell.assessed_variants)
        return plain + [(kind.name, each) for kind, each in varied if kind.has_noise or not noise_keys(each.changes)]

    def selected(self, only: Selection) -> list[Cell]:
        cells = self.cells
        for key, values in wanted_values(only).items():
            if key.lower() == "experiment":
                experiments = [self.experiments[choose("experiment", name, self.experiments)] for name in values]
                cells = [cell for cell in cells if any(cell in members for members in experiments)]
            else:
                factor = choose("factor", key, ["experiment", *self.cells[0].levels])
                cells = [cell for cell in cells if is_among(cell.levels[factor], values)]
            if not cells:
                raise InputError(f"--only: no cell is left with {key} = {', '.join(values)}")
        return cells


def load_plan(source: StudyLike, earlier: Sequence[Settings] = (), objective: Scorer | None = None) -> Plan:
    """`earlier` are the cells that the study's folder holds in format 1."""
    if isinstance(source, Mapping):
        table, base, origin = source, Path(), "the study"
    else:
        path = as_path(source)
        table = {"name": path.stem} | parse_toml(read_text(path, megabytes=4), path)
        base, origin = path.parent, str(path)
    if misplaced := [key for key in table if key in (*DEFAULTS, "mission", *METHOD_SETTINGS, *LIMITS)]:
        raise InputError(f"{origin}: {misplaced[0]} belongs under [factors]")
    file = validated(StudyFile, table, origin)
    with located(origin):
        return _checked(
            _plan(
                file, partial(CellMaker, assessed=file.assessment.vary, base=base, earlier=earlier, objective=objective)
            )
        )


def _plan(file: StudyFile, maker_for: Callable[[list[str]], CellMaker]) -> Plan:
    if any(
        plain_name(key) == "noise" and not isinstance(value, Mapping) for key, value in file.assessment.vary.items()
    ):
        raise InputError("assessment.vary.noise: name noise models in assessment.noise")
    if file.assessment.vary and "simulation" not in map(plain_name, file.assessment.noise):
        raise InputError("assessment.vary changes the noise model simulation; add that to assessment.noise")
    shared = read_factors(file.factors)
    tables = file.experiments or {file.name: ({},)}
    factors = {name: [shared | read_factors(part) for part in parts] for name, parts in tables.items()}
    names = list(dict.fromkeys(factor for parts in factors.values() for part in parts for factor in part))
    _check_designs(max(min(count_cells(part), MAX_CELLS) for parts in factors.values() for part in parts), file)
    maker = maker_for(names)
    distinct: dict[str, Cell] = {}
    experiments: dict[str, list[Cell]] = {name: [] for name in factors}
    for name, own in ((name, part) for name, parts in factors.items() for part in parts):
        cells = (_first_like(cell, distinct) for cell in map(maker.make, crossed(own)))
        experiments[name] = list(dict.fromkeys([*experiments[name], *cells]))
        if len(distinct) > MAX_CELLS:
            raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells")
    cells_in_order = list(distinct.values())
    for factor in set(names).intersection(METHOD_SETTINGS):
        if not any(hasattr(cell.method, factor) for cell in cells_in_order):
            raise InputError(f"none of its methods has the setting {factor}")
    split = [choose("factor in split", factor_name(name), cells_in_order[0].levels) for name in file.split]
    return Plan(file, cells_in_order, experiments, split)


def _first_like(cell: Cell, distinct: dict[str, Cell]) -> Cell:
    first = distinct.setdefault(cell.key, cell)
    # Settings do not show all that a user's objects hold, such as their lists.
    if first is not cell and has_users_code(cell.described):
        for ours, theirs in ((cell.mission.scorer, first.mission.scorer), (cell.method, first.method)):
            if ours != theirs and cloudpickle.dumps(ours) != cloudpickle.dumps(theirs):
                raise _same_name(cell)
    return first


def _same_name(cell: Cell) -> InputError:
    return InputError(
        f"two different cells are both '{cell.levels['mission']}' with '{cell.levels['method']}'; "
        "give each mission, library and method object a name of its own"
    )


def _check_designs(cells: int, file: StudyFile) -> None:
    if cells * file.designs > MAX_DESIGNS:
        raise InputError(f"it has {cells * file.designs:,} designs, more than the limit of {MAX_DESIGNS:,}")


def _checked(plan: Plan) -> Plan:
    _check_designs(len(plan.cells), plan.file)
    rows = sum(len(plan.conditions(cell)) for cell in plan.cells) * plan.file.designs * plan.file.assessment.runs
    if rows > MAX_ROWS:
        raise InputError(f"it has {rows:,} assessment runs, more than the limit of {MAX_ROWS:,}")
    seen: dict[str, Cell] = {}
    for cell in plan.cells:
        if seen.setdefault(repr(cell.levels), cell) is not cell:
            raise _same_name(cell)
    return plan
