import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from bench_robot import BenchRobot

from support import GATHER, ROOT
from swarmsmith import export


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A Pi-puck export after `make`, and the library that puts a bench robot behind its I2C calls."""
    folder = export(GATHER, "pi-puck", tmp_path_factory.mktemp("robot")).folder
    made = subprocess.run(["make", "-s"], cwd=folder, capture_output=True, text=True, check=False)
    assert (made.returncode, made.stderr) == (0, "")
    shim = ROOT / "tests/exports/harness/i2c_shim.c"
    subprocess.run(["cc", "-shared", "-fPIC", shim, "-o", folder / "shim.so"], check=True)
    return folder


@pytest.fixture
def bench():
    """Makes bench robots. Their folder has a short name, as a socket's path must."""
    robots = []
    with tempfile.TemporaryDirectory() as folder:

        def make(model):
            robots.append(BenchRobot(model, Path(folder, f"bus{len(robots)}")))
            return robots[-1]

        yield make
        for robot in robots:
            robot.close()


@pytest.fixture
def launch(built):
    """Starts the robot's program on a bench robot, in the current folder."""
    for name in ("mission.txt", "controller.fsm", "controller.json"):
        shutil.copy(built / name, name)
    started = []

    def start(robot, *words):
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE) | {"stderr": subprocess.STDOUT, "text": True}
        command = [built / "robot", *map(str, words), "--bus", robot.bus]
        started.append(subprocess.Popen(command, env=os.environ | {"LD_PRELOAD": str(built / "shim.so")}, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
