"""What `doctor` says of each way in which ARGoS can be missing."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

from swarmsmith import doctor
from swarmsmith.simulators.argos import installation


@pytest.mark.parametrize(
    ("at_build", "on_path", "status", "remedy"),
    [
        ("absent", None, "not installed", "Install ARGoS"),
        ("absent", "/prefix/bin/argos3", "not found when Swarmsmith was built", "Check that it has the argos3-epuck"),
        ("wrong-epuck", "/prefix/bin/argos3", "only its own e-puck", "Install the argos3-epuck"),
        ("other-compiler", "/prefix/bin/argos3", "another compiler", "Set CXX"),
        ("disabled", None, "built without ARGoS", "from its source"),
        ("empty-root", None, "ARGOS_ROOT named /detail", "Set ARGOS_ROOT"),
        ("incomplete", None, "lacked /detail", "Install all of it"),
        ("no-lua", None, "built with Lua", "liblua5.3-dev"),
        ("no-compile", None, "did not compile (/detail)", "Repair it"),
        ("found", None, "extension for the ARGoS in /prefix is gone", "reinstall"),
    ],
)
def test_each_way_of_missing_argos_has_its_own_next_step(monkeypatch, at_build, on_path, status, remedy):
    Path("argos_status.txt").write_text(f"{at_build}\n/prefix\n/detail\n")
    monkeypatch.setattr(installation, "files", lambda package: Path())
    # An extension that an earlier build left behind must not count.
    monkeypatch.setattr(installation, "worker_command", lambda: None if at_build == "found" else ["true"])
    monkeypatch.setattr(installation.shutil, "which", lambda *names, **options: on_path)
    found = installation.find_installation.__wrapped__()
    assert (found.usable, status in found.status, remedy in found.remedy) == (False, True, True)
    assert ("ARGOS_ROOT" in found.remedy) == (at_build not in ("other-compiler", "no-lua", "found"))


@pytest.mark.parametrize(
    ("root", "warns"), [("", False), ("/prefix/", False), ("/plugin:/prefix", False), ("/prefix:/newer", True)]
)
def test_doctor_says_when_argos_root_names_another_argos_than_the_one_in_use(monkeypatch, root, warns):
    installation.find_installation()  # so that its cache keeps the real answer
    monkeypatch.setattr(installation, "_build_record", lambda: ["found", "/prefix", "/plugin"])
    monkeypatch.setenv("ARGOS_ROOT", root)
    assert re.findall(r"ARGOS_ROOT names (\S+), which is not in use", str(doctor())) == ["/newer"] * warns


def test_the_package_ships_its_types():
    assert all(files("swarmsmith").joinpath(name).is_file() for name in ("py.typed", "_core.pyi"))
