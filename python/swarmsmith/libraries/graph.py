"""A module's calculation, as operations on numbers. Their names are those of controllers/modules/operations.hpp."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from swarmsmith.errors import InputError
from swarmsmith.storage.identity import digest

MAX_OPERATIONS = 1000  # of one module
ZERO = "0"  # the form of what is always 0

_FUSED_CHOICES = {"less": "choose_if_less", "less_or_equal": "choose_if_less_or_equal", "equal": "choose_if_equal"}


class Node(NamedTuple):
    operation: str  # or, without operands: "number", "parameter" or "input"
    operands: tuple[int, ...] = ()
    value: float | str = 0  # the number, the parameter's position, or the input's name


def percept_of(name: object) -> str:
    """An input's name, without its index and its axis."""
    return re.split(r"[.\[]", str(name))[0]


class Graph:
    """A value is a node's position, which is later than its operands'. What is written twice is worked out once."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.is_static: list[bool] = []  # whether a value stays the same throughout a run
        self._positions: dict[Node, int] = {}

    def number(self, value: float) -> int:
        return self._add(Node("number", value=float(value) + 0.0))

    def parameter(self, position: int) -> int:
        return self._add(Node("parameter", value=position))

    def input(self, name: str) -> int:
        return self._add(Node("input", value=name))

    def apply(self, operation: str, *operands: int) -> int:
        first = self.nodes[operands[0]]
        if operation == "negate" and first.operation == "number" and first.value:
            return self.number(-float(first.value))
        if operation == "choose" and first.operation in _FUSED_CHOICES and not self.is_static[operands[0]]:
            return self._add(Node(_FUSED_CHOICES[first.operation], (*first.operands, *operands[1:])))
        if operation in ("add", "subtract") and all(map(self._is_varying_product, operands)):
            return self._add(Node(f"{operation}_products", (*first.operands, *self.nodes[operands[1]].operands)))
        return self._add(Node(operation, operands))

    def operands_of(self, value: int, operation: str, first: float | None = None) -> tuple[int, ...]:
        """If that operation makes the value, and its first operand is this number."""
        own, operands, _ = self.nodes[value]
        return operands if own == operation and (first is None or operands[0] == self.number(first)) else ()

    def needed_for(self, values: Iterable[int], through_static: bool = True) -> list[int]:
        """Those values and all that they are made from, in the order in which they can be worked out."""
        needed = set(values)
        for position in reversed(range(len(self.nodes))):
            if position in needed and (through_static or not self.is_static[position]):
                needed.update(self.nodes[position].operands)
        return sorted(needed)

    def is_zero(self, value: int, zero_parameters: Collection[int] = ()) -> bool:
        """Whether it can be seen to be 0, whatever the robot perceives."""
        return self.forms(zero_parameters)[value] == ZERO

    def forms(self, zero_parameters: Collection[int] = (), zero_inputs: Collection[str] = ()) -> list[str]:
        """A digest of each value's formula, without the products that those zeros wipe out."""
        forms: list[str] = []

        def product(factors: list[str]) -> str:
            return ZERO if ZERO in factors else digest(["multiply", factors], 32)

        for operation, operands, own in self.nodes:
            parts = [forms[operand] for operand in operands]
            if operation.endswith("_products"):
                parts = [product(parts[:2]), product(parts[2:])]
            is_zero = (
                (operation == "number" and own == 0)
                or (operation == "parameter" and own in zero_parameters)
                or (operation == "input" and percept_of(own) in zero_inputs)
                or (operation == "multiply" and ZERO in parts)
                or (operation.startswith("choose") and parts[-2:] == [ZERO, ZERO])
            )
            forms.append(ZERO if is_zero else digest([operation, own, parts], 32))
        return forms

    def _is_varying_product(self, value: int) -> bool:
        return self.nodes[value].operation == "multiply" and not self.is_static[value]

    def _add(self, node: Node) -> int:
        if node not in self._positions:
            if len(self.nodes) == MAX_OPERATIONS:
                raise InputError(f"the module has more than the limit of {MAX_OPERATIONS:,} operations")
            self._positions[node] = len(self.nodes)
            self.nodes.append(node)
            self.is_static.append(node.operation != "input" and all(self.is_static[each] for each in node.operands))
        return self._positions[node]
