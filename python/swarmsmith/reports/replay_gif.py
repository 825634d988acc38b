"""A replay as an animated GIF."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from swarmsmith.display.figures import INK
from swarmsmith.display.scores import format_score
from swarmsmith.missions.scenery import LED_COLOURS
from swarmsmith.reports.recording import MARK_SECONDS, Recording
from swarmsmith.storage.files import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_FRAMES, _MILLISECONDS, _MOST_IN_LEGEND = 201, 60, 8
_LONGEST_LABEL = 31


def write_gif(recording: Recording, path: Path) -> None:
    from PIL import Image

    frames = list(_frames(recording))
    # One palette for all frames keeps the background still, and the file small.
    samples = np.concatenate([np.asarray(frame) for frame in frames[:: max(1, len(frames) // 8)]])
    palette = Image.fromarray(samples).quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_MILLISECONDS] * len(rest) + [1500]
    with replacing(path) as temporary:
        first.save(temporary, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)


def _shortened(label: str) -> str:
    """So that two fit side by side."""
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _frames(recording: Recording) -> Iterator["Image"]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.collections import EllipseCollection, LineCollection
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch
    from PIL import Image

    states, trajectory, marks = recording.legend(), recording.trajectory, recording.marks()
    radius, times = recording.mission.robot_radius, trajectory.times
    figure = Figure(figsize=(4.6, 5.4), dpi=100, facecolor="white")
    canvas = FigureCanvasAgg(figure)
    axes = figure.add_axes((0.02, 0.14, 0.96, 0.79))
    axes.set_axis_off()
    figure.text(0.03, 0.955, recording.mission.name[:20], weight="bold", color=INK, parse_math=False)
    keys = [Patch(color=colour, label=_shortened(label)) for label, colour in states[:_MOST_IN_LEGEND]]
    keys += [Patch(edgecolor=colour, fill=False, linewidth=1.5, label=label) for label, colour, _ in marks]
    figure.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0.14), ncols=2, frameon=False, fontsize=8.5)
    backgrounds = {}  # by the time from which each holds
    for time, scenery in recording.scenes():
        scenery.draw(axes)
        canvas.draw()  # type: ignore[no-untyped-call]
        backgrounds[time] = canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]
        for patch in list(axes.patches):
            patch.remove()

    size = 2 * radius
    bodies = EllipseCollection(size, size, 0, units="xy", offset_transform=axes.transData, edgecolors="white", lw=0.5)
    rings = EllipseCollection(
        1.7 * size, 1.7 * size, 0, units="xy", offset_transform=axes.transData, facecolors="none", lw=1.8
    )
    dots = EllipseCollection(0.4 * size, 0.4 * size, 0, units="xy", offset_transform=axes.transData, lw=0)
    (leds, is_sending), rims = recording.signals(), ["white", *list(LED_COLOURS.values())[1:]]
    noses = LineCollection([], colors="white", linewidths=0.7)
    for collection in (bodies, noses, dots, rings):
        axes.add_collection(collection, autolim=False)
    status = figure.text(0.97, 0.955, "", ha="right", color=INK, family="monospace")
    for row in recording.rows(_MOST_FRAMES):
        centres, headings, score = trajectory.positions[row], trajectory.headings[row], recording.scores[row]
        bodies.set(offsets=centres, facecolor=[states[state][1] for state in trajectory.states[row]])
        bodies.set(edgecolor=[rims[led] for led in leds[row]], linewidth=np.where(leds[row], 1.5, 0.5))
        dots.set(offsets=centres, facecolor=np.where(is_sending[row], "white", "none"))
        ahead = centres + radius * np.column_stack([np.cos(headings), np.sin(headings)])
        noses.set_segments(list(np.stack([centres, ahead], axis=1)))
        recent = [
            (c, place) for _, c, places in marks for time, *place in places if 0 <= times[row] - time < MARK_SECONDS
        ]
        rings.set(
            offsets=np.reshape([place for _, place in recent], (-1, 2)),
            edgecolor=[c for c, _ in recent],
            visible=bool(recent),
        )
        so_far = "" if math.isnan(score) else f"  {recording.quantity.lower()} {format_score(score):>6}"
        status.set_text(f"{times[row]:.0f} s{so_far}")
        background = backgrounds[max(time for time in backgrounds if time <= times[row])]
        canvas.restore_region(background)  # type: ignore[no-untyped-call]
        for artist in (bodies, noses, dots, rings, status):
            figure.draw_artist(artist)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
