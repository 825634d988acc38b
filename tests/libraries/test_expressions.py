"""The interpreter, against Python's own evaluation of the same text and against hand calculations."""

import cmath
import math
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from support import changed, library_with
from swarmsmith import Machine, Run, Space, _core, load_library
from swarmsmith.simulators.builtin import Builtin, instruction_sets

TOP = 0.12
SCALE = 2**24  # brings any result below the top speed, and rounds nothing
PARAMETERS = {name: {"real": [-2, 2]} for name in "abc"}


class Vector(complex):
    x, y = complex.real, complex.imag


def as_vector(method):
    return lambda *operands: Vector(getattr(complex, method)(*operands))


for method in ("add", "sub", "mul", "rmul", "truediv", "neg"):
    setattr(Vector, f"__{method}__", as_vector(f"__{method}__"))

PYTHON = {
    **{name: getattr(math, name) for name in ("floor", "ceil", "sqrt", "exp")},
    "cos": lambda degrees: math.cos(math.radians(degrees)),
    "sin": lambda degrees: math.sin(math.radians(degrees)),
    "vector": Vector,
    "length": abs,
    "unit": lambda v: v / (abs(v) or 1),
    "dot": lambda v, w: v.x * w.x + v.y * w.y,
    "rotate": lambda v, degrees: v * cmath.rect(1, math.radians(degrees)),
    "ahead": Vector(1, 0),
}
LEAVES = {
    "N": ["a", "b", "c", "proximity[0]", "proximity[7]", "neighbour_count", "ticks_in_state", "0", "1", "0.5", "-1.5"],
    "V": ["neighbours", "ahead"],
}
SHARED = {
    "N": ["(N + N)", "(N - N)", "(N * N)", "-N", "abs(N)", "min(N, N)", "max(N, N, N)", "(V).x", "(V).y", "dot(V, V)"],
    "V": ["(V + V)", "(V - V)", "(N * V)", "(V * N)", "(V / 2)", "-V", "vector(N, N)"],
}
# With eighths as inputs these round nothing, so even a comparison must come out the same.
EXACT = {
    "N": [
        *SHARED["N"],
        *("(N / 4)", "floor(N)", "ceil(N)", "(N if N else N)", "(N and N)", "(N or N or N)", "(not N)", "(N < N <= N)"),
        *(f"(N {sign} N)" for sign in ("<", "<=", ">", ">=", "==", "!=")),
        *(f"(N if N {sign} N else N)" for sign in ("<", ">=", "==", "!=")),
    ],
    "V": [*SHARED["V"], "(V if N else V)"],
}
SMOOTH = {
    "N": [*SHARED["N"], "(N / (1 + abs(N)))", "sqrt(1 + abs(N))", "exp(min(N, 2))", "length(V)", "cos(90 * N)"],
    "V": [*SHARED["V"], "rotate(V, 50 * N)", "rotate(V, 90)", "unit(vector(1 + abs(N), N))", "(V * sin(200 * N))"],
}


def random_expression(rng, forms, kind="N", depth=3):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(LEAVES[kind])
    form = rng.choice(forms[kind])
    return "".join(random_expression(rng, forms, c, depth - 1) if c in forms else c for c in form)


def wheels(machine, rows, seed=1):
    return _core.run_controller(machine.bundle(), rows, seed)[:, :2]


def behaviour(**keys):
    return Machine.starting_with("it", library_with(behaviours={"it": keys}))


def silence(ticks):
    return np.zeros((ticks, 22), np.float32)


@pytest.mark.parametrize(("forms", "tolerance"), [(EXACT, 1e-6), (SMOOTH, 3e-3)], ids=["exact", "smooth"])
@given(seed=st.integers())
def test_random_expressions_give_what_python_gives(forms, tolerance, seed):
    rng = Random(seed)
    # Several modules, so that some share a routine and differ in its settings.
    texts = [[random_expression(rng, forms) for _ in range(2)] for _ in range(4)]
    texts += [[text.replace("0.5", "0.25").replace("(a ", "(c ") for text in pair] for pair in texts]
    entries = [{"parameters": PARAMETERS, "wheels": [f"{text} / {SCALE}" for text in pair]} for pair in texts]
    library = library_with(behaviours={f"m{k}": entry for k, entry in enumerate(entries)})
    rows = silence(4)
    rows[:, [0, 7, 19, 20, 21]] = [[rng.randint(-8, 8) / 8 for _ in range(5)] for _ in rows]
    values = {name: rng.randint(-4, 4) / 2 for name in PARAMETERS}
    for k, pair in enumerate(texts):
        found = wheels(Machine.starting_with(f"m{k}", library, **values), rows) * SCALE
        for tick, row in enumerate(rows.tolist()):
            pull = Vector(*rows[: tick + 1, 20:].sum(axis=0).tolist())
            names = {"proximity": row, "neighbour_count": row[19], "neighbours": pull, "ticks_in_state": tick}
            expected = [float(eval(text, PYTHON | values | names)) for text in pair]
            assert found[tick].tolist() == pytest.approx(expected, rel=tolerance, abs=tolerance), pair


