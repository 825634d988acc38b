"""Slips that must end in the right result or in our own error, and at once."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import CASES, DATA, EXPLORE, ROOT, SCENARIO, STOP, changed, room
from swarmsmith import (
    Best,
    IcePop,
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
    load_design,
    load_mission,
    load_study,
    parse_machine,
    plot,
    read_machines,
    show,
    study,
)
from swarmsmith.studies.plan import load_plan

BRIEF = changed("aac", duration=0.2, swarm={"robots": 2})
QUICK = {"budget": 30, "simulator": "builtin"}


class Noting:
    def __init__(self, **notes):
        self._notes = notes

    def search(self, problem):
        yield Request([Run(parse_machine(STOP), 1)])
        yield Best(parse_machine(STOP), 0, self._notes)


def test_a_manual_reference_is_not_where_the_annealing_starts():
    cells = load_plan({"factors": {"mission": "aac", "method": ["icepop", "manual"], "manual": EXPLORE}}).cells
    assert (cells[0].method.initial, str(cells[1].method.manual)) == ("stop", EXPLORE)


def test_a_design_never_costs_the_user_a_controller():
    design(BRIEF, out="out", **QUICK)
    Path("out/controller.fsm").write_text(EXPLORE)
    for start in ({"initial": "./out"}, {"method": IcePop(initial="out")}, {"initial": load_design("out")}):
        with pytest.raises(InputError, match="which it starts from"):
            design(BRIEF, out="out", overwrite=True, **start, **QUICK)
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


def test_a_table_is_written_as_its_name_says():
    written = evaluate(BRIEF, STOP, simulator="builtin", out="scores.TSV")
    assert pd.read_csv("scores.TSV", sep="\t").score.tolist() == written.score.tolist()


def test_a_copy_of_a_mission_changes_only_the_keys_that_are_named():
    gather = load_mission(ROOT / "experiments/missions/gather.toml")
    copy = gather.model_copy(update={"swarm": {"robots": 40}, "regions": {"goal": {"radius": 0.1}}})
    assert (copy.swarm.robots, copy.swarm.start, copy.regions["left"]) == (40, "left", gather.regions["left"])
    assert (copy.regions["goal"].radius, copy.regions["goal"].color) == (0.1, "black")
    assert list(load_mission("aac").model_copy(update={"regions": {"white": None}}).regions) == ["start", "black"]


def test_a_fraction_of_any_type_stays_one_in_the_history():
    design(BRIEF, Noting(single=np.float32(0.75), whole=np.int8(3)), out="out", **QUICK)
    assert ",0.75,3," in Path("out/history.csv").read_text()


def test_what_one_function_returns_another_takes():
    result = design(BRIEF, **QUICK)
    assert evaluate(BRIEF, result, simulator="builtin").equals(evaluate(BRIEF, result.controller, simulator="builtin"))
    assert export(result, "overo", "robots").controller == show(result).controllers[0] == result.controller
    done = load_study(DATA / "study")
    assert compare(done).medians.equals(compare(DATA / "study").medians)
    assert len(plot(done).axes) == len(plot(done, kind="convergence").axes) == 2


@pytest.mark.parametrize("name", ["dashes", "wrapped"])
def test_a_controller_pasted_from_a_paper_is_read_whole(name):
    typed = "--nstates 2 --s0 0 --rwm0 8 --n0 1 --n0x0 0 --c0x0 0 --p0x0 0.75 --s1 4 --att1 4.5 --n1 1 --n1x0 0 "
    assert list(map(str, read_machines(CASES / f"controllers/{name}.fsm"))) == [f"{typed}--c1x0 3 --p1x0 2 --w1x0 7.5"]


def test_the_words_say_what_the_robot_does():
    machine = "--nstates 2 --s0 2 --n0 1 --n0x0 0 --c0x0 2 --p0x0 1 --s1 4 --att1 2.99"
    lit, dark = (str(show(machine, mission=each, simulator="builtin")) for each in (BRIEF, room()))
    assert "towards the light" in lit and "white floor)" not in lit
    assert "towards the light" not in dark and "this mission has no white floor" in dark
    readable, _, words = lit.partition("#")
    assert "gain 2" in words and "2.99" not in words and "att=2.99" in readable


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
        (lambda: compare(pd.concat([evaluate(BRIEF, STOP, simulator="builtin")] * 2)), "repeats a controller's seed"),
        (lambda: plan(method=IcePop(), sample_size=[5, 10]), "cannot change a method object"),
        (lambda: read_machines(CASES / "controllers/semicolon.fsm"), "';' ends the controller, but --n1 comes after"),
        *(
            (lambda end=end: evaluate(BRIEF, STOP, out=f"scores.{end}"), r"end its name in \.csv, \.tsv")
            for end in ("xlsx", "json", "csv.gz")
        ),
        (
            lambda: changed(BRIEF, swarm={"count": 3}),
            "swarm.count: unknown key; choose from: start, ring, robots, radio_range, camera$",
        ),
        (lambda: changed(BRIEF, swarm={"duration": 3}), "belongs above the first heading"),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises(InputError, match=message):
        slip()
