"""A behaviour or a condition, made from its entry in a library file."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from swarmsmith.errors import InputError, choose, located, suggestion
from swarmsmith.libraries.expressions import Scope
from swarmsmith.libraries.graph import ZERO, Graph, percept_of
from swarmsmith.libraries.parameters import Parameter, format_number
from swarmsmith.libraries.schema import BehaviourEntry, ConditionEntry, ModuleEntry
from swarmsmith.robots import Robot
from swarmsmith.robots.epuck import COLOURS

_PLACEHOLDER = re.compile(r"\{([^{}]*?)(:colou?r)?\}")

Values = tuple[float, ...]  # of a module's parameters, in their order


@dataclass(frozen=True, eq=False)
class Module:
    name: str
    robot: Robot
    entry: ModuleEntry
    parameters: tuple[Parameter, ...]
    graph: Graph
    results: dict[str, int]  # values in the graph, by the register that gets each
    driving: str | None  # a behaviour's: steer, wheels or drive

    def __repr__(self) -> str:
        return f"<module {self.name}({', '.join(parameter.name for parameter in self.parameters)})>"

    @property
    def id(self) -> int | None:
        """In AutoMoDe's strings."""
        return self.entry.id

    @cached_property
    def definition(self) -> dict[str, Any]:
        """All that a score or a search depends on. Names keep their order, and expressions lose their spaces."""
        keys = {key: value for key, value in self.entry.canonical().items() if not key.startswith("words")}
        return {key: _compact(list(value.items()) if isinstance(value, dict) else value) for key, value in keys.items()}

    @cached_property
    def reads(self) -> frozenset[str]:
        """The percepts that it depends on."""
        nodes = (self.graph.nodes[position] for position in self.graph.needed_for(self.results.values()))
        return frozenset(percept_of(node.value) for node in nodes if node.operation == "input")

    @cached_property
    def depends_on_the_past(self) -> bool:
        return bool(self.entry.memory) or "ticks" in self.reads

    @property
    def has_outputs(self) -> bool:
        return any(register.startswith("output:") for register in self.results)

    def sets(self, output: str) -> bool:
        return self._forms.get(f"output:{output}", ZERO) != ZERO

    def form_without(self, lacking: Collection[str]) -> dict[str, str]:
        """A digest of each of its results' formulas, in a mission that lacks these landmarks."""
        absent = [percept for percept, landmark in self.robot.landmarks.items() if landmark in lacking]
        forms = self.graph.forms(zero_inputs=absent)
        return {register: forms[value] for register, value in self.results.items()}

    @cached_property
    def _forms(self) -> dict[str, str]:
        return self.form_without(())

    @cached_property
    def never_fires(self) -> bool:
        return self._forms["result:0"] == ZERO

    def can_fire(self, values: Values) -> bool:
        return not self.never_fires and all(values[position] for position in self.gates)

    @cached_property
    def gates(self) -> list[int]:
        """The parameters that switch a condition off when they are 0."""
        return [k for k in range(len(self.parameters)) if self.graph.is_zero(self.results["result:0"], [k])]

    def checked(self, values: Sequence[float] | Mapping[str, float]) -> Values:
        """From all the values in their order, or from a dictionary, which may leave out those with a default."""
        if not isinstance(values, tuple) and isinstance(values, Mapping):
            values = self._in_order(values)
        if not hasattr(values, "__len__") or len(values) != len(self.parameters):
            names = ", ".join(parameter.name for parameter in self.parameters)
            raise InputError(f"{self.name} takes the parameters ({names}), not {values}")
        return tuple(p.checked(v, p.name) for p, v in zip(self.parameters, values, strict=True))

    def by_name(self, values: Values) -> dict[str, float]:
        return {parameter.name: value for parameter, value in zip(self.parameters, values, strict=True)}

    def in_effect(self, values: Values) -> Values:
        """As the robot uses them."""
        if not self._rounds_down:
            return values
        return tuple(parameter.in_effect(value) for parameter, value in zip(self.parameters, values, strict=True))

    @cached_property
    def _rounds_down(self) -> bool:
        return any(parameter.rounded_down for parameter in self.parameters)

    def call_text(self, values: Values) -> str:
        """As in a controller's readable form."""
        pairs = [f"{p.name}={format_number(v)}" for p, v in zip(self.parameters, values, strict=True) if v != p.default]
        return f"{self.name}({', '.join(pairs)})" if pairs else self.name

    def as_shown(self, values: Values) -> dict[str, str]:
        """The values that act, by name. One that its words call a colour is given as that."""
        colours = {name for name, is_colour in _PLACEHOLDER.findall(self.entry.words) if is_colour}
        return {
            name: COLOURS[int(value)] if name in colours and value in range(len(COLOURS)) else format_number(value)
            for name, value in self.by_name(self.in_effect(values)).items()
        }

    def in_words(self, values: Values, lacking: Collection[str] = ()) -> str:
        """`lacking` are the robot's landmarks that the mission does not have."""
        named = self.as_shown(values)

        def filled(words: str) -> str:
            return " ".join(_PLACEHOLDER.sub(lambda match: named[match[1]], words).split())

        marks = dict.fromkeys(mark for percept, mark in self.robot.landmarks.items() if percept in self.reads)
        missed = [mark for mark in marks if mark in lacking]
        if "light" in missed and self.entry.words_in_the_dark:
            return f"{filled(self.entry.words_in_the_dark)} ({self.name}, but this mission is dark)"
        words = filled(self.entry.words) or self.call_text(self.in_effect(values))
        return words + "".join(f" (this mission has no {mark})" for mark in missed)

    def _in_order(self, given: Mapping[str, float]) -> list[float]:
        values = {p.name: p.default for p in self.parameters}
        for name, value in given.items():
            values[choose(f"parameter of {self.name}", name, values)] = value
        if missing := [name for name, value in values.items() if value is None]:
            raise InputError(f"{self.name} needs {' and '.join(missing)}")
        for parameter in self.parameters:
            if parameter.integer and isinstance(number := values[parameter.name], float) and not number.is_integer():
                raise InputError(f"{parameter.name} must be a whole number, not {number}")
        return [value for value in values.values() if value is not None]


