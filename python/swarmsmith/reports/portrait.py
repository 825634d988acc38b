"""`show`: machines in words or as a diagram."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from swarmsmith.designs.provenance import design_of
from swarmsmith.designs.settings import lacking_in
from swarmsmith.display.figures import FIGURE_FORMATS, save_figure, svg_element
from swarmsmith.errors import InputError
from swarmsmith.machines import Controllers, Machine, read_machine, read_machines
from swarmsmith.missions import Mission, MissionLike, load_mission
from swarmsmith.reports.diagram import dot_text, draw_machine
from swarmsmith.reports.usage import Usage
from swarmsmith.simulators.base import consecutive_seeds
from swarmsmith.simulators.tracing import trace
from swarmsmith.storage.files import PathLike, output_path, write_text
from swarmsmith.storage.identity import describe
from swarmsmith.storage.toml_files import listed


@dataclass(frozen=True)
class Portraits:
    """Print it for words. In a notebook it is diagrams."""

    machines: list[Machine]
    usages: list[Usage | None]
    lacking: Collection[str] = ()  # in their mission

    def __str__(self) -> str:
        texts = [_in_words(*pair, self.lacking) for pair in zip(self.machines, self.usages, strict=True)]
        return texts[0] if len(texts) == 1 else "\n\n".join(f"Controller {i}\n{text}" for i, text in enumerate(texts))

    def _repr_html_(self) -> str:
        return "".join(svg_element(draw_machine(*pair)) for pair in zip(self.machines, self.usages, strict=True))


def show(
    controllers: Controllers,
    *,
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
    machines = [read_machine(controllers, controller or 0)] if one else read_machines(controllers)
    loaded = None if mission is None else load_mission(mission)
    path = None if out is None else output_path(out, overwrite, (*FIGURE_FORMATS, ".dot", ".gv"))
    if loaded and log:
        raise InputError("give either --mission or --log")
    usages: list[Usage | None] = [None] * len(machines)
    if loaded:
        consecutive_seeds(seed, runs, len(machines))  # refuses too many
        usages = [
            Usage.of(m, trace(loaded, m, runs=runs, seed=seed, noise=noise, simulator=simulator)) for m in machines
        ]
    if log:
        from swarmsmith.reports.run_logs import logged_ticks

        usages = [Usage.of_ticks(machine, logged_ticks(machine, listed(log))) for machine in machines]
    if path and path.suffix.lower() in FIGURE_FORMATS:
        save_figure(draw_machine(machines[0], usages[0]), path)
    elif path:
        write_text(path, dot_text(machines[0], usages[0]))
    return Portraits(machines, usages, _lacking(controllers, loaded))


def _lacking(controllers: Controllers, mission: Mission | None) -> set[str]:
    if mission:
        return lacking_in(describe(mission))
    with suppress(InputError):  # a damaged result leaves its controller usable
        if design := design_of(controllers):
            return lacking_in(design.settings["mission"])
    return set()


def _in_words(machine: Machine, usage: Usage | None, lacking: Collection[str]) -> str:
    if usage is None:
        return machine.describe(lacking)
    remarks = []
    for index, firings in enumerate(usage.firings):
        remarks.append(f"{usage.share_text(index)} of the time")
        remarks += [f"taken {count:,} times" if count else "never taken" for count in firings]
    lines = [f"{line}  [{text}]" for line, text in zip(machine.describe(lacking).splitlines(), remarks, strict=True)]
    return "\n".join(lines + [f"Broken  [{usage.broken:.0%} of the time]"] * (usage.broken > 0))
