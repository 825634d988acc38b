"""A user's module works wherever a shipped one does, and is refused by name where it cannot."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from support import (
    CHOCOLATE,
    GATHER,
    MANUAL,
    PATROL,
    STOP,
    Interrupter,
    changed,
    library_with,
    random_machines,
    room,
    swarmsmith,
    trajectory_from,
    z_score,
)
from swarmsmith import (
    Command,
    InputError,
    Note,
    design,
    evaluate,
    export,
    load_design,
    load_library,
    parse_machine,
    read_machines,
    replay,
    show,
    study,
    trace,
)
from swarmsmith.architectures.machine.tidying import tidied
from swarmsmith.methods import METHODS

BRIEF = changed("aac", duration=8, swarm={"robots": 8})
GUARD = "patrol\n0: stop, timer(seconds=6) -> 1\n1: follow-wall(gain=2, side=-1), blocked(p=0.5) -> 0\n"
OWN = {"behaviours": "follow-wall,circle", "conditions": "timer,blocked"}


@pytest.fixture(autouse=True)
def files(scratch_folder):
    shutil.copy(PATROL, "patrol.toml")
    Path("guard.fsm").write_text(GUARD)


def quick(**settings):
    return design(BRIEF, **{"library": "patrol.toml", "budget": 500, "simulator": "builtin"} | settings)


def test_a_timer_and_a_circle_do_what_their_formulas_say(simulator):
    machine = parse_machine("patrol 0: stop, timer(seconds=6) -> 1; 1: circle(ratio=0.5)", PATROL)
    path = trajectory_from(simulator, room(duration=14), [(0, 0, 0)], machine)
    assert path.states[:, 0].argmax() == 60
    # The wheels are 0.053 m apart, and the inner one goes half as far.
    assert np.ptp(path.positions[:, 0], axis=0) == pytest.approx(2 * 1.5 * 0.053, abs=0.004)


@pytest.mark.argos
def test_both_simulators_agree_on_a_users_modules():
    text = "patrol 0: follow-wall(gain=2, side=1), timer(seconds=4) -> 1; 1: circle(ratio=0.7), blocked(p=0.3) -> 0"
    mission = changed("aac", duration=30, objective={"kind": "coverage", "cell": 0.05})
    ours, theirs = (
        evaluate(mission, text, library=PATROL, runs=40, simulator=name).score for name in ("builtin", "argos")
    )
    assert abs(z_score(ours, theirs)) < 3.3 and ours.std() < 0.1 * ours.mean()


@pytest.mark.parametrize("method", [name for name in METHODS if name not in ("manual", "two-level")])
def test_every_method_searches_them(method):
    result = quick(method=method, space=OWN)
    assert {state.behaviour for state in result.controller.states} <= {"follow-wall", "circle"}
    assert result.controller.library.name == "patrol" and result.runs > 300


@pytest.mark.parametrize("method", ["icepop", "sorbet", "chocolate", "mdpso-ocba"])
def test_every_kind_of_parameter_is_searched_to_its_optimum(method):
    parameters = {
        "a": {"real": [-3, -1]},
        "b": {"integer": [-5, 5]},
        "c": {"choice": [7, -2, 30]},
        "d": {"real": [0, 1e-3]},
    }
    speed = "0.1 - 0.02 * (abs(a + 2.5) + abs(b + 3) / 4 + (c != -2) + 1000 * d)"
    modules = {"behaviours": {"go": {"parameters": parameters, "wheels": [speed, speed]}}}
    library = library_with(robot="e-puck", conditions={"never": {"probability": 0}}, max_states=1, **modules)
    mission = room(duration=1, swarm={"robots": 1}).with_objective(
        lambda path: np.hypot(*np.diff(path.positions[:, 0], axis=0).T).max()
    )
    found = design(mission, method, library=library, budget=3000, simulator="builtin").controller.states[0].values
    assert (found["b"], found["c"]) == (-3, -2) and abs(found["a"] + 2.5) < 0.2 and found["d"] < 2e-4


def test_a_copy_of_chocolates_library_gives_the_same_scores(simulator):
    Path("copy.toml").write_text(CHOCOLATE.text.replace('name = "chocolate"', 'name = "copy"'))
    machines = [GATHER, *map(str, random_machines(5))]
    ours, copied = (
        evaluate(BRIEF, machines, library=each, runs=2, simulator=simulator) for each in (None, "copy.toml")
    )
    assert ours.score.tolist() == copied.score.tolist() and set(copied.library) == {"copy"}


def test_the_default_search_is_not_widened_by_anyones_library():
    load_library(PATROL)
    assert "timer" not in design(BRIEF, budget=30, simulator="builtin").settings["space"]["conditions"]


def test_controllers_of_several_libraries_are_scored_together():
    machines = [parse_machine(GATHER), parse_machine(GUARD, PATROL), parse_machine(STOP)]
    apart = [evaluate(BRIEF, each, runs=3, simulator="builtin").score.tolist() for each in machines]
    assert evaluate(BRIEF, machines, runs=3, simulator="builtin").score.to_numpy().reshape(3, 3).tolist() == apart


def test_a_designs_folder_needs_no_library_and_resumes():
    with pytest.raises(KeyboardInterrupt):
        quick(space=OWN, out="d", observer=Interrupter(200))
    result = quick(space=OWN, out="d")
    assert result.controller == quick(space=OWN).controller
    Path("patrol.toml").unlink()
    Path("d").rename("moved")
    assert load_design("moved").controller == result.controller == read_machines("moved/controller.fsm")[0]
    scores = evaluate(BRIEF, "moved", runs=32, seed=result.seeds[0], simulator="builtin").score
    assert scores.tolist() == result.scores["simulation"]
    assert replay(BRIEF, "moved", seed=result.seeds[0], simulator="builtin", out="r.html").score == scores[0]
    assert design(BRIEF, initial="moved", budget=30, simulator="builtin").controller.library.name == "patrol"
    assert read_machines(export("moved", "pi-puck", "robot").folder) == [result.controller]


def test_an_edited_library_is_another_question():
    first = quick(out="d")
    Path("patrol.toml").write_text(PATROL.read_text().replace("0.3", "0.6"))
    with pytest.raises(InputError, match=r"other settings \(library\.digest"):
        quick(out="d")
    with pytest.warns(Note, match="designed with the library patrol, but runs here with another version"):
        evaluate(BRIEF, "d", library="patrol.toml", simulator="builtin")
    assert quick(out="d", overwrite=True).controller.library == load_library("d") != first.controller.library
    shutil.copy(PATROL, "d/library.toml")
    uses = [
        partial(evaluate, BRIEF),
        partial(replay, BRIEF, out="r.html"),
        partial(export, target="argos", out="e"),
        show,
        load_design,
    ]
    for use in uses:
        with pytest.raises(InputError, match="has been changed since the design"):
            use("d")


def test_a_controller_keeps_the_library_that_it_names():
    mine = library_with(behaviours={"stop": {"id": 1, "wheels": [0.1, 0.1]}})
    named = ["chocolate 0: stop", parse_machine(STOP), parse_machine(STOP).to_json()]
    assert [each.library for each in read_machines([*named, STOP], mine)] == [CHOCOLATE] * 3 + [mine]
    for controller in named:
        with pytest.raises(InputError, match="mine would not be used"):
            evaluate(BRIEF, controller, library=mine)


def test_a_design_that_runs_with_another_library_is_noted_among_other_controllers():
    design(BRIEF, budget=30, simulator="builtin", out="d")
    with pytest.warns(Note, match="designed with the library chocolate, but runs here with patrol"):
        evaluate(BRIEF, ["d", "chocolate 0: stop"], library=PATROL, simulator="builtin")


def test_tidying_keeps_transitions_that_differ_in_a_choice():
    sees = {"parameters": {"side": {"choice": [-1, 1]}}, "probability": "side * obstacle.y > 0"}
    library = library_with(conditions={"sees": sees})
    machine = parse_machine("mine 0: stop, sees(side=-1) -> 1, sees(side=1) -> 1, sees(side=1) -> 1; 1: stop", library)
    assert [each.parameters for each in tidied(machine).states[0].transitions] == [(-1,), (1,)]


def test_the_microscopic_model_refuses_shuffled_transitions():
    library = library_with(extends="khepera", transitions="shuffled")
    with pytest.raises(InputError, match="mine shuffles them"):
        evaluate("exploration", "mine 0: stop", library=library, simulator="microscopic")
    with pytest.raises(InputError, match="mine shuffles them"):
        design("exploration", "two-level", library=library)


def test_a_users_own_library_file_in_the_folder_is_never_replaced():
    Path("d").mkdir()
    Path("d/library.toml").write_text(text := PATROL.read_text().replace("0.3", "0.6"))
    with pytest.raises(InputError, match="another library"):
        quick(out="d", overwrite=True)
    assert Path("d/library.toml").read_text() == text


def test_a_search_starts_from_a_controller_of_the_library_that_it_extends():
    assert quick(initial=GATHER, budget=30).controller.library.name == "patrol"
    assert quick(method="manual", manual="guard.fsm").controller == parse_machine(GUARD, PATROL)


def test_a_study_crosses_libraries():
    plan = {"designs": 2, "factors": {"mission": BRIEF, "library": ["chocolate", "patrol.toml"], "budget": 200}}
    plan["factors"] |= {"simulator": "builtin"}
    results = study(plan, "s", jobs=2).results
    assert results.groupby("library").controller.first().str[:6].to_dict() == {
        "chocolate": "--nsta",
        "patrol": "patrol",
    }
    assert results.design_seed.nunique() == 4 and "patrol 0:" in Path("s/report.html").read_text()
    del plan["factors"]["library"]
    assert set(study(plan, "s", jobs=1).results.folder) == set(results[results.library == "chocolate"].folder)


def test_the_commands_take_the_library_and_ask_for_it():
    def run(*words):
        return swarmsmith(*words, "--library", "patrol.toml")

    assert "name its file with --library" in swarmsmith("show", "guard.fsm").stderr
    Path("shown.fsm").write_text(printed := run("show", "guard.fsm").stdout)
    assert printed.startswith(GUARD) and "follow a wall, with gain 2" in printed
    assert run("evaluate", "aac", "shown.fsm", "--runs", 1, "--simulator", "builtin").returncode == 0
    assert run("replay", "aac", "guard.fsm", "--out", "r.csv", "--simulator", "builtin").returncode == 0
    assert "patrol is for the e-puck" in run("design", "exploration").stderr


def test_show_counts_the_transitions_of_users_conditions():
    (usage,) = show("guard.fsm", library=PATROL, mission=BRIEF, runs=1, simulator="builtin", out="m.svg").usages
    assert usage.firings[0] == (8,) and "follow-wall (gain = 2, side = -1)" in Path("m.svg").read_text()


def test_programs_that_have_only_automodes_modules_refuse_others_by_name():
    with pytest.raises(InputError, match="lacks timer, follow-wall, blocked"):
        export("guard.fsm", "overo", "out", library=PATROL)
    changed_stop = library_with(behaviours={"stop": {"id": 1, "wheels": [0.01, 0]}})
    with pytest.raises(InputError, match="lacks stop"):
        export(STOP, "overo", "out", library=changed_stop)
    assert not Path("out").exists()
    export(GATHER, "overo", "out", library=PATROL)
    assert GATHER in Path("out/epuck1.xml").read_text()
    Path("scenario.argos").write_text("<argos-configuration/>")
    with pytest.raises(InputError, match="cannot hold timer"):
        evaluate("scenario.argos", "guard.fsm", library=PATROL, simulator=Command("true"))


def test_a_kheperas_module_runs_in_space_and_needs_a_counterpart_in_the_microscopic_model():
    mission, helper = changed("exploration", duration=40), load_library("khepera").behaviours["rescue"].entry
    modules = {"help": helper.model_dump(exclude_defaults=True), "creep": {"wheels": [0.05, 0.05]}}
    library = library_with(extends="khepera", behaviours=modules)
    own = MANUAL.replace("khepera", "mine").replace("rescue(", "help(")
    for name in ("builtin", "microscopic"):
        ours = evaluate(mission, MANUAL, runs=16, simulator=name)
        theirs = evaluate(mission, own, library=library, runs=16, simulator=name)
        assert ours.score.tolist() == theirs.score.tolist() and theirs.repairs.sum() > 0
    (path,) = trace(mission, "mine 0: creep", library=library)
    assert np.hypot(*(path.positions[20] - path.positions[10]).T).max() == pytest.approx(0.016, rel=0.1)
    with pytest.raises(InputError, match="creep has no microscopic counterpart"):
        evaluate(mission, "mine 0: creep", library=library, simulator="microscopic")
    with pytest.raises(InputError, match="creep has no microscopic counterpart"):
        design(mission, "two-level", library=library, budget=2000, out="d")
    assert not Path("d").exists()
    found = design(mission, "two-level", library=library, budget=2000, space={"behaviours": "avoid,help"})
    assert found.controller.library == library
