"""A machine as a diagram.

Each state is a card that lists its transitions. Arrows down run on the right and arrows up on the left, in a
track for each target, so nothing overlaps a label, however many transitions there are.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate
from typing import TYPE_CHECKING

from swarmsmith.architectures.machine.parts import State, label
from swarmsmith.architectures.usage import Usage
from swarmsmith.display.figures import FAINT, INK, state_colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from swarmsmith.architectures.machine.machine import Machine

# In inches, with y running down.
_LEAST_WIDTH, _HEADER, _ROW, _GAP, _TRACK, _MARGIN, _START = 4.0, 0.36, 0.25, 0.2, 0.15, 0.12, 0.32


def draw_machine(machine: Machine, usage: Usage | None = None) -> Figure:
    from matplotlib.figure import Figure

    width = _card_width(machine, usage)
    heights = [_HEADER + _ROW * len(state.transitions) + 0.06 * bool(state.transitions) for state in machine.states]
    tops = list(accumulate((height + _GAP for height in heights), initial=0.0))
    down = sorted({t.target for source, _, t in machine.edges() if t.target > source})
    up = sorted({t.target for source, _, t in machine.edges() if t.target < source}, reverse=True)
    left, right = -_TRACK * (len(up) + 1) - _MARGIN, width + _TRACK * (len(down) + 1) + _MARGIN
    top, bottom = -_START - _MARGIN, tops[-1] - _GAP + _MARGIN

    figure = Figure(figsize=(right - left, bottom - top))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    axes.plot(width / 2, 0.04 - _START, "o", color=INK, markersize=6)
    _arrow(axes, [(width / 2, 0.04 - _START), (width / 2, 0)], INK)
    for index, state in enumerate(machine.states):
        _card(axes, index, state, (tops[index], width, heights[index]), usage)
    for source, index, transition in machine.edges():
        target, y = transition.target, tops[source] + _HEADER + 0.03 + _ROW * (index + 0.5)
        unused = usage is not None and not usage.firings[source][index]
        words = f"to {target}:  {label(transition)}"
        axes.text(0.14, y, words, va="center", fontsize=8.5, color=FAINT if unused else INK)
        if unused:
            axes.text(width - 0.08, y, "never", va="center", ha="right", fontsize=7, style="italic", color=FAINT)
        side = width if target > source else 0
        track = width + _TRACK * (down.index(target) + 1.6) if side else -_TRACK * (up.index(target) + 1.6)
        arrival = tops[target] + _HEADER / 2
        colour = FAINT if unused else state_colour(target)
        axes.plot(side, y, "o", color=colour, markersize=4, zorder=4)
        _arrow(axes, [(side, y), (track, y), (track, arrival), (side, arrival)], colour, dashed=unused)
    return figure


def _card_width(machine: Machine, usage: Usage | None) -> float:
    """Enough for the longest label, and for the remark beside it."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    def inches(texts: Iterable[str], font: FontProperties) -> float:
        sizes = (text_to_path.get_text_width_height_descent(text, font, ismath=False) for text in set(texts))
        return max((size[0] for size in sizes), default=0) / 72

    headings = inches(map(label, machine.states), FontProperties(size=9.5, weight="bold")) + (1.7 if usage else 0.6)
    rows = inches((label(t) for _, _, t in machine.edges()), FontProperties(size=8.5)) + (1.1 if usage else 0.7)
    return max(_LEAST_WIDTH, headings, rows)


def _card(axes: Axes, index: int, state: State, box: tuple[float, float, float], usage: Usage | None) -> None:
    from matplotlib.patches import FancyBboxPatch, Rectangle

    top, width, height = box
    colour, rounded = state_colour(index), "round,pad=0,rounding_size=0.06"
    card = FancyBboxPatch((0, top), width, height, rounded, fill=False, edgecolor=colour, linewidth=1.4, zorder=3)
    axes.add_patch(card)
    for share, alpha in [(1.0, 0.16), *([(usage.shares[index], 0.3)] if usage else [])]:
        bar = axes.add_patch(Rectangle((0, top), width * share, _HEADER, facecolor=colour, alpha=alpha))
        bar.set_clip_path(card)
    middle = top + _HEADER / 2
    axes.text(0.14, middle, f"{index}   {label(state)}", va="center", fontsize=9.5, weight="bold", color=INK)
    if usage:
        share_text = f"{usage.share_text(index)} of the time"
        axes.text(width - 0.1, middle, share_text, va="center", ha="right", fontsize=8.5, color=INK)


def _arrow(axes: Axes, points: list[tuple[float, float]], colour: str, dashed: bool = False) -> None:
    from matplotlib.patches import Polygon

    (from_x, from_y), (x, y) = points[-2:]
    size = 0.09 / (abs(x - from_x) + abs(y - from_y))
    dx, dy = (x - from_x) * size, (y - from_y) * size
    layer = 1 if dashed else 2
    xs, ys = zip(*points[:-1], (x - dx, y - dy), strict=True)
    axes.plot(xs, ys, color=colour, linewidth=1 if dashed else 1.4, linestyle=":" if dashed else "-", zorder=layer)
    head = [(x, y), (x - dx - dy / 2, y - dy + dx / 2), (x - dx + dy / 2, y - dy - dx / 2)]
    axes.add_patch(Polygon(head, facecolor=colour, zorder=layer))


def dot_text(machine: Machine, usage: Usage | None = None) -> str:
    """For Graphviz."""
    lines = [
        "rankdir=LR",
        'node [shape=box, style=rounded, penwidth=2, fontname="Helvetica"]',
        'edge [fontname="Helvetica", fontsize=10]',
        "start [shape=point]",
        "start -> s0",
    ]
    for index, state in enumerate(machine.states):
        share = rf"\n{usage.share_text(index)} of the time" if usage else ""
        lines.append(f's{index} [label="{index}: {label(state)}{share}", color="{state_colour(index)}"]')
    for source, index, transition in machine.edges():
        style = f', style=dotted, fontcolor="{FAINT}"' if usage and not usage.firings[source][index] else ""
        lines.append(f's{source} -> s{transition.target} [label="{label(transition)}"{style}]')
    return "digraph machine {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
