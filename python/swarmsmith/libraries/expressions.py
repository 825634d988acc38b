"""From an expression's text to values in a graph. The text has Python's syntax, and is parsed but never run."""

import ast
import warnings
from functools import reduce
from itertools import count

from swarmsmith.errors import InputError, suggestion
from swarmsmith.libraries.functions import FUNCTIONS, Value, Vector
from swarmsmith.libraries.graph import Graph
from swarmsmith.libraries.parameters import Parameter
from swarmsmith.robots import Robot

_LARGEST_NUMBER = 3e38  # of a 32-bit float
_RANDOM = ("random", "random_signed")
_ARITHMETIC = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"}
_COMPARISONS = {ast.Lt: "less", ast.LtE: "less_or_equal", ast.Eq: "equal", ast.NotEq: "unequal"}
_MIRRORED = {ast.Gt: "less", ast.GtE: "less_or_equal"}


class Scope:
    """What one module's expressions can name. Its own names hide the robot's, so a new percept breaks no library."""

    def __init__(self, robot: Robot) -> None:
        self.graph = graph = Graph()
        self._indexed, self._draws = dict(robot.indexed), count()
        self._parameters: dict[str, Parameter] = {}
        ticks, ticks_in_state = graph.input("ticks"), graph.input("ticks_in_state")
        # Dividing gives the very number that a user writes for that time, where multiplying by the tick need not.
        per_second = graph.number(1 / robot.tick)
        self._names: dict[str, Value] = {
            **{name: graph.input(name) for name in robot.numbers},
            **{name: self._percept(name, is_vector=True) for name in robot.vectors},
            **{name: graph.number(value) for name, value in robot.constants.items()},
            "ahead": Vector(graph.number(1), graph.number(0)),
            "tick": graph.number(robot.tick),
            "time": graph.apply("divide", ticks, per_second),
            "ticks_in_state": ticks_in_state,
            "time_in_state": graph.apply("divide", ticks_in_state, per_second),
        }

    def define(self, name: str, value: Value) -> None:
        self._names[name] = value
        self._indexed.pop(name, None)

    def add_parameter(self, parameter: Parameter) -> None:
        value = self.graph.parameter(len(self._parameters))
        self._parameters[parameter.name] = parameter
        self.define(parameter.name, self.graph.apply("floor", value) if parameter.rounded_down else value)

    def value(self, text: str) -> Value:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(f"({text}\n)", mode="eval")  # the brackets allow several lines
            if (tree.body.lineno, tree.body.col_offset) == (1, 0) and not isinstance(tree.body, ast.Tuple):
                raise InputError("it closes a bracket that it has not opened")
            return self._value(tree.body)
        except SyntaxError as error:
            raise InputError(_syntax_problem(text, error)) from None
        except (RecursionError, MemoryError):
            raise InputError("it is nested too deeply; name its parts with let") from None
        except ValueError as error:
            raise InputError(str(error)) from None

    def number(self, text: str) -> int:
        if isinstance(value := self.value(text), Vector):
            raise InputError("it must be a number, but is a vector; take its .x, its .y or its length()")
        return value

    def vector(self, text: str) -> Vector:
        if not isinstance(value := self.value(text), Vector):
            raise InputError("it must be a vector, but is a number; make one with vector(x, y)")
        return value

    def _value(self, node: ast.expr) -> Value:
        apply = self.graph.apply
        match node:
            case ast.Constant(int() | float() as number):
                if abs(number) > _LARGEST_NUMBER:
                    raise InputError(f"a number may be {_LARGEST_NUMBER:g} at most")
                return self.graph.number(number)
            case ast.Name(name):
                return self._named(name)
            case ast.Attribute(owner, "x" | "y" as axis):
                return int(getattr(self._vector(owner, node), axis))
            case ast.Subscript(ast.Name(name), index) if name in self._indexed:
                return self._at_index(name, index, node)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self._by_component("negate", self._value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return apply("equal", self._number(operand, node), self.graph.number(0))
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return self._arithmetic(_ARITHMETIC[type(operator)], self._value(left), self._value(right), node)
            case ast.BinOp(_, ast.Mod() | ast.FloorDiv()):
                raise _problem(node, "write a // b as floor(a / b), and a % b as a - b * floor(a / b)")
            case ast.BinOp():
                raise _problem(node, "the operators are + - * /; write a power as a product")
            case ast.BoolOp(operator, operands):
                values = [self._number(operand, node) for operand in operands]
                return self._all(values) if isinstance(operator, ast.And) else self._any(values)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, yes, no):
                first, condition, second = self._value(yes), self._number(test, node), self._value(no)
                if isinstance(first, Vector) != isinstance(second, Vector):
                    raise _problem(node, "one choice is a vector, and the other a number; no vector is vector(0, 0)")
                return self._by_component("choose", condition, first, second)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, arguments, node)
            case ast.Tuple() | ast.List():
                raise _problem(node, "write a vector as vector(x, y), and decimals with a point")
        raise _problem(node, "an expression has only numbers, names, v.x and v.y, operators, and calls like max(a, b)")

    def _percept(self, name: str, is_vector: bool) -> Value:
        return Vector(*(self.graph.input(f"{name}.{axis}") for axis in "xy")) if is_vector else self.graph.input(name)

    def _at_index(self, name: str, index: ast.expr, whole: ast.expr) -> Value:
        """A parameter as the index becomes a choice among all that it can be."""
        (indices, is_vector), chosen = self._indexed[name], self._number(index, whole)
        if isinstance(index, ast.Name) and index.id in self._parameters:
            options = self._parameters[index.id].offered
        else:
            node = self.graph.nodes[chosen]
            options = (float(node.value),) if node.operation == "number" else ()
        if not options or not all(option in indices for option in options):
            span = f"a number from {indices[0]} to {indices[-1]}"
            raise _problem(whole, f"the index must be written as {span}, or as a parameter with a choice of those")
        value = self._percept(f"{name}[{int(options[0])}]", is_vector)
        for option in options[1:]:
            other = self._percept(f"{name}[{int(option)}]", is_vector)
            value = self._by_component("choose_if_equal", chosen, self.graph.number(option), other, value)
        return value

    def _named(self, name: str) -> Value:
        if name in self._names:
            return self._names[name]
        if name in self._indexed:
            raise InputError(f"{name} needs an index, such as {name}[{self._indexed[name].indices[0]}]")
        if name in (*FUNCTIONS, *_RANDOM):
            raise InputError(f"{name} is a function, and needs brackets")
        raise InputError(f"unknown name '{name}'; {suggestion(name, [*self._names, *self._indexed])}")

    def _number(self, node: ast.expr, whole: ast.expr) -> int:
        if isinstance(value := self._value(node), Vector):
            raise _problem(whole, f"{_quoted(node)} is a vector, where a number is needed")
        return value

    def _vector(self, node: ast.expr, whole: ast.expr) -> Vector:
        if not isinstance(value := self._value(node), Vector):
            raise _problem(whole, f"{_quoted(node)} is a number, where a vector is needed")
        return value

    def _by_component(self, operation: str, *operands: Value) -> Value:
        def component(axis: int) -> int:
            return self.graph.apply(operation, *(each[axis] if isinstance(each, Vector) else each for each in operands))

        has_vector = any(isinstance(each, Vector) for each in operands)
        return Vector(component(0), component(1)) if has_vector else component(0)

    def _arithmetic(self, operation: str, left: Value, right: Value, node: ast.expr) -> Value:
        are_vectors = isinstance(left, Vector), isinstance(right, Vector)
        if operation in ("add", "subtract") and are_vectors[0] != are_vectors[1]:
            raise _problem(node, f"it cannot {operation} a number and a vector")
        if operation == "multiply" and all(are_vectors):
            raise _problem(node, "it cannot multiply two vectors; use dot(v, w)")
        if operation == "divide" and are_vectors[1]:
            raise _problem(node, "it cannot divide by a vector")
        return self._by_component(operation, left, right)

    def _all(self, values: list[int]) -> int:
        """As in Python: the last, unless an earlier one is 0."""
        return reduce(lambda rest, first: self.graph.apply("choose", first, rest, self.graph.number(0)), values[::-1])

    def _any(self, values: list[int]) -> int:
        """As in Python: the first that is not 0."""
        return reduce(lambda rest, first: self.graph.apply("choose", first, first, rest), values[::-1])

    def _comparison(self, node: ast.Compare) -> int:
        values = [self._number(each, node) for each in (node.left, *node.comparators)]
        truths = []
        for operator, left, right in zip(map(type, node.ops), values, values[1:], strict=False):
            if operator in _MIRRORED:
                truths.append(self.graph.apply(_MIRRORED[operator], right, left))
            elif operator in _COMPARISONS:
                truths.append(self.graph.apply(_COMPARISONS[operator], left, right))
            else:
                raise _problem(node, "the comparisons are < <= > >= == !=")
        return self._all(truths)

    def _call(self, name: str, arguments: list[ast.expr], node: ast.expr) -> Value:
        if name in _RANDOM:
            if arguments:
                raise _problem(node, f"{name}() takes no arguments")
            return self.graph.input(f"{name}:{next(self._draws)}")
        if name not in FUNCTIONS:
            raise InputError(f"unknown function '{name}'; {suggestion(name, [*FUNCTIONS, *_RANDOM])}")
        function = FUNCTIONS[name]
        expected = function.arguments
        if expected[-1] == "...":
            expected = ["a"] * max(2, len(arguments))
        if len(arguments) != len(expected):
            raise _problem(node, f"it must be called as {name}({function.signature})")
        pairs = zip(arguments, expected, strict=True)
        return function.build(self.graph, *((self._vector if k in "vw" else self._number)(a, node) for a, k in pairs))


def _quoted(node: ast.expr) -> str:
    text = ast.unparse(node)
    return f"'{text if len(text) <= 60 else text[:59] + '…'}'"


def _problem(node: ast.expr, cause: str) -> InputError:
    return InputError(f"in {_quoted(node)}: {cause}")


def _syntax_problem(text: str, error: SyntaxError) -> str:
    if text.count("(") != text.count(")"):
        return f"it has {text.count('(')} opening brackets, and {text.count(')')} closing"
    lines, number = text.split("\n"), error.lineno or 1
    rest = lines[number - 1][max((error.offset or 1) - 1 - (number == 1), 0) :].strip() if number <= len(lines) else ""
    place = f"at '{rest[:40]}'" if rest else "at its end"
    return f"it cannot be read {place}: {error.msg.partition('. Perhaps')[0]}. The syntax is Python's"
