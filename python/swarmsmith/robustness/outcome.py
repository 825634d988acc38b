"""What `stress` comes to: a table, a figure, and what each controller depends on."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from swarmsmith.display.figures import svg_element
from swarmsmith.display.scores import format_score
from swarmsmith.missions.variants import value_text
from swarmsmith.robustness.curves import Curve
from swarmsmith.robustness.figure import draw_stress
from swarmsmith.robustness.sweeps import key_in_words

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Stress:
    curves: Sequence[Curve] = field(repr=False)
    seeds: range
    noise: str
    simulator: str

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each run. Those at the usual values stand once for each key."""
        return pd.concat(
            (
                pd.DataFrame(
                    {
                        "mission": curve.group.mission.name,
                        "group": curve.group.name,
                        "controller": np.repeat(list(curve.group.controllers), len(self.seeds)),
                        "key": curve.sweep.key,
                        "value": value_text(point.value) if isinstance(point.value, list) else point.value,
                        "is_usual": point.value == curve.sweep.usual,
                        "seed": np.tile(self.seeds, len(point.scores)),
                        "score": point.scores.ravel(),
                        "noise": self.noise,
                        "simulator": self.simulator,
                        "goal": curve.group.mission.goal,
                    }
                )
                for curve in self.curves
                for point in curve.points
            ),
            ignore_index=True,
        )

    @property
    def findings(self) -> dict[str, list[str]]:
        """By mission and group, lines such as "depends on ground noise being under 0.06"."""
        return {name: [line for curve in own for line in curve.needs()] for name, own in self._by_group().items()}

    def figure(self) -> "Figure":
        return draw_stress(self.curves)

    def _by_group(self) -> dict[str, list[Curve]]:
        groups: dict[str, list[Curve]] = {}
        for curve in self.curves:
            groups.setdefault(", ".join(filter(None, [curve.group.mission.name, curve.group.name])), []).append(curve)
        return groups

    def _section(self, name: str, curves: list[Curve]) -> str:
        usual, width = curves[0].usual, max(len(key_in_words(curve.sweep.key)) for curve in curves)
        quantity = "score" if curves[0].group.mission.goal == "maximise" else "cost"
        origin = f"over {usual.size:,} runs ({self.noise}, {self.simulator})"
        heading = f"{name}: mean {quantity} {format_score(usual.mean())} {origin}."
        if not usual.mean():
            return f"{heading} No loss can be given as a share of that."
        lines = [f"{heading} Its change with:"]
        for curve in curves:
            sign = -1 if quantity == "score" else 1
            changes = [
                f"{_shown(point.value)}: {sign * point.loss:+z.0%}"
                for point in curve.points
                if point.scores is not usual
            ]
            lines.append(
                f"  {key_in_words(curve.sweep.key):{width}}  {'  '.join(changes)}{' (per robot)' * curve.is_per_robot}"
            )
        limit = f"{100 * curves[0].tolerance:.3g} %"
        found = [f"  It {line}." for line in self.findings[name]]
        return "\n".join(
            [*lines, *([f"To lose less than {limit}:", *found] if found else [f"It never clearly loses {limit}."])]
        )

    def __str__(self) -> str:
        return "\n\n".join(self._section(name, curves) for name, curves in self._by_group().items())

    def _repr_html_(self) -> str:
        return f"{svg_element(self.figure())}<pre>{html.escape(str(self))}</pre>"


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else value_text(value)
