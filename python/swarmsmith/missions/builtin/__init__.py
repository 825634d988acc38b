"""The built-in missions, which are ordinary mission files."""

from importlib.resources import files

_FOLDER = files(__name__)
BUILTIN_MISSIONS = tuple(sorted(f.name.removesuffix(".toml") for f in _FOLDER.iterdir() if f.name.endswith(".toml")))


def builtin_text(name: str) -> str:
    return _FOLDER.joinpath(f"{name}.toml").read_text(encoding="utf-8")
