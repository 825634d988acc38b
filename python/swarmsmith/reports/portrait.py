"""`show`: controllers as text, in words, or as a diagram."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from swarmsmith.architectures import Controller, Controllers, read_controller, read_controllers
from swarmsmith.architectures.usage import Usage
from swarmsmith.designs.provenance import readable_design_of
from swarmsmith.designs.result import Design
from swarmsmith.designs.settings import lacking_in
from swarmsmith.display.figures import FIGURE_FORMATS, save_figure, svg_element
from swarmsmith.errors import InputError
from swarmsmith.libraries import LibraryLike
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.tracing import trace
from swarmsmith.storage.files import PathLike, output_path, write_text
from swarmsmith.storage.toml_files import listed


@dataclass(frozen=True)
class Portraits:
    """Printed, it is each one's readable form, with its words as comments. In a notebook it is diagrams."""

    controllers: list[Controller]
    usages: list[Usage | None]
    lacking: Collection[str] = ()  # in their mission

    def __str__(self) -> str:
        texts = [_in_words(*pair, self.lacking) for pair in zip(self.controllers, self.usages, strict=True)]
        return texts[0] if len(texts) == 1 else "\n\n".join(f"# Controller {i}\n{text}" for i, text in enumerate(texts))

    def _repr_html_(self) -> str:
        return "".join(svg_element(each.draw(usage)) for each, usage in zip(self.controllers, self.usages, strict=True))


def show(
    controllers: Controllers,
    *,
    library: LibraryLike | None = None,
    out: PathLike | None = None,
    controller: int | None = None,
    mission: MissionLike | None = None,
    log: PathLike | Sequence[PathLike] = (),
    runs: int = 10,
    seed: int = 1,
    noise: str = "simulation",
    simulator: str | None = None,
    overwrite: bool = False,
) -> Portraits:
    """Describe the controllers, or only the one at position `controller`. `out` gets a diagram of the first.

    With a mission, they are run to find each state's share of the time and the transitions that never fire.
    With `log`, files or folders of real robots' logs, the same is read from those.
    """
    one = controller is not None or out is not None
    design = readable_design_of(controllers)
    shown = [read_controller(controllers, controller or 0, library)] if one else read_controllers(controllers, library)
    loaded = None if mission is None else load_mission(mission)
    path = None if out is None else output_path(out, overwrite, (*FIGURE_FORMATS, ".dot", ".gv"))
    if loaded and log:
        raise InputError("give either --mission or --log")
    usages: list[Usage | None] = [None] * len(shown)
    if loaded:
        consecutive_seeds(seed, runs, len(shown))  # refuses too many
        for index, each in enumerate(shown):
            paths = trace(loaded, each, runs=runs, seed=seed, noise=noise, simulator=simulator)
            usages[index] = Usage.of(each.exits(), ((path.states[:-1], path.transitions[1:]) for path in paths))
    if log:
        from swarmsmith.reports.run_logs import logged_ticks

        usages = [Usage.of(each.exits(), logged_ticks(each, listed(log))) for each in shown]
    if path and path.suffix.lower() in FIGURE_FORMATS:
        save_figure(shown[0].draw(usages[0]), path)
    elif path:
        write_text(path, shown[0].dot_text(usages[0]))
    return Portraits(shown, usages, _lacking(design, loaded))


def _lacking(design: Design | None, mission: Mission | None) -> frozenset[str]:
    if mission:
        return mission.lacking
    return lacking_in(design.settings["mission"]) if design else frozenset()


def _in_words(controller: Controller, usage: Usage | None, lacking: Collection[str]) -> str:
    """Every command reads this back."""
    return "\n".join(
        [controller.readable(), *(f"# {line}" for line in controller.describe(lacking, usage).split("\n"))]
    )
