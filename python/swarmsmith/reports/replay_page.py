"""A replay as one HTML page that needs nothing else."""

import base64
import json
import math
from importlib.resources import files

import numpy as np

from swarmsmith.missions.scenery import LED_COLOURS
from swarmsmith.reports.recording import MARK_SECONDS, Recording

_MOST_SAMPLES, _MOST_FRAMES = 1_300_000, 20_000  # which keeps a page near 12 MB


def page_html(recording: Recording) -> str:
    mission, trajectory, scenes = recording.mission, recording.trajectory, recording.scenes()
    bounds, (leds, is_sending) = scenes[0][1].bounds, recording.signals()
    rows = recording.rows(min(_MOST_SAMPLES // mission.swarm.robots, _MOST_FRAMES))
    low, high = np.reshape(bounds, (2, 2))
    # Seven bytes per robot and frame: x and y as shares of the picture, the heading, the state, and the signals.
    fields = [("place", "<u2", 2), ("heading", "u1"), ("state", "u1"), ("signals", "u1")]
    samples = np.empty(trajectory.states[rows].shape, fields)
    samples["signals"] = leds[rows] + 8 * is_sending[rows]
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
        "scenes": [(time, scenery.layers) for time, scenery in scenes],
        "events": sorted((time, name) for name, time in trajectory.world.events.items() if time),
        "ledColours": list(LED_COLOURS.values()),
        "signals": ["A ring shows a robot's LED."] * bool(leds.any())
        + ["A white dot shows that a robot sends a message."] * bool(is_sending.any()),
        "bounds": bounds,
        "robots": mission.swarm.robots,
        "radius": mission.robot_radius,
        "times": trajectory.times[rows].tolist(),
        "scores": [None if math.isnan(score := recording.scores[row]) else score for row in rows],
        "samples": base64.b64encode(samples.tobytes()).decode(),
    }
    template = files("swarmsmith.reports").joinpath("replay.html").read_text(encoding="utf-8")
    # With no "<" in it, nothing that a user wrote can end the script element.
    return template.replace("{{data}}", json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
