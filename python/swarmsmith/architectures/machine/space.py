"""The set of machines that a design may choose from."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Self

from swarmsmith.architectures.controller import Controller
from swarmsmith.architectures.machine import operators, pruning, tidying, tuning, variation
from swarmsmith.architectures.machine.encoding import MachineEncoding
from swarmsmith.architectures.machine.machine import Machine
from swarmsmith.architectures.machine.parameters import build_machine, count_parameters
from swarmsmith.architectures.machine.parts import MAX_STATES, MAX_TRANSITIONS, State, Transition
from swarmsmith.architectures.machine.profiles import Profiler
from swarmsmith.architectures.space import Chooser, Operator
from swarmsmith.errors import InputError, choose, whole_number
from swarmsmith.libraries import Library, LibraryLike, Module, Parameter, load_library
from swarmsmith.libraries.graph import ZERO
from swarmsmith.libraries.library import STRING_LIBRARY

LIMITS = ("max_states", "max_transitions", "behaviours", "conditions")


@dataclass(frozen=True, init=False)
class Space:
    """Limits on the number of states, the transitions per state, and the modules, which are given by name.

    It is a SearchSpace, which describes its methods.
    """

    max_states: int
    max_transitions: int
    behaviours: Sequence[str]
    conditions: Sequence[str]
    library: Library = field(compare=False)

    operators = operators.OPERATORS
    mutations = variation.MUTATIONS
    _draw = staticmethod(Parameter.draw)

    def __init__(
        self,
        max_states: int | None = None,
        max_transitions: int | None = None,
        behaviours: Sequence[str] | None = None,
        conditions: Sequence[str] | None = None,
        library: LibraryLike = STRING_LIBRARY,
    ) -> None:
        """What is left out is the library's default."""
        loaded, settle = load_library(library), partial(object.__setattr__, self)
        states, exits = (
            own if given is None else given
            for given, own in zip((max_states, max_transitions), loaded.limits, strict=True)
        )
        settle("max_states", whole_number("--max-states", states, 1, MAX_STATES))
        settle("max_transitions", whole_number("--max-transitions", exits, 1, MAX_TRANSITIONS))
        settle("behaviours", _subset("behaviour", behaviours, loaded.behaviours))
        settle("conditions", _subset("condition", conditions, loaded.conditions))
        settle("library", loaded)

    @classmethod
    def with_all_of(cls, controller: Controller) -> Self:
        """Its library's usual space, with any modules of this controller that a search leaves out by default."""
        usual, own = cls(library=controller.library), controller.to_json()["states"]
        behaviours = [*usual.behaviours, *(state["behaviour"] for state in own)]
        conditions = [*usual.conditions, *(each["condition"] for state in own for each in state["transitions"])]
        return cls(behaviours=behaviours, conditions=conditions, library=controller.library)

    @property
    def modules(self) -> list[Module]:
        behaviours, conditions = self.library.behaviours, self.library.conditions
        return [*(behaviours[name] for name in self.behaviours), *(conditions[name] for name in self.conditions)]

    @property
    def most_parts(self) -> int:
        return self.max_states * self.max_transitions

    def adopt(self, controller: Controller) -> Machine:
        controller.require(self.library.robot, "the mission")
        if not isinstance(controller, Machine):
            raise InputError("the controller is no state machine")
        machine = controller.in_library(self.library)
        if len(machine.states) > self.max_states:
            raise InputError(f"the controller has {len(machine.states)} states; raise --max-states")
        for i, state in enumerate(machine.states):
            if len(state.transitions) > self.max_transitions:
                raise InputError(f"state {i} has {len(state.transitions)} transitions; raise --max-transitions")
            if state.behaviour not in self.behaviours:
                raise InputError(f"state {i} uses {state.behaviour}, which this search leaves out; see --behaviours")
            for transition in state.transitions:
                if transition.condition not in self.conditions:
                    raise InputError(
                        f"state {i} uses {transition.condition}, which this search leaves out; see --conditions"
                    )
        return machine

    def random_state(self, rng: Random, transitions: Iterable[Transition] = (), but: str = "") -> State:
        name = rng.choice([name for name in self.behaviours if name != but])
        return State(name, self._values(self.library.behaviours[name], rng), transitions, self.library)

    def random_transition(self, rng: Random, target: int, but: str = "") -> Transition:
        name = rng.choice([name for name in self.conditions if name != but])
        return Transition(target, name, self._values(self.library.conditions[name], rng), self.library)

    def random_controller(self, rng: Random) -> Machine:
        """With several states, each has a way out, but perhaps none in."""
        count = rng.randint(1, self.max_states)
        states = []
        for i in range(count):
            others = [j for j in range(count) if j != i]
            exits = rng.randint(1, self.max_transitions) if others else 0
            transitions = [self.random_transition(rng, rng.choice(others)) for _ in range(exits)]
            states.append(self.random_state(rng, transitions))
        return Machine(tuple(states))

    random_machine = random_controller

    def simplest(self, rng: Random) -> Machine:
        """One state: stop, or a random behaviour if there is no such."""
        stop = self.library.behaviours["stop"] if "stop" in self.behaviours else None
        # One that only signals does so by its defaults.
        if stop and all(stop.has_outputs and each.default is not None for each in stop.parameters):
            return Machine((State("stop", {}, library=self.library),))
        return Machine((self.random_state(rng),))

    def random_start(self, rng: Random) -> Machine:
        """Drawn again until every state has a way in, as the operators expect."""
        while True:
            machine = self.random_controller(rng)
            if len(machine.states) in (1, len({transition.target for _, _, transition in machine.edges()})):
                return machine

    def neighbour(self, controller: Machine, rng: Random, operators: Sequence[Operator] = ()) -> Machine:
        offered = operators or self.operators
        changes = (operator(controller, self, rng) for operator in rng.sample(offered, len(offered)))
        return next(filter(None, changes), controller)

    def kind_of_move(self, old: Machine, new: Machine) -> Hashable:
        return operators.kind_of_move(old, new)

    def at_any_scale(self) -> Self:
        object.__setattr__(other := copy(self), "_draw", Parameter.draw_at_any_scale)
        return other

    def without(self, lacking: frozenset[str]) -> Self:
        def useful(names: Sequence[str], modules: dict[str, Module]) -> tuple[str, ...]:
            kept: dict[str, str] = {}  # the first of those that do the same
            for module in (modules[name] for name in names):
                form = module.form_without(lacking)
                if module.driving or form["result:0"] != ZERO:
                    searched = [(p.integer, p.searched, p.choices) for p in module.parameters]
                    kept.setdefault(repr((module.driving, form, searched)), module.name)
            return tuple(kept.values()) or tuple(names)

        other = copy(self)
        object.__setattr__(other, "behaviours", useful(self.behaviours, self.library.behaviours))
        object.__setattr__(other, "conditions", useful(self.conditions, self.library.conditions))
        return other

    def sparse_controller(self, rng: Random) -> Machine:
        return variation.sparse_machine(self, rng)

    def crossover(self, controller: Machine, donor: Machine, rng: Random) -> Machine | None:
        return variation.crossed(controller, donor, self, rng)

    def tidied(self, controller: Machine) -> Machine:
        return tidying.tidied(controller)

    def traits(self, controller: Machine) -> tidying.MachineTraits:
        return tidying.traits(controller)

    def profiler(self, lacking: frozenset[str]) -> Profiler:
        return Profiler(self.library, self.modules, lacking)

    def numbers(self, controller: Machine) -> list[float]:
        return tuning.numbers_of(controller)

    def with_numbers(self, controller: Machine, numbers: Sequence[float]) -> Machine:
        return tuning.with_numbers(controller, numbers)

    def trimmed(self, controller: Machine) -> Machine:
        return pruning.trimmed(controller)

    def simplifications(self, controller: Machine) -> Iterable[tuple[str, Machine]]:
        return pruning.simplifications(controller)

    @property
    def parameter_count(self) -> int:
        return count_parameters(self)

    def build(self, chooser: Chooser) -> Machine:
        return build_machine(self, chooser)

    def encoding(self) -> MachineEncoding:
        return MachineEncoding(self)

    def _values(self, module: Module, rng: Random) -> tuple[float, ...]:
        return tuple(self._draw(parameter, rng) for parameter in module.parameters)


def _subset(kind: str, names: Sequence[str] | None, modules: dict[str, Module]) -> tuple[str, ...]:
    if names is None:
        return tuple(name for name, module in modules.items() if module.entry.searched)
    listed = (
        names if isinstance(names, Iterable) and not isinstance(names, str) else str(names).replace(",", " ").split()
    )
    chosen = {choose(kind, name, modules) for name in listed}
    if not chosen:
        raise InputError(f"--{kind}s needs at least one of: {', '.join(modules)}")
    return tuple(name for name in modules if name in chosen)
