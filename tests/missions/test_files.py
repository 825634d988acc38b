import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarmsmith
from support import DATA, EXPLORE
from swarmsmith import InputError, evaluate, load_mission, mission_from
from swarmsmith.missions import BUILTIN_MISSIONS

TEXT = """\
name = "corner"
duration = 5

[swarm]
robots = 4
start = "home"

[arena]
outline = [[-1, -1], [1, -1], [1, 1], [-1, 1]]

[regions.home]
shape = "disc"
radius = 0.5
color = "black"

[[lights]]
position = [0, 0, 1]
intensity = 2

[[objective]]
kind = "presence"
regions = ["home"]
"""


def load(text):
    Path("mine.toml").write_bytes(text.encode())
    return load_mission("mine.toml")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("disc", "Disc").replace("black", "BLACK").replace("presence", "Presence"),
        TEXT.replace("[[objective]]", "[objective]").replace("[[lights]]", "[lights]").replace('["home"]', '"home"'),
        TEXT.replace("[-1, 1]]", "[-1, 1], [-1, -1]]"),
        TEXT.replace("[[-1, -1], [1, -1], [1, 1], [-1, 1]]", "[[-1, 1], [1, 1], [1, -1], [-1, -1]]"),
        'format = 1\ngoal = "maximize"\n' + TEXT,
    ],
)
def test_ordinary_spellings_mean_the_same(text):
    assert load(text) == load(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("duration", "duratoin", "duratoin: unknown key; did you mean 'duration'"),
        ("radius", "Radius", "regions.home.Radius: unknown key; did you mean 'radius'"),
        ("color", "colour", "regions.home.colour: unknown key; did you mean 'color'"),
        (
            "robots = 4",
            "robots = 4\nduration = 3",
            "swarm.duration: unknown key here; it belongs above the first heading",
        ),
        ("duration = 5", "", "duration is missing"),
        ("duration = 5", "duration = 5.05", "duration: .* whole number of 0.1 s"),
        ("duration = 5", "duration = 1e9", "duration: should be less than"),
        ("duration = 5", "duration = true", "duration: should be a valid number"),
        ("duration = 5", "duration = 5,5", "line 2.* decimals a point"),
        ("duration = 5", "duration = 5\nformat = 2", "format: .* upgrade"),
        ("duration = 5", "duration = 5\nscorer = 'os.system'", "scorer"),
        ('["home"]', '["hom"]', r"objective\[0\].regions: unknown region 'hom'; did you mean 'home'"),
        ('start = "home"', 'start = "away"', "swarm.start: unknown region 'away'"),
        ("radius = 0.5", "radius = 0.5\ncenter = [50, 0]", "region 'home' lies outside the arena"),
        ("robots = 4", "robots = 150", "swarm.robots: 150 robots do not fit"),
        ("robots = 4", "robots = 1000000", "swarm.robots: .* 2000"),
        ("radius = 0.5", "radius = nan", "regions.home.radius: should be a finite number"),
        ("[0, 0, 1]", "[0, inf, 1]", r"lights\[0\].position\[1\]"),
        ("[1, -1], [1, 1]", "[1, 1], [1, -1]", "arena.outline: the outline crosses itself"),
        ("[arena]", "[arena]\nsides = 5", "arena: give either sides and apothem, or outline"),
        ('"disc"', '"blob"', "regions.home.shape: 'blob' is not one of"),
        ('kind = "presence"', "", r"objective\[0\].kind is missing"),
        ("[[lights]]", "[noise.rough]\nlight = 2\n[[lights]]", "noise.rough.light"),
        ("[[lights]]", "[noise.pseudo_reality]\n[[lights]]", "noise.pseudo_reality: .* 'pseudo-reality'"),
        ("[[lights]]", "[[walls]]\nstart = [0, 0]\nend = [0, 0]\n[[lights]]", r"walls\[0\]: start and end"),
    ],
)
def test_a_wrong_mission_names_the_key(old, new, named):
    with pytest.raises(InputError, match=f"mine.toml.*{named}"):
        load(TEXT.replace(old, new))


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [*([path] if path else []), *(place for key, child in children for place in places(child, (*path, key)))]


@given(st.data(), st.sampled_from([0, -1, 1e-3, 0.07, 99, 1e308, "", "east", [], [0, 0], {}, True]))
def test_any_value_anywhere_gives_a_score_or_a_message(data, value):
    table = {"name": "odd", **tomllib.loads((DATA / "pillars.toml").read_text()), "duration": 1}
    *path, last = data.draw(st.sampled_from(places(table)))
    parent = table
    for key in path:
        parent = parent[key]
    parent[last] = value
    try:
        scores = evaluate(mission_from(table), EXPLORE, runs=1, simulator="builtin").score
    except InputError as error:
        assert str(error).startswith(("mission: ", "odd: "))
    else:
        assert scores.notna().all()


@pytest.mark.parametrize("name", BUILTIN_MISSIONS)
def test_a_mission_can_be_written_out_and_read_back(name):
    swarmsmith.mission(name, out="copy.toml")
    swarmsmith.mission(load_mission(name), out="dump.toml")
    assert load_mission("copy.toml") == load_mission("dump.toml") == load_mission(name)


def test_a_noise_model_of_ones_own_is_used():
    mission = load(TEXT + "[noise.blind]\nproximity = 1\n")
    usual, blind = (
        evaluate(mission, EXPLORE, noise=n, simulator="builtin").score.sum() for n in ("simulation", "blind")
    )
    assert blind > usual  # robots that see obstacles everywhere keep spinning at home


def test_a_starting_region_may_be_far_larger_than_the_arena():
    mission = load(TEXT.replace("radius = 0.5", "radius = 200"))
    assert set(evaluate(mission, EXPLORE, runs=50, simulator="builtin").score) == {4 * 50}
