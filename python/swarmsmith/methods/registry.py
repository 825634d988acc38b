"""The methods that can be named on the command line."""

from collections.abc import Callable
from inspect import signature

from swarmsmith.errors import InputError, choose, suggestion, whole_number
from swarmsmith.methods.icepop import IcePop
from swarmsmith.methods.manual import Manual
from swarmsmith.methods.mdpso import MdpsoOcba, TwoLevel
from swarmsmith.methods.protocol import Method
from swarmsmith.methods.racing import Chocolate, RandomSearch, Vanilla
from swarmsmith.methods.sorbet import Sorbet

MAX_BUDGET = 10**8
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


def make_method(name: str, /, **settings: object) -> Method:
    name = choose("method", name, METHODS)
    known = method_defaults(name)
    for setting in settings:
        if setting not in known:
            options = [other.replace("_", "-") for other in known]
            raise InputError(f"{name} has no setting '{setting.replace('_', '-')}'; {suggestion(setting, options)}")
    return METHODS[name](**settings)
