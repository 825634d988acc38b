"""The functions that expressions can call."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from swarmsmith.libraries.graph import Graph

_TINY_LENGTH = 1e-9  # divides in place of a length that may be zero


class Vector(NamedTuple):
    x: int
    y: int


Value = int | Vector  # in a graph


class Function(NamedTuple):
    signature: str  # for messages. An argument called v or w is a vector, and any other a number
    build: Callable[..., Value]  # from the graph and the arguments

    @property
    def arguments(self) -> list[str]:
        return self.signature.split(", ")


def _plain(operation: str, signature: str = "x") -> Function:
    return Function(signature, lambda graph, x: graph.apply(operation, x))


def _extreme(operation: str) -> Function:
    def build(graph: Graph, *values: Any) -> int:
        return int(reduce(lambda a, b: graph.apply(operation, a, b), values))

    return Function("a, b, ...", build)


def _ceil(graph: Graph, x: int) -> int:
    return graph.apply("negate", graph.apply("floor", graph.apply("negate", x)))


def _dot(graph: Graph, v: Vector, w: Vector) -> int:
    return graph.apply("add", graph.apply("multiply", v.x, w.x), graph.apply("multiply", v.y, w.y))


def _length(graph: Graph, v: Vector) -> int:
    return graph.apply("sqrt", _dot(graph, v, v))


def _unit(graph: Graph, v: Vector) -> Vector:
    length = graph.apply("max", _length(graph, v), graph.number(_TINY_LENGTH))
    return Vector(*(graph.apply("divide", each, length) for each in v))


def _rotate(graph: Graph, v: Vector, degrees: int) -> Vector:
    cos, sin = graph.apply("cos", degrees), graph.apply("sin", degrees)
    x = graph.apply("subtract", graph.apply("multiply", v.x, cos), graph.apply("multiply", v.y, sin))
    return Vector(x, _dot(graph, v, Vector(sin, cos)))


FUNCTIONS = {
    "min": _extreme("min"),
    "max": _extreme("max"),
    **{name: _plain(name) for name in ("abs", "floor", "sqrt", "exp")},
    "ceil": Function("x", _ceil),
    "cos": _plain("cos", "degrees"),
    "sin": _plain("sin", "degrees"),
    "vector": Function("x, y", lambda graph, x, y: Vector(x, y)),
    "length": Function("v", _length),
    "unit": Function("v", _unit),
    "dot": Function("v, w", _dot),
    "rotate": Function("v, degrees", _rotate),
}
