"""Progress on standard error: a bar in a terminal, and now and then a line in a log."""

import sys
import time
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from swarmsmith.display.scores import format_score
from swarmsmith.simulators import Observer, Simulator

_SECONDS_BETWEEN_LINES = 30


class ProgressDisplay(Observer):
    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = BarColumn(), TextColumn("{task.description}"), TimeRemainingColumn()
        self._bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._folder: Path | None = None
        self._last_line = time.monotonic()

    def started(self, simulator: Simulator, total: int, done: int, folder: Path | None) -> None:
        hint = "; --simulator builtin is over 100 times faster" if simulator.name == "argos" and total > 500 else ""
        self.planned(f"Simulator: {simulator}{hint}", total, done, folder)

    def planned(self, outline: str, total: int, done: int, folder: Path | None) -> None:
        print(outline, file=sys.stderr)
        if done:
            print(f"Resuming {folder} from {done:,} runs", file=sys.stderr)
        self._total, self._folder = total, folder
        for earlier in self._bar.task_ids:
            self._bar.remove_task(earlier)
        self._task = self._bar.add_task("", total=total, completed=done)
        self._bar.start()

    def advanced(self, done: int, score: float | None) -> None:
        status = f"{done:,} of {self._total:,} runs" + ("" if score is None else f", best {format_score(score)}")
        self._bar.update(self._task, completed=done, description=status)
        if self._bar.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            print(status, file=sys.stderr)
            self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if kind and self._folder:
            print(
                f"Stopped. The work so far is in {self._folder}, and the same command resumes it.",
                file=sys.stderr,
            )
