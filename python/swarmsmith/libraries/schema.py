"""The keys of a library file, and its limits."""

import keyword
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from swarmsmith.errors import plain_name
from swarmsmith.libraries.parameters import LARGEST, Parameter
from swarmsmith.storage.toml_files import Count, Number, Schema

MAX_MODULES = 256  # of each kind
MAX_NAMES = 64  # a module's parameters, its memories, and its intermediate values
MAX_EXPRESSION = 2000  # characters
NAME = r"[a-z][a-z0-9_]*(?:-[a-z0-9_]+)*"  # of a library or a module


def _as_text(value: Any) -> Any:
    return repr(value) if isinstance(value, bool | int | float) else value


def _checked_name(name: str) -> str:
    if not re.fullmatch(NAME, name, re.IGNORECASE | re.ASCII) or len(name) > 60:
        raise ValueError(f"'{name[:60]}' must start with a letter, and have up to 60 letters, digits and hyphens")
    return name


def _distinct(named: dict[str, Any]) -> dict[str, Any]:
    seen: dict[str, str] = {}
    for name in named:
        if (other := seen.setdefault(plain_name(name), name)) != name:
            raise ValueError(f"{other} and {name} differ only in spelling, which a controller's text ignores")
    return named


def _module_names(named: dict[str, Any]) -> dict[str, Any]:
    return {_checked_name(name): module for name, module in _distinct(named).items()}


def _variable_names(named: dict[str, Any]) -> dict[str, Any]:
    for name in named:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,59}", name) or keyword.iskeyword(name):
            raise ValueError(f"'{name[:60]}' cannot be used in an expression; name it with letters, digits and _")
    return _distinct(named)


Expression = Annotated[str, Field(min_length=1, max_length=MAX_EXPRESSION), BeforeValidator(_as_text)]
Variables = Annotated[dict[str, Expression], Field(max_length=MAX_NAMES), AfterValidator(_variable_names)]
Words = Annotated[str, Field(max_length=500)]
Value = Annotated[Number, Field(ge=-LARGEST, le=LARGEST)]
Choices = Annotated[tuple[Value, ...], Field(min_length=1, max_length=256)]
Whole = Annotated[Count, Field(ge=-LARGEST, le=LARGEST)]
Limit = Annotated[Count, Field(ge=1, le=64)]


class ParameterEntry(Schema):
    real: tuple[Value, Value] | None = None
    integer: tuple[Whole, Whole] | None = None
    choice: Choices | None = None
    searched_values: Choices | None = None
    valid: tuple[Value, Value] = (-LARGEST, LARGEST)
    default: Value | None = None
    rounded_down: StrictBool = False

    @model_validator(mode="before")
    @classmethod
    def _is_a_table(cls, given: Any) -> Any:
        if isinstance(given, list | int | float):
            raise ValueError("say what kind of values a search tries, such as { real = [0, 1] } or { choice = [2] }")
        return given

    def parameter(self, name: str) -> Parameter:
        values = self.searched_values or self.real or self.integer or self.choice or ()
        span = float(min(values)), float(max(values))
        offered = tuple(dict.fromkeys(self.choice or ()))
        choices = tuple(dict.fromkeys(self.searched_values or offered))
        ends = self.real or self.integer
        valid = (float(ends[0]), float(ends[1])) if self.searched_values and ends else self.valid
        return Parameter(name, bool(self.integer), span, valid, choices, self.default, self.rounded_down, offered)

    @model_validator(mode="after")
    def _has_one_range(self) -> Self:
        if [self.real, self.integer, self.choice].count(None) != 2:
            raise ValueError("give one of real, integer and choice, such as { real = [0, 1] }")
        if (ends := self.real or self.integer) and ends[1] - ends[0] < 1e-9:
            raise ValueError("a range goes from its lower end to its higher; for a single value, use choice")
        parameter = self.parameter("")
        if not self.valid[0] <= parameter.searched[0] <= parameter.searched[1] <= self.valid[1]:
            raise ValueError("valid must include the values that are searched")
        if self.searched_values and self.valid != (-LARGEST, LARGEST):
            raise ValueError("with searched_values, the range or the choice says what is valid; leave valid out")
        if any(parameter.checked(value, "each of searched_values") != value for value in self.searched_values or ()):
            raise ValueError("searched_values must be whole numbers")
        if self.rounded_down and not (self.real and self.valid[0] % 1 == 0):
            raise ValueError("rounded_down needs a real parameter, and a valid range that starts at a whole number")
        if self.default is not None and parameter.checked(self.default, "default") != self.default:
            raise ValueError("default must be a whole number")
        return self


class ModuleEntry(Schema):
    words: Words = ""
    words_in_the_dark: Words = ""
    id: Annotated[Count, Field(ge=0, le=10_000)] | None = None
    parameters: Annotated[dict[str, ParameterEntry], Field(max_length=MAX_NAMES), AfterValidator(_variable_names)] = (
        Field(default_factory=dict)
    )
    let: Variables = Field(default_factory=dict)
    memory: Variables = Field(default_factory=dict)
    microscopic: str | None = None
    searched: StrictBool = True  # unless a search names its modules

    @model_validator(mode="after")
    def _names_are_usable(self) -> Self:
        names = [*self.parameters, *self.let, *self.memory]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is more than one of a parameter, a let and a memory")
        for name in self.parameters if self.id is not None else ():
            if not re.fullmatch("[a-z]+", name) or name in ("s", "n", "c"):
                raise ValueError(f"with an id, {name} becomes a flag; name it in small letters, and not s, n or c")
        return self


class BehaviourEntry(ModuleEntry):
    steer: Expression | None = None
    wheels: tuple[Expression, Expression] | None = None
    drive: tuple[Expression, Expression] | None = None
    outputs: Variables = Field(default_factory=dict)

    @model_validator(mode="after")
    def _moves_in_one_way(self) -> Self:
        if [self.steer, self.wheels, self.drive].count(None) != 2:
            raise ValueError("a behaviour needs exactly one of steer, wheels and drive")
        return self


class ConditionEntry(ModuleEntry):
    probability: Expression


class LibraryFile(Schema):
    format: Literal[1] = 1
    name: Annotated[str, AfterValidator(_checked_name)]
    description: Annotated[str, Field(max_length=10_000)] = ""
    robot: str | None = None
    extends: str | None = None
    transitions: Literal["shuffled", "in-order"] | None = None
    max_states: Limit | None = None
    max_transitions: Limit | None = None
    behaviours: Annotated[dict[str, BehaviourEntry], Field(max_length=MAX_MODULES), AfterValidator(_module_names)] = (
        Field(default_factory=dict)
    )
    conditions: Annotated[dict[str, ConditionEntry], Field(max_length=MAX_MODULES), AfterValidator(_module_names)] = (
        Field(default_factory=dict)
    )
