"""Every library's machines are written in three forms, read back from each, and built in Python by name."""

import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import GATHER, GUARD, PATROL, STOP
from swarmsmith import InputError, Machine, Space, State, Transition, parse_machine, read_machines, show


@pytest.mark.parametrize("library", ["chocolate", "khepera", PATROL])
@given(seed=st.integers())
def test_a_file_of_any_mixture_of_forms_is_read_back(library, seed):
    rng = Random(seed)
    forms = [
        str,
        Machine.readable,
        lambda m: m.compiled,
        lambda m: json.dumps(m.to_json(), indent=1),
        lambda m: show(m),
    ]
    machines = [Space(library=library).random_machine(rng) for _ in range(4)]
    Path("all.fsm").write_text("\n".join(str(rng.choice(forms)(machine)) for machine in machines))
    assert read_machines("all.fsm", library) == machines
    assert parse_machine(machines[0].to_json(), library) == machines[0]


def test_chocolates_readable_form_is_the_same_machine_as_its_string():
    machine = parse_machine("Chocolate\n0: exploration(rwm=8), black_floor(p=1) -> 1  # home\nState 1: stop")
    assert str(machine) == "--nstates 2 --s0 0 --rwm0 8 --n0 1 --n0x0 0 --c0x0 0 --p0x0 1 --s1 1"
    assert read_machines(str(show([GATHER, STOP]))) == read_machines([GATHER, STOP])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("timer", "timmer", "state 0: unknown condition of patrol 'timmer'; did you mean 'timer'"),
        ("side=-1", "side=0", "state 1: side must be one of -1, 1, not 0"),
        ("gain=2, ", "", "state 1: follow-wall needs gain"),
        ("gain", "gian", "state 1: unknown parameter of follow-wall 'gian'"),
        ("stop", "exploration(rwm=2.5)", "state 0: rwm must be a whole number"),
        ("-> 0", "-> 2", "state 1 has a transition to 2"),
        ("-> 1", "", "state 0: expected a transition"),
        ("patrol", "sentry", "for the library 'sentry', not for patrol"),
    ],
)
def test_a_wrong_controller_gets_its_place_and_its_cause(old, new, message):
    Path("c.fsm").write_text(f"# The guard\n{GUARD.replace(old, new)}\n")
    with pytest.raises(InputError, match=f"c.fsm, line 2: .*{message}"):
        read_machines("c.fsm", PATROL)


def test_a_machine_is_built_and_varied_by_name():
    machine = (
        Machine.starting_with("stop", PATROL)
        .with_state("follow-wall", side=-1, gain=2)
        .with_transition(0, 1, "timer", seconds=6)
        .with_transition(1, 0, "blocked", p=0.5)
    )
    assert str(machine) == GUARD
    varied = machine.with_parameters(1, gain=4).with_parameters(0, 0, seconds=60)
    assert str(varied) == GUARD.replace("gain=2", "gain=4").replace("=6", "=60") and str(machine) == GUARD
    assert varied.states[1].values == {"gain": 4, "side": -1}
    assert Transition(1, "neighbour-count", {"w": 3, "p": 2}) == Transition(1, "neighbour-count", (2, 3))
    with pytest.raises(InputError, match="same library"):
        Machine([machine.states[0], State("stop")])
