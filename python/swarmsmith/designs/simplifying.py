"""`simplify`: a controller without the states and transitions that do not earn their place."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from swarmsmith.architectures import Controller, Controllers, read_controller
from swarmsmith.architectures.machine import Space
from swarmsmith.architectures.reading import file_of
from swarmsmith.designs.driver import Task, drive
from swarmsmith.designs.provenance import (
    designed_variation,
    mission_of,
    note_other_library,
    note_other_objectives,
    readable_design_of,
    required_design,
)
from swarmsmith.designs.result import Design
from swarmsmith.designs.variation import Variation, variation_of, with_lists
from swarmsmith.display.scores import score_table
from swarmsmith.errors import InputError, Note, whole_number
from swarmsmith.libraries import LibraryLike
from swarmsmith.methods import Problem
from swarmsmith.methods.pruning import FEWEST_RUNS, Pruning
from swarmsmith.methods.registry import MAX_BUDGET
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.missions.variants import Variant, Vary
from swarmsmith.simulators import MAX_SEED, Observer, Run, open_spatial
from swarmsmith.simulators.mixture import in_variant, in_variants
from swarmsmith.simulators.observer import as_observer
from swarmsmith.storage.files import PathLike, output_path, write_text

MAX_RUNS_PER_TEST = 100_000
_CAUTION = 1.645  # a one-sided test at 95 %


@dataclass(frozen=True)
class Simplified:
    controller: Controller
    original: Controller
    removed: list[str]  # in words, in the order of their removal
    runs: int  # that the tests took
    # Before and after, for each variant, on seeds that no test saw.
    scores: dict[str, list[float]] = field(repr=False)
    folder: Path | None = field(default=None, init=False, repr=False)  # so that it serves as a controller

    def __str__(self) -> str:
        """Every command reads this back as the controller."""
        report = [f"Removed {words}." for words in self.removed] or ["Nothing could be removed without a loss."]
        report += [f"It had {_size(self.original)}, and has {_size(self.controller)}."] * bool(self.removed)
        report += [
            f"The tests took {self.runs:,} runs. Scores on other seeds:",
            *score_table("", self.scores).split("\n"),
        ]
        return "\n".join([self.controller.readable(), *(f"# {line}" for line in report)])


def _size(controller: Controller) -> str:
    states, transitions = len(controller.labels()), sum(controller.exits())
    return f"{states} state{'s' * (states != 1)} and {transitions} transition{'s' * (transitions != 1)}"


def simplify(
    mission: MissionLike | Design,
    controllers: Controllers | None = None,
    *,
    library: LibraryLike | None = None,
    controller: int | None = None,
    runs: int = 400,
    seed: int = 1,
    noise: str | Sequence[str] = (),
    vary: Vary | None = None,
    simulator: str | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> Simplified:
    """Remove each state and transition whose loss, on `runs` fresh seeds, is shown to be negligible.

    Give a mission and a controller, or a design alone. A design is tested under the noise and the variants that it
    was made for, unless you name others. `out` is a file for the result.
    """
    design = required_design(mission) if controllers is None else readable_design_of(controllers)
    source = design if controllers is None and design else controllers
    assert source is not None
    original = read_controller(source, controller, library)
    loaded = mission_of(design) if controllers is None and design else load_mission(mission)  # type: ignore[arg-type]
    base, variation = _conditions(loaded, design, controllers is None, noise, vary)
    runs, seed = whole_number("--runs", runs, FEWEST_RUNS, MAX_RUNS_PER_TEST), whole_number("--seed", seed, 0, MAX_SEED)
    path, observer = None if out is None else output_path(out, overwrite), as_observer(observer)
    if path and design and path.resolve() == file_of(design):
        raise InputError(f"{path} belongs to the design, whose scores are the original's; choose another --out")

    with open_spatial(simulator, base.mission, base.noise, jobs) as engine:
        engine.check([original])
        engine.mission.require_designable()
        note_other_objectives(source, engine)
        note_other_library(source, library)
        varied = in_variants(engine, variation.variants)
        problem = Problem(Space.with_all_of(original), MAX_BUDGET, seed, variation.lacking(engine.mission))
        pruning = Pruning(original, runs, _CAUTION, first_seed=3 * MAX_BUDGET)  # past those of a design with this seed
        task, expected = Task(variation.applied_to(pruning), problem, varied.sign), runs * (2 + sum(original.exits()))
        observer.started(engine, expected, 0, None)
        for _ in drive([task], varied):
            observer.advanced(min(task.runs, expected), None)
        variants, scores = variation.variants or (base,), {}
        seeds = problem.assessment_seeds(max(FEWEST_RUNS, runs // len(variants)))
        for variant, (when, each) in product(variants, {"before": original, "after": task.result()}.items()):
            judge = in_variant(engine, variant) if variation else engine
            scores[f"{when} {variant.label}".strip()] = judge.score([Run(each, fresh) for fresh in seeds])
    result = Simplified(task.result(), original, pruning.removed, task.runs, scores)
    if path:
        write_text(output_path(path, overwrite), f"{result}\n")
    return result


def _conditions(
    mission: Mission, design: Design | None, is_own: bool, noise: str | Sequence[str], vary: Vary | None
) -> tuple[Variant, Variation]:
    """What is needed only under a design's own noise must not go because it is idle under another."""
    own_noise = design.settings["noise"] if design and design.settings["noise"] in mission.noise_models else ()
    _, first_noise, values = with_lists(mission, noise or own_noise, vary)
    if design and "variation" in design.settings:
        if is_own and not (noise or vary):
            return Variant(mission, first_noise), designed_variation(design)
        remark = "was designed for several variants, which are not used here; give the design alone to keep them"
        warnings.warn(f"{design.folder or 'this design'} {remark}", Note, stacklevel=3)
    return variation_of(Variant(mission, first_noise), values, None)
