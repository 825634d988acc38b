"""How long a study should take, from a few runs on one of its workers."""

from collections.abc import Mapping
from concurrent.futures import wait

from swarmsmith.architectures.machine import Space
from swarmsmith.studies.jobs import Setup
from swarmsmith.studies.workers import Workers

_SEARCH_OVERHEAD = 1.15  # the methods' own work, and that designed controllers cost more than random ones


def time_estimate(runs: Mapping[Setup, int], own_seconds: float, workers: Workers) -> str:
    if not (present := workers.present()):
        return "The time is unknown until the scheduler has workers; waiting for them."
    pace: dict[tuple[str, str], float] = {}  # seconds per robot and tick
    seconds = own_seconds / len(present)
    for setup, count in runs.items():
        size, kind = setup.mission.ticks * setup.mission.swarm.robots, (setup.simulator, setup.mission.name)
        if count and kind not in pace:
            pilot = present[0].submit("pilot", setup, Space(library=setup.mission.robot_type.default_library))
            while not wait([pilot], timeout=1).done:
                workers.present()  # which notices a lost worker
            if pilot.exception():
                return "The time is unknown, for a trial run failed."
            pace[kind] = pilot.result() / size
        seconds += count * size * pace.get(kind, 0) * _SEARCH_OVERHEAD / len(present)
    return f"That should take about {duration(seconds)} on {len(present)} core{'s' * (len(present) > 1)}."


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(1, seconds):.0f} s"
