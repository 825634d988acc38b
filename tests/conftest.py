import os
import signal

import pytest
from hypothesis import settings

from swarmsmith.simulators.argos.installation import find_installation

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("thorough", deadline=None, max_examples=2000, database=None)
settings.load_profile("quick")


# A shell starts background jobs with Ctrl-C ignored, and the tests and their children need it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption(
        "--require-argos",
        action="store_true",
        default=os.environ.get("SWARMSMITH_ARGOS") == "ON",
        help="fail the ARGoS tests, rather than skip them, where ARGoS is absent",
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("argos") and not (installation := find_installation()).usable:
        (pytest.fail if item.config.getoption("--require-argos") else pytest.skip)(installation.status)


@pytest.fixture(params=["builtin", pytest.param("argos", marks=pytest.mark.argos)])
def simulator(request):
    """The name of each simulator in turn."""
    return request.param


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
