"""A replay as one HTML page that needs nothing else."""

import base64
import json
import math
from importlib.resources import files

import numpy as np

from swarmsmith.missions.scenery import Scenery
from swarmsmith.reports.recording import MARK_SECONDS, Recording

_MOST_SAMPLES, _MOST_FRAMES = 1_500_000, 20_000  # which keeps a page near 12 MB


def page_html(recording: Recording) -> str:
    mission, trajectory, scenery = recording.mission, recording.trajectory, Scenery.of(recording.mission)
    rows = recording.rows(min(_MOST_SAMPLES // mission.swarm.robots, _MOST_FRAMES))
    low, high = np.reshape(scenery.bounds, (2, 2))
    # Six bytes per robot and frame: x and y as shares of the picture, the heading, and the state.
    samples = np.empty(trajectory.states[rows].shape, [("place", "<u2", 2), ("heading", "u1"), ("state", "u1")])
    samples["place"] = ((trajectory.positions[rows] - low) / (high - low) * 65535).round()
    samples["heading"] = (trajectory.headings[rows] / (2 * math.pi) * 256).round() % 256
    samples["state"] = trajectory.states[rows]
    data = {
        "name": mission.name,
        "caption": recording.caption,
        "controller": str(recording.controller),
        "states": recording.legend(),
        "marks": recording.marks(),
        "markSeconds": MARK_SECONDS,
        "quantity": recording.quantity,
        "layers": scenery.layers,
        "bounds": scenery.bounds,
        "robots": mission.swarm.robots,
        "radius": mission.robot_radius,
        "times": trajectory.times[rows].tolist(),
        "scores": [None if math.isnan(score := recording.scores[row]) else score for row in rows],
        "samples": base64.b64encode(samples.tobytes()).decode(),
    }
    template = files("swarmsmith.reports").joinpath("replay.html").read_text(encoding="utf-8")
    # With no "<" in it, nothing that a user wrote can end the script element.
    return template.replace("{{data}}", json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
