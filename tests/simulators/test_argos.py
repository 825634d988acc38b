"""The ARGoS wrapper's own promises, against real ARGoS."""

import os
import signal
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

from support import COMMAND, GATHER, changed, inside_argos, is_gone, swarmsmith, wait_until
from swarmsmith import RunFailed, load_mission, parse_machine
from swarmsmith.missions import Noise
from swarmsmith.simulators import Run
from swarmsmith.simulators.argos.pool import Argos
from swarmsmith.simulators.scene import scene_text

pytestmark = pytest.mark.argos

RUN = Run(parse_machine(GATHER), 77)


def runs_under_way(parent=None):
    """A run is a worker's child."""
    try:
        return [run for worker in (parent or psutil.Process()).children() for run in worker.children()]
    except psutil.NoSuchProcess:
        return []


def sabotage(action, times):
    def strike():
        struck = set()
        while len(struck) < times:
            (run, *_) = wait_until(lambda: set(runs_under_way()) - struck)
            action(run)
            struck.add(run)

    thread = threading.Thread(target=strike)
    thread.start()
    return thread


@pytest.mark.parametrize(
    "action",
    [lambda run: run.send_signal(signal.SIGSEGV), lambda run: run.parent().kill(), lambda run: run.suspend()],
    ids=["crash", "dead worker", "hang"],
)
def test_a_run_that_fails_once_is_retried(action):
    earlier = psutil.Process().children()  # a dask cluster in another test leaves Python's resource tracker
    with Argos(load_mission("aac"), jobs=1, timeout=3) as engine:
        expected = engine.score([RUN])
        wait_until(lambda: not runs_under_way())
        saboteur = sabotage(action, times=1)
        assert engine.score([RUN]) == expected
        saboteur.join()
    assert psutil.Process().children(recursive=True) == earlier


def test_a_run_that_keeps_crashing_is_reported_with_its_controller_and_seed():
    with Argos(changed("aac", duration=1000), jobs=1) as engine:
        saboteur = sabotage(lambda run: run.send_signal(signal.SIGSEGV), times=3)
        with pytest.raises(RunFailed, match=r"seed 77 failed: ARGoS crashed: Segmentation") as failure:
            engine.score([RUN])
        saboteur.join()
    assert GATHER in str(failure.value)


def test_a_run_that_keeps_hanging_is_reported():
    with (
        Argos(changed("aac", duration=10_000), timeout=0.3) as engine,
        pytest.raises(RunFailed, match="no answer"),
    ):
        engine.score([RUN])


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_worker_outlives_its_parent(blow):
    Path("long.toml").write_text(
        'duration = 20000\narena = {sides = 4, apothem = 2}\nswarm.robots = 200\nobjective.kind = "coverage"'
    )
    Path("one.fsm").write_text(GATHER)
    command = [*COMMAND, "evaluate", "long.toml", "one.fsm", "--simulator", "argos", "--jobs", "2"]
    with psutil.Popen(command, stderr=subprocess.PIPE) as parent:
        wait_until(lambda: len(runs_under_way(parent)) == 2)
        family = parent.children(recursive=True)
        parent.send_signal(blow)
        assert b"Traceback" not in parent.stderr.read()
    wait_until(lambda: all(map(is_gone, family)), seconds=10)


@pytest.mark.parametrize("name", ["aac", "shelter"])
def test_our_medium_links_the_same_robots_as_the_stock_one_on_every_tick(name):
    mission = changed(name, duration=60)
    code = f"""
argos.start({RUN.controller.bundle()!r}, 5)
answer = []
while argos.step():
    ours, stock = argos.radio_links(False), argos.radio_links(True)
    answer.append([ours == [sorted(senders) for senders in stock], sum(map(len, ours))])
"""
    same, links = zip(*inside_argos(mission, Noise(), scene_text(mission, Noise()), code), strict=True)
    assert len(same) == 600 and all(same) and min(links) > 20


def test_argos_is_the_default_and_needs_no_environment():
    Path("one.fsm").write_text(GATHER)
    Path("plugins").mkdir()
    Path("plugins/libbroken.so").write_text("not a library")
    bare = {"PATH": os.defpath, "ARGOS_PLUGIN_PATH": str(Path("plugins").resolve())}
    finished = swarmsmith("evaluate", "aac", "one.fsm", "--runs", 1, env=bare)
    assert finished.returncode == 0
    assert "Simulator: argos" in finished.stderr
