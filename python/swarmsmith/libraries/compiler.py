"""From modules to the code that controllers/modules/library.hpp reads.

Whatever depends on no percept is worked out before a run, and becomes a *setting*. Modules that are alike but for their
settings share a *routine*, so a batch that mixes them runs it only once.
"""

from collections.abc import Sequence
from typing import Any

from swarmsmith.libraries.graph import Graph
from swarmsmith.libraries.modules import Module

Operand = str | int  # a register, or the position of a static value
Json = dict[str, Any]


_Shape = tuple[
    tuple[str, str, tuple[Operand, ...]], ...
]  # a module's work in each tick: operation, target and operands


def compile_modules(behaviours: Sequence[Module], conditions: Sequence[Module]) -> Json:
    families: dict[_Shape, dict[Module, list[int]]] = {}
    for module in (*behaviours, *conditions):
        shape, statics = _shape_of(module)
        families.setdefault(shape, {})[module] = statics
    routines: list[Json] = []
    compiled: dict[Module, Json] = {}
    for shape, members in families.items():
        routine, settings = _routine(shape, members)
        for module in members:
            compiled[module] = _declaration(module) | {"routine": len(routines), "settings": settings[module]}
        routines.append(routine)
    return {
        "routines": routines,
        "behaviours": [compiled[module] for module in behaviours],
        "conditions": [compiled[module] for module in conditions],
    }


def _shape_of(module: Module) -> tuple[_Shape, list[int]]:
    """With the static values that it uses, one for each use."""
    graph, zero = module.graph, module.graph.number(0)
    results = {target: value for target, value in module.results.items() if value != zero}
    needed = graph.needed_for(results.values(), through_static=False)
    steps = [value for value in needed if graph.nodes[value].operands and not graph.is_static[value]]
    last_use = {operand: step for step in steps for operand in graph.nodes[step].operands}
    statics: list[int] = []
    temporaries: dict[int, int] = {}  # by the value that each holds now; few of them, so that they stay in the cache

    def operand(value: int) -> Operand:
        if graph.is_static[value]:
            statics.append(value)
            return len(statics) - 1
        return f"temporary:{temporaries[value]}" if value in temporaries else str(graph.nodes[value].value)

    # A step whose value is one result, and nothing else, writes it there at once.
    final = list(results.values())
    direct = {v: target for target, v in results.items() if v in steps and v not in last_use and final.count(v) == 1}
    code = []
    for step in steps:
        operation, operands, _ = graph.nodes[step]
        sources = tuple(map(operand, operands))
        for value in operands:
            if last_use[value] == step and value not in final:
                temporaries.pop(value, None)
        if step not in direct:
            temporaries[step] = min(set(range(len(temporaries) + 1)) - set(temporaries.values()))
        code.append((operation, direct.get(step) or f"temporary:{temporaries[step]}", sources))
    code += [("copy", target, (operand(value),)) for target, value in results.items() if value not in direct]
    return tuple(code), statics


def _routine(shape: _Shape, members: dict[Module, list[int]]) -> tuple[Json, dict[Module, Json]]:
    """With each member's settings. A static value that is the same for all is the routine's constant instead."""
    first = next(iter(members))
    constants: dict[tuple[int, ...], int] = {}  # their positions, by each member's value
    settings: dict[tuple[int, ...], int] = {}
    registers = []
    for values in zip(*members.values(), strict=True):
        setups = [_setup(module.graph, [value]) for module, value in zip(members, values, strict=True)]
        is_constant = all(setup == setups[0] for setup in setups) and not _has_parameter(first.graph, values[0])
        kind, places = ("constant", constants) if is_constant else ("setting", settings)
        registers.append(f"{kind}:{places.setdefault(values, len(places))}")

    def named(operand: Operand) -> str:
        return registers[operand] if isinstance(operand, int) else operand

    routine = {
        "constants": _setup(first.graph, [values[0] for values in constants]),
        "code": [_line(operation, target, list(map(named, operands))) for operation, target, operands in shape],
    }
    return routine, {module: _setup(module.graph, [each[k] for each in settings]) for k, module in enumerate(members)}


def _has_parameter(graph: Graph, value: int) -> bool:
    return any(graph.nodes[position].operation == "parameter" for position in graph.needed_for([value]))


def _setup(graph: Graph, values: list[int]) -> Json:
    """The code that works out static values."""
    operands: dict[int, str | float] = {}
    code: list[Json] = []
    for position in graph.needed_for(values):
        operation, sources, value = graph.nodes[position]
        if sources:
            operands[position] = target = f"temporary:{len(code)}"
            code.append(_line(operation, target, [operands[source] for source in sources]))
        else:
            operands[position] = f"parameter:{value}" if operation == "parameter" else value
    return {"code": code, "results": [operands[value] for value in values]}


def _line(operation: str, target: str, operands: Sequence[str | float]) -> Json:
    return {"operation": operation, "target": target, "operands": operands}


def _declaration(module: Module) -> Json:
    parameters = [
        {"name": p.name, "is_integer": p.integer, "lowest": p.valid[0], "highest": p.valid[1], "choices": p.offered}
        for p in module.parameters
    ]
    optional = {"id": module.id, "driving": module.driving, "microscopic": module.entry.microscopic}
    return {"name": module.name, "parameters": parameters} | {k: v for k, v in optional.items() if v is not None}
