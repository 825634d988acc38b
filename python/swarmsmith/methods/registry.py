"""The methods that can be named on the command line."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from swarmsmith.architectures import Controller
from swarmsmith.architectures.reading import InLibrary
from swarmsmith.errors import InputError, choose, suggestion, whole_number
from swarmsmith.libraries import Library
from swarmsmith.methods.icepop import IcePop
from swarmsmith.methods.icepop.moves import STARTS
from swarmsmith.methods.manual import Manual
from swarmsmith.methods.mdpso import MdpsoOcba, TwoLevel
from swarmsmith.methods.protocol import Method
from swarmsmith.methods.racing import Chocolate, RandomSearch, Vanilla
from swarmsmith.methods.sorbet import Sorbet

MAX_BUDGET = 10**8
CONTROLLER_SETTINGS = ("initial", "manual")
METHODS: dict[str, Callable[..., Method]] = {
    "icepop": IcePop,
    "sorbet": Sorbet,
    "chocolate": Chocolate,
    "vanilla": Vanilla,
    "random": RandomSearch,
    "mdpso-ocba": MdpsoOcba,
    "two-level": TwoLevel,
    "manual": Manual,
}


def budget_for(method: Method, wanted: int | None) -> int:
    return whole_number(
        "--budget", getattr(method, "default_budget", 50_000) if wanted is None else wanted, 1, MAX_BUDGET
    )


def method_defaults(name: str) -> dict[str, object]:
    return {setting: parameter.default for setting, parameter in signature(METHODS[name]).parameters.items()}


def start_of(method: Method) -> Controller | None:
    """The controller that it was given to begin with."""
    return next((c for key in CONTROLLER_SETTINGS if isinstance(c := getattr(method, key, None), Controller)), None)


def names_a_controller(setting: str, value: object) -> bool:
    is_rule = callable(value) or (isinstance(value, str) and value.lower() in STARTS)
    return setting in CONTROLLER_SETTINGS and value is not None and not is_rule


def make_method(name: str, library: Library | None = None, /, **settings: Any) -> Method:
    """A controller among the settings is read in `library`."""
    name = choose("method", name, METHODS)
    known = method_defaults(name)
    for setting in settings:
        if setting not in known:
            options = [other.replace("_", "-") for other in known]
            raise InputError(f"{name} has no setting '{setting.replace('_', '-')}'; {suggestion(setting, options)}")
    to_read = {key: InLibrary(v, library) for key, v in settings.items() if library and names_a_controller(key, v)}
    return METHODS[name](**settings | to_read)
