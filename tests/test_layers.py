"""Each folder uses only those before it, in Python and in C++."""

import ast
import re

import pytest

import swarmsmith
from support import ROOT

PACKAGE = ROOT / "python/swarmsmith"
PYTHON = [
    *("_core", "errors", "storage", "display", "robots", "libraries", "architectures", "missions", "simulators"),
    *("exploration", "methods", "designs", "analysis", "reports", "studies", "robustness", "exports", "cli"),
]
CPP = [
    *("controllers", "cpp/mission", "argos_loops", "cpp/simulator", "cpp/exploration", "cpp/kernel", "cpp/bindings"),
]


def layers_used(source):
    """The API's own names count as the layer in which they are defined."""

    def layer(dotted):
        parts = dotted.split(".")
        if len(parts) == 1:
            return "cli"  # through `import swarmsmith`, it could reach anything
        return parts[1] if parts[1] in PYTHON else getattr(swarmsmith, parts[1]).__module__.split(".")[1]

    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {layer(name) for name in names if name.split(".")[0] == "swarmsmith"}


@pytest.mark.parametrize(
    ("line", "layer"),
    [
        ("from swarmsmith import study", "studies"),
        ("from swarmsmith import reports", "reports"),
        ("import swarmsmith.exports.ssh", "exports"),
        ("import swarmsmith", "cli"),
        ("def later():\n    from swarmsmith.reports.panels import x", "reports"),
    ],
)
def test_every_form_of_import_is_seen(line, layer):
    assert layers_used(line) == {layer}


def test_python_imports_point_one_way():
    upwards = []
    for path in PACKAGE.rglob("*.py"):
        if not (own := path.relative_to(PACKAGE).parts[0].removesuffix(".py")).startswith("__"):
            upwards += [
                (path.name, used) for used in layers_used(path.read_text()) - set(PYTHON[: PYTHON.index(own) + 1])
            ]
    assert upwards == []


def test_cpp_includes_point_one_way():
    def rank(path):
        return next(index for index, folder in enumerate(CPP) if path.startswith(f"{folder}/"))

    paths = [path for folder in CPP for path in (ROOT / folder).rglob("*.[ch]pp")]
    includes = [(path, name) for path in paths for name in re.findall(r'#include "(.*)"', path.read_text())]
    assert len(includes) > 100
    assert [(path.name, name) for path, name in includes if rank(name) > rank(str(path.relative_to(ROOT)))] == []


def test_only_their_own_package_and_the_doors_to_it_know_of_machines():
    knowing = {
        str(path.relative_to(PACKAGE))
        for path in PACKAGE.rglob("*.py")
        if re.search(r"\b(Machine|State|Transition)\b(?! \d)", path.read_text()) and "architectures" not in path.parts
    }
    assert knowing == {"__init__.py", "cli/protocols.py"}  # the second writes AutoMoDe's histories
