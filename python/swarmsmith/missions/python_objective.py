"""An objective in a Python file. Only what the user types leads here, and never what a data file says."""

import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import cast

from swarmsmith.errors import InputError, suggestion
from swarmsmith.missions.mission import Scorer
from swarmsmith.storage.files import as_path, read_text

_MODULE = "objective_file"


def load_objective(reference: str) -> Scorer:
    """Run the file of `FILE.py:NAME`, and return its function of that name."""
    file, _, name = reference.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"--objective takes FILE.py:NAME, such as objective.py:spread; not '{reference}'")
    defined = vars(_run(as_path(file)))
    if name not in defined:
        functions = [key for key, value in defined.items() if callable(value) and not key.startswith("_")]
        raise InputError(f"{file} defines no '{name}'; {suggestion(name, functions)}")
    if inspect.isclass(defined[name]) or not callable(defined[name]):
        raise InputError(f"{reference} must be a function of a trajectory, or an object that can be called with one")
    return cast(Scorer, defined[name])


def _run(path: Path) -> ModuleType:
    """From its text, for Python's cache of compiled files misses an edit within the second."""
    import cloudpickle

    text, module = read_text(path, megabytes=16), ModuleType(_MODULE)
    module.__file__ = str(path.resolve())
    sys.modules[_MODULE] = module
    sys.path.append(str(path.resolve().parent))  # for the modules beside it
    cloudpickle.register_pickle_by_value(module)  # a study's workers may not have the file
    try:
        exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == module.__file__]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    return module
