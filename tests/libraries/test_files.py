"""Library files: what they may hold, and what is said of a wrong one."""

import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import CHOCOLATE, PATROL, library_with, swarmsmith
from swarmsmith import InputError, Machine, _core, load_library


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("obstcle", "unknown name 'obstcle'; did you mean 'obstacle'"),
        ("lenght(light) * ahead", "unknown function 'lenght'; did you mean 'length'"),
        ("light + 1", "in 'light \\+ 1': it cannot add a number and a vector"),
        ("light * light", "cannot multiply two vectors; use dot"),
        ("light.x", "must be a vector, but is a number"),
        ("light if light else ahead", "'light' is a vector, where a number is needed"),
        ("light if on_black else 0", "one choice is a vector"),
        ("rotate(light)", r"must be called as rotate\(v, degrees\)"),
        ("ahead * proximity[8]", "from 0 to 7"),
        ("ahead * proximity", "needs an index"),
        ("ahead * 2 ** 2", "write a power as a product"),
        ("ahead * (time % 2)", r"a % b as a - b \* floor"),
        ("ahead) * (2", "closes a bracket that it has not opened"),
        ("ahead * 0,5", "decimals with a point"),
        ("(ahead", "1 opening brackets, and 0 closing"),
        ("ahead + * light", "cannot be read at '\\* light'"),
        ("ahead * 1e99", "at most"),
        ("ahead * random", "needs brackets"),
        ("light.z", "only numbers, names"),
        ("-" * 1900 + "ahead", "nested too deeply|limit of 1,000 operations"),
        ("ahead" + " " * 2000, "at most 2000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_expression_gets_its_place_and_its_cause(text, message):
    with pytest.raises(InputError, match=f"^mine.toml: behaviours.go.steer: .*({message})"):
        library_with(behaviours={"go": {"steer": text}})


@pytest.mark.parametrize("text", ["open('ran', 'w')", "__import__('os').mkdir('ran')", "(lambda: open('ran', 'w'))()"])
def test_an_expression_is_never_run(text):
    with pytest.raises(InputError):
        library_with(conditions={"c": {"probability": text}})
    assert not Path("ran").exists()


def stop(**keys):
    return {"behaviours": {"go": {"wheels": [0, 0], **keys}}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (stop(steer="ahead"), "behaviours.go: a behaviour needs exactly one of steer, wheels and drive"),
        (stop(probability=1), "behaviours.go.probability: unknown key"),
        (stop(parameters={"a": {"rael": [0, 1]}}), "parameters.a.rael: unknown key; did you mean 'real'"),
        (stop(parameters={"a": {"real": [1, 0]}}), "parameters.a: a range goes from its lower end"),
        (stop(parameters={"a": [0, 1]}), "parameters.a: say what kind of values"),
        (stop(parameters={"a": {"real": [1, 2], "valid": [0.5, 2], "rounded_down": True}}), "starts at a whole"),
        (stop(parameters={"a": {"choice": [1.5, 2], "rounded_down": True}}), "needs a real parameter"),
        (stop(parameters={"a": {}}), "give one of real, integer and choice"),
        (stop(parameters={"a": {"real": [0, 2], "valid": [0, 1]}}), "valid must include"),
        (stop(parameters={"a": {"choice": [1, 2], "default": 3}}), "default must be one of 1, 2"),
        (stop(parameters={"top-gain": {"real": [0, 1]}}), "'top-gain' cannot be used in an expression"),
        (stop(parameters={"a": {"real": [0, 1]}}, let={"a": "1"}), "a is more than one"),
        (stop(let={"a": "b", "b": "1"}), "behaviours.go.let.a: unknown name 'b'"),
        (stop(memory={"a": "ahead"}), "memory.a: it must be a number"),
        (stop(words="{gain.__class__}"), "words: {gain.__class__} is no parameter"),
        (stop(outputs={"report": True}), "outputs.report: unknown output of the e-puck"),
        (stop(microscopic="stop"), "the e-puck has no such model"),
        (stop(id=1), "behaviours.go.id: stop has the id 1 too"),
        (stop(let={f"v{k}": "1" for k in range(65)}), "at most 64"),
        (stop(let={f"v{k}": "+".join(f"time*{k}.{j}" for j in range(99)) for k in range(9)}), "1,000 operations"),
        ({"behaviours": {"go on": {"wheels": [0, 0]}}}, "'go on' must start with a letter"),
        ({"behaviours": {name: {"wheels": [0, 0]} for name in ("go-on", "Go_on")}}, "differ only in spelling"),
        ({"behaviours": {f"b{k}": {"wheels": [0, 0]} for k in range(257)}}, "at most 256"),
        ({"conditions": {"c": {}}}, "conditions.c.probability is missing"),
        ({"robot": "e-puck", **stop()}, "it has no conditions"),
        ({"robot": "khepera", "extends": "chocolate"}, "chocolate is for the e-puck"),
        ({"extends": "choclate"}, "extends: .*did you mean 'chocolate'"),
        ({"extends": "mine.toml"}, "in a circle"),
        ({"format": 2}, "upgrade"),
    ],
    ids=lambda each: each[-30:] if isinstance(each, str) else "",
)
def test_a_wrong_file_gets_its_key_and_its_cause(keys, message):
    with pytest.raises(InputError, match=f"^mine.toml: .*{message}"):
        library_with(**keys)


