"""Missions that can only be mistakes are refused before any budget is spent, and their honest neighbours are not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import CASES, EXPLORE, STOP, room
from swarmsmith import InputError, _core, design, evaluate, load_mission

GOAL = {"shape": "disc", "center": [0.5, 0.3], "radius": 0.2, "color": "black"}
NEST = {"shape": "disc", "center": [-0.5, 0], "radius": 0.2, "color": "white"}
PRESENCE = {"kind": "presence", "regions": ["goal"]}


def carrying(source, nest):
    return {"kind": "foraging", "sources": [source], "nests": [nest]}


def mission(**keys):
    return room(**{"regions": {"goal": GOAL}, "objective": PRESENCE, **keys})


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("wall-in-cm", r"walls\[0\]: it lies outside the arena; lengths are in metres"),
        ("goal-under-obstacle", "no robot can enter region 'g'"),
    ],
)
def test_a_mistaken_file_is_refused_on_loading(name, message):
    with pytest.raises(InputError, match=message):
        load_mission(CASES / f"missions/{name}.toml")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"walls": [{"start": [0, -60], "end": [0, 10]}]}, r"walls\[0\].*metres"),
        ({"walls": [{"start": [0, -0.6], "end": [0, 0.1], "thickness": 1}]}, "thickness.*metres"),
        ({"obstacles": [{"shape": "disc", "center": [40, 20], "radius": 0.1}]}, r"obstacles\[0\].*metres"),
        ({"obstacles": [{"shape": "disc", "radius": 10}]}, r"obstacles\[0\].*metres"),
        ({"lights": [{"position": [0, 95, 40], "intensity": 3}]}, r"lights\[0\].*metres"),
        ({"lights": [{"position": [0, 1.2, 40], "intensity": 3}]}, r"lights\[0\].*metres"),
        ({"regions": {"goal": GOAL | {"radius": 20}}}, r"regions\.goal.*metres"),
        ({"regions": {"goal": GOAL, "decoy": NEST | {"center": [-50, 0]}}}, r"regions\.decoy.*metres"),
        ({"regions": {"goal": GOAL, "decoy": NEST | {"radius": 20}}}, r"regions\.decoy.*metres"),
        ({"objective": carrying("goal", "goal")}, "nothing can be brought to 'goal'"),
        ({"regions": {"goal": GOAL, "twin": GOAL}, "objective": carrying("goal", "twin")}, "brought to 'twin'"),
    ],
)
def test_a_mistake_names_its_key(keys, message):
    with pytest.raises(InputError, match=message):
        mission(**keys)


@pytest.mark.parametrize(
    "keys",
    [
        {"walls": [{"start": [0, -1.2], "end": [0, 0.2]}]},
        {"walls": [{"start": [-1, 1.1], "end": [1, 1.1]}], "lights": [{"position": [0, 1.3, 0.1], "intensity": 3}]},
        {"lights": [{"position": [0, 1.2, 0.4], "intensity": 0.01}]},
        {"regions": {"ground": {"shape": "disc", "radius": 50, "color": "white"}, "goal": GOAL}},
        {"obstacles": [{"shape": "disc", "center": [0.5, 0.3], "radius": 0.1}]},
    ],
    ids=["through the outer wall", "a shade outside", "a light turned down", "a white floor", "a pillar on the goal"],
)
def test_an_unusual_mission_is_no_mistake(keys):
    assert design(mission(**keys), budget=20, simulator="builtin").runs == 20


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"objective": PRESENCE | {"weight": 0}}, "weight is 0"),
        ({"regions": {"goal": GOAL | {"radius": 2.5}}}, "cannot leave the region 'goal'"),
        (
            {
                "regions": {"goal": GOAL, "nest": NEST},
                "swarm": {"robots": 3, "start": "nest"},
                "walls": [{"start": [0, -1], "end": [0, 1]}],
            },
            "walls keep the robots from the region 'goal'",
        ),
    ],
)
def test_no_budget_is_spent_where_all_controllers_tie(keys, message):
    assert evaluate(mission(**keys), [STOP, EXPLORE], simulator="builtin").score.nunique() == 1
    with pytest.raises(InputError, match=message):
        design(mission(**keys), simulator="builtin")


def test_a_tight_start_is_placed_on_every_seed(simulator):
    tight = load_mission(CASES / "missions/tight-start.toml")
    runs = {"builtin": 2000, "argos": 50}[simulator]
    assert len(evaluate(tight, STOP, runs=runs, simulator=simulator)) == runs
    with pytest.raises(InputError, match="22 robots do not fit in the starting area"):
        tight.model_copy(update={"swarm": {"robots": 22}})


def test_a_damaged_scene_is_not_taken_for_a_crowded_one():
    with pytest.raises(ValueError, match="ticks"):
        _core.robots_fit("{}", 1, 1)


@given(length=st.floats(0.1, 1.9), width=st.floats(0.01, 0.4))
def test_the_fullest_start_that_loads_is_placed_on_every_seed(length, width):
    for robots in range(40, 0, -1):
        try:
            tight = room(
                regions={"s": {"shape": "rectangle", "size": [length, width]}}, swarm={"robots": robots, "start": "s"}
            )
        except InputError:
            continue
        break
    assert len(evaluate(tight, STOP, runs=100, simulator="builtin")) == 100
