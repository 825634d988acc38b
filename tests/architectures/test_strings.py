import dataclasses
import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import DATA, STOP
from swarmsmith import InputError, Machine, Space, State, Transition, parse_machine, read_machines

TEXT = (
    "--nstates 2 --s0 0 --rwm0 8 --n0 1 --n0x0 0 --c0x0 0 --p0x0 1 "
    "--s1 4 --att1 4.5 --n1 1 --n1x0 0 --c1x0 3 --p1x0 2 --w1x0 7.5"
)
MACHINE = Machine(
    (
        State("exploration", (8,), (Transition(1, "black-floor", (1,)),)),
        State("attraction", (4.5,), (Transition(0, "neighbour-count", (2, 7.5)),)),
    )
)


def test_the_string_is_read_and_written():
    assert parse_machine(TEXT) == MACHINE
    assert str(MACHINE) == TEXT
    assert hash(parse_machine(TEXT)) == hash(MACHINE)


def test_a_machine_is_immutable():
    with pytest.raises(dataclasses.FrozenInstanceError):
        MACHINE.states[0].behaviour = "stop"


def test_targets_are_counted_among_the_other_states():
    exits = "--n1 2 --n1x0 0 --c1x0 5 --p1x0 1 --n1x1 1 --c1x1 5 --p1x1 1"
    machine = parse_machine(f"--nstates 3 --s0 1 --s1 1 {exits} --s2 1")
    assert [transition.target for transition in machine.states[1].transitions] == [0, 2]


@pytest.mark.parametrize(
    "content",
    [
        f"   {TEXT}  \n",
        f"--fsm-config {TEXT}",
        f'--fsm-config "{TEXT}"',
        f"--fsm-config='{TEXT}'",
        f"./bin/automode_main -n -c 'my missions/aac.argos' --seed 12 --fsm-config {TEXT} > out.txt 2>&1",
        f"$ automode_main -r --fsm-config {TEXT} --seed 3 | tail -1",
        f"automode_main -c a.argos \\\n  --fsm-config {TEXT}\n",
        f"# Best configurations as commandlines (first number is the configuration ID)\n1234  {TEXT}\n",
        f'"{TEXT}"',
        f"'{TEXT}",
        f'<params readable="false" fsm-config="{TEXT}" history="false"/>',
        f"\ufeff\r\n\r\n{TEXT}\r\n\r\n",
        f"{TEXT}  # the best so far\r",
        TEXT.upper(),
        TEXT.replace(" ", "\t"),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace("--rwm0 8", "--rwm0=8.00").replace("4.5", "45e-1"),
        TEXT.replace("--p1x0 2 --w1x0 7.5", "--w1x0 7.50 --p1x0 2.7"),
        f"{TEXT} --rep1 3 --w0x0 1",
    ],
)
def test_ordinary_spellings_mean_the_same(content):
    Path("saved.txt").write_bytes(content.encode())
    assert read_machines("saved.txt") == [MACHINE]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (TEXT.replace("--nstates 2", "--nstates 3"), "--s2 is missing"),
        (TEXT.replace("--nstates 2", "--nstates 0"), "--nstates"),
        (TEXT.replace("--nstates 2", "--nstates 99999999999"), "--nstates"),
        (f"{STOP} --s1 1", "--s1 belongs to no state"),
        (f"{STOP} --att1 1", "--att1 belongs to no state"),
        (f"{STOP} --n0 1 --n0x0 0 --c0x0 5 --p0x0 1", "--n0 must be 0"),
        (TEXT.replace("--n0 1 ", ""), "--n0x0 belongs to no"),
        (TEXT.replace("--rwm0 8 ", ""), "--rwm0 is missing"),
        (TEXT.replace("--rwm0 8", "--rwm0"), "--rwm0 has no value"),
        (TEXT.replace("--rwm0 8", "--rwm0 -1"), "--rwm0"),
        (TEXT.replace("--n0x0 0", "--n0x0 1"), "--n0x0"),
        (TEXT.replace("--p0x0 1", "--p0x0 1.5"), "--p0x0"),
        (TEXT.replace("--p0x0 1", "--p0x0 nan"), "--p0x0"),
        (TEXT.replace("7.5", "1e999"), "--w1x0"),
        (TEXT.replace("4.5", "4,5"), "--att1 .* point"),
        (TEXT.replace("--s1 4", "--s1 7"), "--s1 7 is no behaviour"),
        (TEXT.replace("--c1x0 3", "--c1x0 6"), "--c1x0 6 is no condition"),
        (f"{TEXT} {TEXT}", "--nstates appears twice"),
        (f"{TEXT} --brd0 1 --cle0 2", "like those of tuttifrutti, but unknown flag --brd0"),
        (f"--robots 30 --rabsi 1 {TEXT}", "--robots, --rabsi"),
        (f"automode_main --robots 30 --fsm-config {TEXT}", "--robots"),
        ("--nroot 3 --nchildroot 1 --n0 0", "--nroot .* tree"),
        ("My controllers", "no controller"),
    ],
)
def test_a_malformed_controller_names_the_line_and_the_flag(line, named):
    Path("saved.txt").write_text(f"{STOP}\n\n{line}\n")
    with pytest.raises(InputError, match=f"saved.txt, line 3: .*{named}"):
        read_machines("saved.txt")


@pytest.mark.parametrize(("content", "named"), [(b"# nothing\n", "no controller"), (TEXT.encode("utf-16"), "UTF-8")])
def test_a_file_without_usable_text_says_why(content, named):
    Path("saved.txt").write_bytes(content)
    with pytest.raises(InputError, match=named):
        read_machines("saved.txt")


def test_recorded_controllers_are_written_as_the_reference_stack_was_given_them():
    for line in (DATA / "designed.jsonl").read_text().splitlines():
        given_words = json.loads(line)["fsm"].split()
        written = str(parse_machine(" ".join(given_words))).split()
        assert written[::2] == given_words[::2]
        assert list(map(float, written[1::2])) == list(map(float, given_words[1::2]))


@given(st.integers())
def test_any_machine_survives_its_string(seed):
    machine = Space(12, 12).random_machine(Random(seed))
    assert parse_machine(str(machine)) == machine


@given(st.floats(0, 1))
def test_no_digit_of_a_users_number_is_lost(p):
    machine = Machine([State("stop", (), [Transition(1, "fixed-probability", (p,))]), State("stop")])
    assert parse_machine(str(machine)).states[0].transitions[0].parameters == (p,)


@given(
    st.lists(st.sampled_from(TEXT.split()) | st.text(max_size=4), max_size=4),
    st.integers(0, 30),
    st.integers(0, 3),
)
def test_damaged_text_is_a_machine_or_a_message(inserted, position, removed):
    words = TEXT.split()
    words[position : position + removed] = inserted
    try:
        machine = parse_machine(" ".join(words))
    except InputError as error:
        assert str(error)
    else:
        assert parse_machine(str(machine)) == machine


@pytest.mark.parametrize("target", [0, 2])
def test_a_transition_must_lead_to_another_state(target):
    with pytest.raises(InputError, match="no other state"):
        Machine([State("stop", (), [Transition(target, "gray-floor", (1,))]), State("stop")])


def test_the_machine_in_words():
    assert MACHINE.describe().splitlines() == [
        "State 0 (start): explore, turning for up to 8 ticks at obstacles",
        "  to state 1 on black floor, with probability 1",
        "State 1: go towards neighbours, with gain 4",
        "  to state 0 when it hears about 2 neighbours or more (steepness 7.5)",
    ]
