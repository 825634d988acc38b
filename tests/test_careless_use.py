"""Slips that must end in the right result or in our own error, and at once."""

import shutil
import types
from pathlib import Path

import pandas as pd
import pytest

from support import DATA, EXPLORE, SCENARIO, STOP, changed
from swarmsmith import (
    Best,
    InputError,
    MeanField,
    Observer,
    Request,
    Run,
    Sorbet,
    compare,
    design,
    evaluate,
    export,
    load_mission,
    load_study,
    parse_machine,
    read_machines,
    show,
    study,
)
from swarmsmith.designs.describing import describe
from swarmsmith.studies.plan import load_plan

BRIEF = changed("aac", duration=0.2, swarm={"robots": 2})
QUICK = {"budget": 30, "simulator": "builtin"}
settings = types.ModuleType("laboratory")


class Noting:
    def __init__(self, **notes):
        self._notes = notes

    def search(self, problem):
        yield Request([Run(parse_machine(STOP), 1)])
        yield Best(parse_machine(STOP), 0, self._notes)


def test_private_attributes_inherited_code_and_modules_values_are_settings_too():
    assert describe(Noting(a=1)) != describe(Noting(a=2))
    bases = (type("Base", (), {"rate": rate}) for rate in (1, 2))
    assert len({str(describe(type("Same", (base,), {})())) for base in bases}) == 2
    seen = set()
    for settings.rate in (1, 2):
        seen.add(describe(lambda trajectory: settings.rate))
    assert len(seen) == 2


def test_a_manual_reference_is_not_where_the_annealing_starts():
    cells = load_plan({"factors": {"mission": "aac", "method": ["icepop", "manual"], "manual": EXPLORE}}).cells
    assert (cells[0].method.initial, str(cells[1].method.manual)) == ("stop", EXPLORE)


def test_a_design_never_costs_the_user_a_controller():
    design(BRIEF, out="out", **QUICK)
    Path("out/controller.fsm").write_text(EXPLORE)
    with pytest.raises(InputError, match="which it starts from"):
        design(BRIEF, out="out", initial="./out", overwrite=True, **QUICK)
    Path("out/history.csv").write_text("junk")
    with pytest.raises(InputError, match="damaged"):
        design(BRIEF, out="out", **QUICK)
    Path("out/history.csv").unlink()
    design(BRIEF, out="out", **QUICK)
    assert Path("out/controller.fsm").read_text() == EXPLORE


def test_outputs_go_where_they_were_meant_to(monkeypatch):
    class Rival(Observer):
        def advanced(self, done, score):
            Path("late.csv").write_text("theirs")

    monkeypatch.setenv("HOME", str(Path.cwd()))
    evaluate(BRIEF, STOP, simulator="builtin", out="~/a.csv")
    Path("link.csv").symlink_to("a.csv")
    evaluate(BRIEF, STOP, runs=1, simulator="builtin", out="link.csv", overwrite=True)
    assert (len(pd.read_csv("a.csv")), Path("link.csv").is_symlink(), Path("~").exists()) == (1, True, False)
    with pytest.raises(InputError, match="exists"):
        evaluate(BRIEF, STOP, simulator="builtin", out="late.csv", observer=Rival())
    assert Path("late.csv").read_text() == "theirs"


def test_no_header_and_no_part_of_a_field_can_be_a_formula():
    design(BRIEF, Noting(**{"=1+1": 2}), out="out", **QUICK)
    evaluate(changed(BRIEF, name="a;=1+1"), STOP, simulator="builtin", out="a.csv")
    assert ",'=1+1," in Path("out/history.csv").read_text()
    assert "a;'=1+1" in Path("a.csv").read_text()
    assert set(compare("a.csv").medians.mission) == {"a;=1+1"}


def test_a_studys_measures_are_compared_only_where_they_were_measured_and_more_alive_is_better():
    assert compare(DATA / "study", score="alive").medians.condition.tolist() == ["simulation"]
    table = pd.DataFrame({"mission": list("mmnn"), "method": list("abab"), "alive": [0.9, 0.2] * 2, "goal": "minimise"})
    assert compare(table, score="alive").friedman.mean_rank.tolist() == [1, 2]


def table(text):
    Path("t.csv").write_text(text)
    return compare("t.csv")


def scenario(entities):
    robots = '<entity quantity="2000"><e-puck id="e"><controller config="fsm"/></e-puck></entity>'
    Path("s.argos").write_text(SCENARIO.replace("</distribute>", robots * entities + "</distribute>"))
    return load_mission("s.argos")


def emptied_study():
    Path(shutil.copytree(DATA / "study", "old"), "results.csv").write_text("")
    return load_study("old")


def plan(**factors):
    return study({"designs": 1000, "factors": {"mission": "aac", **factors}}, "out")


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: design(BRIEF, Sorbet, **QUICK), r"such as Sorbet\(\)"),
        (lambda: design(BRIEF, max_states=2, **QUICK), "inside space="),
        (lambda: design(BRIEF, space={"max_state": 2}, **QUICK), "did you mean 'max_states'"),
        (lambda: design(BRIEF, temperature=True, **QUICK), "must be a number"),
        (lambda: design(BRIEF, Noting(score=1), **QUICK), "not be called"),
        (lambda: design(BRIEF, Noting(mood="good"), **QUICK), "must be a number"),
        (lambda: design({"duration": 1}), "expected a path"),
        (lambda: design(BRIEF, "vanilla", candidates=200_000, **QUICK), "first step's 200000"),
        (
            lambda: design(BRIEF, "chocolate", budget=10**7, space={"max_states": 64, "max_transitions": 64}),
            "4,000,000",
        ),
        (lambda: design(BRIEF, "mdpso-ocba", particles=9000, space={"max_states": 64}), "2,000,000"),
        (
            lambda: export(design(BRIEF.with_objective(lambda t: 1), out="d", **QUICK).folder, "argos", "x"),
            "Python objective",
        ),
        (lambda: read_machines(f"{STOP}; {EXPLORE}"), "one controller per line"),
        (lambda: show([STOP] * 200, mission=BRIEF, runs=10**6), "limit"),
        (lambda: MeanField.of("exploration").transient(10**9), "ticks must be"),
        (lambda: plan(neighbourhood="add_state"), "Python function"),
        (lambda: plan(budget=range(1, 10**9)), "limit"),
        (lambda: scenario(20_000), "limit"),
        (emptied_study, "damaged"),
        (lambda: table("method,score\na,1\nb,9\nGrand Total,10\n"), "summary"),
        (lambda: table("method,design,score\na,,1\na,,3\nb,1,2\nb,2,5\n"), "design is empty"),
        (lambda: table("score," + ",".join(map(str, range(100_000))) + "\n1\n"), "1,000 columns"),
        (lambda: compare(pd.DataFrame([[1, 2, 3]], columns=["Method", "method", "score"])), "one column 'method'"),
        (
            lambda: compare(pd.concat(evaluate(BRIEF, c, simulator="builtin") for c in (STOP, EXPLORE))),
            "tells them apart",
        ),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises(InputError, match=message):
        slip()
