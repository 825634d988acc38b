"""An export's files, before they are written."""

from importlib.resources import files
from pathlib import Path
from string import Template

Contents = dict[str, str | bytes]  # by their paths within the folder

CONTROLLER_SOURCES = ("controllers/*", "controllers/modules/*", "controllers/architectures/*", "controllers/robots/*")
_SOURCES = Path(str(files("swarmsmith").joinpath("sources")))


def sources(*patterns: str) -> Contents:
    """The very files that the simulators were compiled from."""
    paths = (path for pattern in patterns for path in sorted(_SOURCES.glob(pattern)) if path.is_file())
    return {path.relative_to(_SOURCES).as_posix(): path.read_bytes() for path in paths}


def from_template(name: str, **values: object) -> str:
    text = files("swarmsmith.exports").joinpath(f"templates/{name}").read_text(encoding="utf-8")
    return Template(text).safe_substitute(values)
