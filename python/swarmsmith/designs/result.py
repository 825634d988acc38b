"""A finished design, in memory and in its folder."""

import html
import json
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from swarmsmith.designs.settings import Settings
from swarmsmith.errors import InputError
from swarmsmith.files import PathLike, read_text, write_table, write_text
from swarmsmith.formatting import format_score, score_table
from swarmsmith.machines import Machine, parse_machine
from swarmsmith.machines.reading import CONTROLLER_FILE

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
RESULT_FILE = "result.json"
HISTORY_FILE = "history.csv"


@dataclass(frozen=True)
class Design:
    controller: Machine
    runs: int  # spent by the search
    stopped_by: str  # "budget", "time" or "method"
    seeds: list[int]  # of the assessment; the search saw none of them
    scores: dict[str, list[float]]  # on those seeds, by noise model
    assessed_on: str  # the simulator
    finalists: list[dict[str, Any]]  # with --finish-on: each one's controller, and its runs and mean in the race
    settings: Settings = field(repr=False)
    folder: Path | None = None
    rows: list[dict[str, object]] | None = field(default=None, repr=False, compare=False)

    @property
    def score(self) -> float:
        """The mean score under the noise model that it was designed for."""
        return fmean(self.scores[self.settings["noise"]])

    @cached_property
    def history(self) -> "pd.DataFrame":
        """The search's best so far, step by step. `controller` is filled in where it changed."""
        import pandas as pd

        if self.rows is not None or self.folder is None:
            return pd.DataFrame(self.rows)
        table = pd.read_csv(self.folder / HISTORY_FILE)
        return table.assign(controller=table.controller.str.removeprefix("'"))

    def summary(self) -> str:
        fresh = f"Scores on {len(self.seeds)} fresh seeds ({self.assessed_on})"
        race = "".join(
            f"Finalist {i}: mean {format_score(each['mean'])} over {each['runs']} runs on {self.assessed_on}"
            f"{', chosen' if each['controller'] == str(self.controller) else ''}\n"
            for i, each in enumerate(self.finalists)
        )
        return f"{race}Designed with {self.runs:,} runs. {fresh}:\n{score_table('noise', self.scores)}"

    def __str__(self) -> str:
        return f"{self.controller.describe()}\n\n{self.summary()}"

    def _repr_html_(self) -> str:
        return f"{self.controller._repr_svg_()}<pre>{html.escape(self.summary())}</pre>"

    def save(self, folder: Path) -> None:
        """The result file comes last, and marks the design as finished."""
        write_table(folder / HISTORY_FILE, self.history)
        write_text(folder / CONTROLLER_FILE, f"{self.controller}\n")
        record = {
            "controller": str(self.controller),
            "mean_scores": {noise: fmean(scores) for noise, scores in self.scores.items()},
            **{name: getattr(self, name) for name in _STORED},
        }
        write_record(folder / RESULT_FILE, record)


_STORED = ("runs", "stopped_by", "assessed_on", "seeds", "scores", "finalists", "settings")


def is_finished(folder: Path) -> bool:
    return (folder / RESULT_FILE).exists() and (folder / HISTORY_FILE).exists()


def load_design(folder: PathLike) -> Design:
    path = Path(folder, RESULT_FILE)
    record = read_record(path, "controller", *_STORED)
    return Design(parse_machine(record["controller"]), **{name: record[name] for name in _STORED}, folder=path.parent)


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, "swarmsmith": version("swarmsmith"), **record}, indent=1) + "\n")


def read_record(path: Path, *keys: str) -> dict[str, Any]:
    try:
        record = json.loads(read_text(path, megabytes=64))
    except json.JSONDecodeError:
        record = None
    if isinstance(record, dict) and record.get("format", FORMAT) != FORMAT:
        raise InputError(f"{path} has format {record['format']}, from a later Swarmsmith; upgrade to open it")
    if not isinstance(record, dict) or not all(key in record for key in keys):
        raise InputError(f"{path} is damaged, or not Swarmsmith's; move it away, or choose another folder")
    return record