def test_neither_the_batch_nor_the_instruction_set_changes_a_users_module():
    rng = Random(1)

    def entry(**results):
        memory = {"kept": f"min(max(kept + {random_expression(rng, SMOOTH)} * random(), -1), 1)"}
        return {"parameters": PARAMETERS, "memory": memory, **results}

    def number():
        return f"kept + light.x + on_black + {random_expression(rng, rng.choice([EXACT, SMOOTH]))}"

    behaviours = {f"b{k}": entry(**{key: [number(), number()]}) for k, key in enumerate(["wheels", "drive"] * 2)}
    behaviours["steered"] = entry(steer=f"obstacle + {random_expression(rng, SMOOTH, 'V')}")
    conditions = {f"c{k}": entry(probability=f"0.1 * ({number()})") for k in range(4)}
    space = Space(max_states=6, library=library_with(behaviours=behaviours, conditions=conditions))
    runs = [Run(space.random_machine(rng), seed) for seed in range(40)]
    mission = changed("aac", duration=6, swarm={"robots": 23})
    with Builtin(mission, jobs=1) as engine:
        alone = [next(engine.trace([run])).positions.tobytes() for run in runs]
    for name in instruction_sets():
        with Builtin(mission, jobs=1, instruction_set=name) as engine:
            assert [path.positions.tobytes() for path in engine.trace(runs)] == alone


@pytest.mark.parametrize(
    "wrong",
    [
        "1 / neighbour_count",
        "0 / neighbour_count",
        "sqrt(neighbour_count - 1)",
        "1 / 0",
        "exp(0 / neighbour_count)",
        "exp(neighbour_count + 90)",
        "max(0 / neighbour_count, 1)",
    ],
)
def test_a_value_that_is_not_finite_stops_the_robot(wrong):
    for keys in ({"wheels": [wrong, 1]}, {"drive": [1, wrong]}, {"steer": f"vector({wrong}, 1)"}):
        assert wheels(behaviour(**keys), silence(1)).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"wheels": [5, -0.05]}, [TOP, -0.05]),
        ({"drive": [0.05, 0.01]}, [0.04, 0.06]),
        ({"drive": [1, 0.02]}, [0.08, TOP]),
        ({"drive": [-1, 0.02]}, [-TOP, -0.08]),
        ({"steer": "vector(3, 4)"}, [0.6 * TOP, TOP]),
        ({"steer": "vector(3e38, 3e38)"}, [0, TOP]),
    ],
)
def test_no_wheel_passes_the_top_speed(keys, expected):
    assert wheels(behaviour(**keys), silence(1))[0].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("x", [-80, -45, -1, 0, 0.3, 45, 80])
def test_exp_is_right_over_the_range_of_a_float(x):
    machine = behaviour(wheels=[f"exp(neighbour_count + {x}) / {math.exp(x)} / 10", 0])
    assert wheels(machine, silence(1))[0, 0] == pytest.approx(0.1, rel=5e-5)


def test_the_manuals_zigzag_swerves_after_exactly_its_period():
    page = Path(__file__).parents[2].joinpath("docs/libraries.md").read_text()
    Path("example.toml").write_text(page.split("```toml")[1].split("```")[0])
    left, right = wheels(Machine.starting_with("zigzag", load_library("example.toml"), period=2), silence(101)).T
    assert set(np.diff(np.flatnonzero(np.diff(left > right)))) == {20}


def test_memories_change_together_and_start_afresh_in_a_state():
    fibonacci = {"memory": {"a": "b + 1", "b": "a + b"}, "wheels": ["a / 1000", "b / 1000"]}
    late = {"memory": {"seen": "seen + 1"}, "probability": "seen >= 4"}
    library = library_with(behaviours={"count": fibonacci}, conditions={"late": late})
    machine = Machine.starting_with("count", library).with_state("count").with_transition(0, 1, "late")
    found = np.round(wheels(machine, silence(7)) * 1000).tolist()
    assert found == [[0, 0], [1, 0], [1, 1], [2, 2], [3, 4], [0, 0], [1, 0]]


def test_each_random_is_uniform_and_has_a_stream_of_its_own():
    draws = wheels(behaviour(wheels=["random() / 10", "random_signed() / 10"]), silence(20_000)) * 10
    assert stats.kstest(draws[:, 0], "uniform").pvalue > 0.001
    assert stats.kstest(draws[:, 1], "uniform", (-1, 2)).pvalue > 0.001
    assert abs(np.corrcoef(draws[:, 0], np.abs(draws[:, 1]))[0, 1]) < 0.03 > abs(np.corrcoef(draws.T)[0, 1])
    named = behaviour(let={"once": "random()"}, wheels=["once - once", "(random() - random()) / 10"])
    same, different = wheels(named, silence(100)).T
    assert not same.any() and different.all()


def test_two_transitions_with_one_condition_draw_apart():
    library = library_with(conditions={"coin": {"probability": "random() < 0.5"}})
    machine = Machine.starting_with("stop", library).with_state("stop").with_transition(1, 0, "fixed-probability", p=1)
    machine = machine.with_transition(0, 1, "coin").with_transition(0, 1, "coin")
    path = _core.run_controller(machine.bundle(), silence(40_000), 1)[:, 2]
    assert path[2:][(path[:-2] == 0) & (path[1:-1] == 0)].mean() == pytest.approx(0.75, abs=0.02)


def test_a_timer_lasts_exactly_its_seconds_for_every_tenth():
    timer = {"parameters": {"s": {"real": [0, 30]}}, "probability": "time_in_state >= s"}
    start = Machine.starting_with("stop", library_with(conditions={"timer": timer})).with_state("stop")
    for ticks in range(2, 300):
        machine = start.with_transition(0, 1, "timer", s=ticks / 10)
        assert _core.run_controller(machine.bundle(), silence(ticks + 1), 1)[:, 2].argmax() == ticks - 1


def test_time_runs_on_across_states():
    library = library_with(behaviours={"clock": {"wheels": ["time / 10", "time_in_state / 10"]}})
    machine = (
        Machine.starting_with("clock", library).with_state("clock").with_transition(0, 1, "fixed-probability", p=1)
    )
    assert wheels(machine, silence(4)) * 10 == pytest.approx(np.array([[0, 0], [0.1, 0.1], [0.2, 0], [0.3, 0.1]]))