def test_a_file_past_the_limit_is_refused():
    Path("big.toml").write_text("#" * 2**21)
    with pytest.raises(InputError, match="limit of 1 MB"):
        load_library("big.toml")


TOKENS = [
    *"+-*/()[],.<#\n\\'0 ",
    "==",
    " if ",
    " else ",
    "not ",
    " and ",
    "1",
    "1e9",
    "x",
    "light",
    "time",
    "proximity",
]
TOKENS += ["min(", "unit(", "random()", "vector(", "rotate(", "lambda", "é", "\0", ":=", "True", "None", "1j"]


@given(st.lists(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=7).map("".join), min_size=20, max_size=20))
def test_any_text_is_refused_or_drives_at_a_finite_speed(texts):
    for text in texts:
        with suppress(InputError):
            machine = Machine.starting_with("go", library_with(**stop(let={"a": text}, wheels=[text, 0])))
            assert np.isfinite(_core.run_controller(machine.bundle(), np.zeros((2, 22)), 1)).all()


def test_layout_and_words_do_not_make_another_library_but_a_number_does():
    text, patrol = PATROL.read_text(), load_library(PATROL)
    saved = "\ufeff" + text.replace("gain * side", "gain*side").replace("a circle", "circles").replace("\n", "\r\n\r\n")
    Path("saved.toml").write_bytes(saved.encode())
    Path("other.toml").write_text(text.replace("0.3", "0.31"))
    assert load_library("saved.toml") == patrol != load_library("other.toml")
    assert pickle.loads(pickle.dumps(patrol)) == patrol


def test_a_shipped_name_is_only_for_the_shipped_modules():
    assert swarmsmith("library", "chocolate", "--out", "copy.toml").returncode == 0
    assert load_library("copy.toml") is CHOCOLATE is load_library("E-Puck")
    Path("copy.toml").write_text(CHOCOLATE.text.replace("- 6 *", "- 7 *"))
    with pytest.raises(InputError, match="taken by a shipped library"):
        load_library("copy.toml")


def test_a_library_extends_a_file_and_then_needs_it_no_more():
    Path("base.toml").write_text(PATROL.read_text())
    library = library_with(extends="base.toml", behaviours={"Circle": {"wheels": [0, 1]}, "back": {"wheels": [-1, -1]}})
    assert list(library.behaviours) == [*CHOCOLATE.behaviours, "follow-wall", "Circle", "back"]
    Path("base.toml").unlink()
    Path("kept.toml").write_text(library.text)
    assert load_library("kept.toml") == library and library.name == "mine"


@pytest.mark.parametrize(("robot", "limits", "is_shuffled"), [("e-puck", (4, 4), True), ("khepera", (3, 2), False)])
def test_a_library_from_nothing_has_its_robots_usual_rules(robot, limits, is_shuffled):
    library = library_with(robot=robot, conditions={"c": {"probability": 1}}, **stop())
    assert (library.limits, library.is_shuffled) == (limits, is_shuffled)


def test_a_modules_own_name_hides_a_percept():
    library = library_with(**stop(parameters={"light": {"real": [0, 1]}}, wheels=["light", 0]))
    assert library.behaviours["go"].reads == set()


def test_the_command_lists_libraries_and_modules():
    assert "khepera" in swarmsmith("library").stdout
    assert "follow-wall (gain 1 to 5, side -1 or 1)" in swarmsmith("library", PATROL).stdout