def make_module(name: str, entry: BehaviourEntry | ConditionEntry, robot: Robot) -> Module:
    """An error's message starts with the key at fault."""
    scope = Scope(robot)
    graph = scope.graph
    parameters = tuple(each.parameter(key) for key, each in entry.parameters.items())
    for parameter in parameters:
        scope.add_parameter(parameter)
    for position, key in enumerate(entry.memory):
        scope.define(key, graph.input(f"memory:{position}"))
    for key, text in entry.let.items():
        with located(f"let.{key}"):
            scope.define(key, scope.value(text))

    driving, results = (
        _action(entry, scope, robot) if isinstance(entry, BehaviourEntry) else (None, _test(entry, scope))
    )
    for position, (key, text) in enumerate(entry.memory.items()):
        with located(f"memory.{key}"):
            results[f"next:{position}"] = scope.number(text)
    _check_words(entry)
    if entry.microscopic is not None:
        known = robot.microscopic_behaviours if driving else robot.microscopic_conditions
        if entry.microscopic not in known:
            hint = suggestion(entry.microscopic, known) if known else f"the {robot.name} has no such model"
            raise InputError(f"microscopic: the model does not know '{entry.microscopic}'; {hint}")
    return Module(name, robot, entry, parameters, graph, results, driving)


def _action(entry: BehaviourEntry, scope: Scope, robot: Robot) -> tuple[str, dict[str, int]]:
    driving = "steer" if entry.steer else "wheels" if entry.wheels else "drive"
    values: list[int] = []
    if entry.steer:
        with located(driving):
            values += scope.vector(entry.steer)
    for position, text in enumerate(entry.wheels or entry.drive or ()):
        with located(f"{driving}[{position}]"):
            values.append(scope.number(text))
    results = {f"result:{position}": value for position, value in enumerate(values)}
    for key, text in entry.outputs.items():
        with located(f"outputs.{key}"):
            results[f"output:{choose(f'output of the {robot.name}', key, robot.outputs)}"] = scope.number(text)
    return driving, results


def _test(entry: ConditionEntry, scope: Scope) -> dict[str, int]:
    with located("probability"):
        graph, value = scope.graph, scope.number(entry.probability)
        # For the usual 1 / (1 + exp(x)), comparing the draw at once saves a division.
        quotient = () if graph.is_static[value] else graph.operands_of(value, "divide", 1)
        if quotient and (terms := graph.operands_of(quotient[1], "add", 1)):
            for x in graph.operands_of(terms[1], "exp"):
                value = graph.apply("below_logistic", graph.input("draw"), x)
    return {"result:0": value}


def _check_words(entry: ModuleEntry) -> None:
    for key in ("words", "words_in_the_dark"):
        for name, _ in _PLACEHOLDER.findall(getattr(entry, key)):
            if name not in entry.parameters:
                raise InputError(f"{key}: {{{name}}} is no parameter; {suggestion(name, entry.parameters)}")


def _compact(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_compact(each) for each in value]
    return "".join(re.sub("#.*", "", value).split()) if isinstance(value, str) else value
