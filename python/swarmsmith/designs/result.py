"""A finished design, in memory and in its folder."""

import html
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from swarmsmith.architectures import Controller
from swarmsmith.architectures.reading import CONTROLLER_FILE, parse_controller
from swarmsmith.designs.history import History, read_history
from swarmsmith.designs.rechecking import Sample
from swarmsmith.designs.settings import Settings, lacking_in
from swarmsmith.display.scores import format_score, score_table
from swarmsmith.errors import InputError
from swarmsmith.libraries import LIBRARY_FILE, Library, load_library
from swarmsmith.simulators import Run
from swarmsmith.storage.csv_writing import write_table
from swarmsmith.storage.files import PathLike, as_path, write_text
from swarmsmith.storage.identity import describe
from swarmsmith.storage.json_files import DESIGN_FORMAT, read_record, write_record

if TYPE_CHECKING:
    import pandas as pd

RESULT_FILE = "result.json"
HISTORY_FILE = "history.csv"


class LibraryChanged(InputError):
    """The library in a design's folder is no longer the one that the design was made with."""


@dataclass(frozen=True)
class Design:
    controller: Controller
    runs: int  # spent by the search
    stopped_by: str  # "budget", "time" or "method"
    seeds: list[int]  # of the assessment; the search saw none of them
    scores: dict[str, list[float]]  # on those seeds, by noise model, and then by variant
    assessed_on: str  # the simulator
    finalists: list[dict[str, Any]]  # with --finish-on: each one's controller, and its runs and mean in the race
    settings: Settings = field(repr=False)
    measures: dict[str, float] = field(default_factory=dict)  # a Khepera's means in the assessment, such as repairs
    argos: list[str] = field(default_factory=list)  # the version and build of each ARGoS that gave a score
    folder: Path | None = None
    rows: History | None = field(default=None, repr=False, compare=False)

    @property
    def score(self) -> float:
        """The mean score on its first mission and noise model, with no key varied."""
        return fmean(self.scores[self.settings["noise"]])

    @cached_property
    def history(self) -> "pd.DataFrame":
        """The search's best so far, step by step. `controller` is filled in where it changed."""
        return self.rows.frame() if self.rows else read_history(Path(self.folder or "", HISTORY_FILE))

    def assessment(self) -> Sample:
        """Its runs on fresh seeds, to be made again."""
        sample = Sample()
        sample.add([Run(self.controller, seed) for seed in self.seeds], self.scores[self.settings["noise"]])
        return sample

    def summary(self) -> str:
        quantity = "Costs" if self.settings["mission"]["goal"] == "minimise" else "Scores"
        fresh = f"{quantity} on {len(self.seeds)} fresh seeds ({self.assessed_on})"
        means = ", ".join(f"{name} {value:.3g}" for name, value in self.measures.items())
        means = means and f"\nMeans: {means}"
        race = "".join(
            f"Finalist {i}: mean {format_score(each['mean'])} over {each['runs']} runs on {self.assessed_on}"
            f"{', chosen' if each['controller'] == str(self.controller) else ''}\n"
            for i, each in enumerate(self.finalists)
        )
        table = score_table("noise or variant" if "variation" in self.settings else "noise", self.scores)
        return f"{race}Designed with {self.runs:,} runs. {fresh}:\n{table}{means}"

    def __str__(self) -> str:
        return f"{self.controller.describe(lacking_in(self.settings['mission']))}\n\n{self.summary()}"

    def _repr_html_(self) -> str:
        return f"{self.controller._repr_svg_()}<pre>{html.escape(self.summary())}</pre>"

    def save(self, folder: Path) -> None:
        """The result file comes last, and marks the design as finished. A controller there may have been edited."""
        write_table(folder / HISTORY_FILE, self.history)
        if not (folder / CONTROLLER_FILE).exists():
            write_text(folder / CONTROLLER_FILE, f"{self.controller}\n")
        record = {
            "controller": str(self.controller),
            "mean_scores": {noise: fmean(scores) for noise, scores in self.scores.items()},
            **{name: getattr(self, name) for name in _STORED},
            **({"measures": self.measures} if self.measures else {}),
            **({"argos": self.argos} if self.argos else {}),
        }
        write_record(folder / RESULT_FILE, record, DESIGN_FORMAT)


_STORED = ("runs", "stopped_by", "assessed_on", "seeds", "scores", "finalists", "settings")


def is_finished(folder: Path) -> bool:
    return (folder / RESULT_FILE).exists() and (folder / HISTORY_FILE).exists()


def load_design(folder: PathLike) -> Design:
    path = as_path(folder) / RESULT_FILE
    record = read_record(path, "controller", *_STORED, newest=DESIGN_FORMAT)
    stored = {name: record[name] for name in (*_STORED, "measures", "argos") if name in record}
    controller = parse_controller(record["controller"], _library_of(record["settings"], path.parent))
    return Design(controller, **stored, folder=path.parent)


def _library_of(settings: Settings, folder: Path) -> Library | None:
    if "digest" not in (wanted := settings.get("library", {})):
        return None
    if describe(library := load_library(folder / LIBRARY_FILE)) != wanted:
        raise LibraryChanged(
            f"{folder / LIBRARY_FILE} has been changed since the design was made; put it back, and edit a copy"
        )
    return library
