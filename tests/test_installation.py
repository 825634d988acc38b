"""What `doctor` says of each way in which ARGoS can be missing, and the package's layers."""

import ast
from importlib.resources import files
from pathlib import Path

import pytest

from support import ROOT
from swarmsmith.simulators.argos import installation

LAYERS = [
    {"_core", "errors", "files", "formatting", "documents", "records", "selection", "spreadsheets", "tables"},
    *({name} for name in ("machines", "missions", "simulators", "methods", "designs")),
    {"evaluation", "tracing", "calibration", "diagnosis"},
    *({name} for name in ("analysis", "reports", "studies", "exports", "cli")),
]


@pytest.mark.parametrize(
    ("at_build", "on_path", "status", "remedy"),
    [
        ("absent", None, "not installed", "Install ARGoS"),
        ("absent", "/prefix/bin/argos3", "not found when Swarmsmith was built", "Check that it has the argos3-epuck"),
        ("wrong-epuck", "/prefix/bin/argos3", "only its own e-puck", "Install the argos3-epuck"),
        ("other-compiler", "/prefix/bin/argos3", "another compiler", "Set CXX"),
        ("disabled", None, "built without ARGoS", "from its source"),
    ],
)
def test_each_way_of_missing_argos_has_its_own_next_step(monkeypatch, at_build, on_path, status, remedy):
    Path("argos_status.txt").write_text(f"{at_build}\n/prefix\n")
    monkeypatch.setattr(installation, "files", lambda package: Path())
    monkeypatch.setattr(installation, "worker_command", lambda: None)
    monkeypatch.setattr(installation.shutil, "which", lambda *names, **options: on_path)
    found = installation.find_installation.__wrapped__()
    assert (found.usable, status in found.status, remedy in found.remedy) == (False, True, True)


def test_the_package_ships_its_types():
    assert all(files("swarmsmith").joinpath(name).is_file() for name in ("py.typed", "_core.pyi"))


def test_imports_point_one_way():
    rank = {name: level for level, names in enumerate(LAYERS) for name in names}
    package, upwards = ROOT / "python/swarmsmith", set()
    for path in package.rglob("*.py"):
        own = path.relative_to(package).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())) if not own.startswith("__") else ():
            is_ours = isinstance(node, ast.ImportFrom) and node.module.startswith("swarmsmith.")
            if is_ours and rank[node.module.split(".")[1]] > rank[own]:
                upwards.add(f"{path.stem} -> {node.module}")
    # The notebook hooks.
    assert upwards == {"machine -> swarmsmith.reports", "mission -> swarmsmith.reports"}
