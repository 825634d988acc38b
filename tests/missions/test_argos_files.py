"""AutoMoDe scenario files as missions."""

import subprocess
import sys
from pathlib import Path

import pytest
import shapely

from support import GATHER, SCENARIO, STOP, WALLS, swarmsmith, z_score
from swarmsmith import InputError, Note, evaluate, load_mission
from swarmsmith.missions import Noise
from swarmsmith.missions.argos_labels import LABELS

pytestmark = pytest.mark.filterwarnings("ignore:.* is taken to be the mission")


def load(*replacements, named=""):
    text = SCENARIO
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    Path("lab.argos").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    return load_mission(f"lab.argos{named}")


def test_the_usual_file_is_the_built_in_mission(simulator):
    with pytest.warns(Note) as notes:
        mission, builtin = load(), load_mission("aac")
    assert [str(note.message) for note in notes] == [
        "chocolate_aac_loop_functions is taken to be the mission aac, with discs of radius 0.3 at (0, ±0.6)"
    ]
    assert shapely.hausdorff_distance(mission.floor(), builtin.floor()) < 0.002
    assert (mission.lights, mission.swarm, mission.noise_models) == (
        builtin.lights,
        builtin.swarm,
        builtin.noise_models,
    )
    ours = evaluate(mission, GATHER, runs=12, simulator=simulator).score
    assert abs(z_score(ours, evaluate(builtin, GATHER, runs=200, simulator="builtin").score)) < 3


def test_the_files_own_values_are_used():
    pillar = '<cylinder id="c" radius="0.1" height="0.3" movable="false"><body position="0.5,0,0"/></cylinder>'
    mission = load(
        ("chocolate_aac", "aggregation"),
        ('length="120"', 'length="30"'),
        ('quantity="20"', 'quantity="10"'),
        ('dist_radius="1.2"', 'dist_radius="0.7"'),
        ('intensity="3.0"', 'intensity="0"'),
        (' noise_std_dev="0.05"', ""),
        ('"0.85"', '"0.9"'),
        ("</arena>", f"{pillar}</arena>"),
    )
    assert (mission.duration, mission.swarm.robots, mission.regions["start"].radius) == (30, 10, 0.7)
    assert mission.noise_models["simulation"] == Noise(wheels=0, packet_loss=0.9)
    assert not mission.lights
    assert [(solid.center, solid.height) for solid in mission.solids] == [((0.5, 0), 0.3)]
    assert mission.objective[0].weight == 0.5  # its loop functions divide by number_robots


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("chocolate_aac_loop_functions", "my_loops", "my_loops"),
        ('ticks_per_second="10"', 'ticks_per_second="20"', "ticks_per_second"),
        ('range="0.7"', 'range="70"', "radio_range"),
        ("nois_std_deviation", "noise_std_dev", "noise_std_dev"),
        ("nois_std_deviation", "max_packets", "max_packets"),
        ('id="dyn2d"', 'id="dyn2d" iterations="5"', "iterations"),
        ("<dynamics2d", "<pointmass3d", "pointmass3d"),
        ('<range_and_bearing id="rab"', '<range_and_bearing check_occlusions="false"', "check_occlusions"),
        ('movable="false"', 'movable="true"', "movable"),
        ('source="loop_functions"', 'source="image"', "source"),
        ("</arena>", '<foot-bot id="f"/></arena>', "foot-bot"),
        ("<epuck_light ", "<epuck_lidar ", "epuck_lidar"),
        ('number_robots="20"', 'number_robots="20" spots="3"', "spots"),
        ('dist_radius="1.2"', 'dist_radius="2"', "dist_radius"),
        ('size="0.01,.66', 'size="0.01,.5', "enclose no floor"),
        ('length="120"', 'length="long"', "length"),
        ("</media>", "", "line"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(old, new, named):
    with pytest.raises(InputError, match=f"lab.argos: .*{named}"):
        load((old, new))


def test_names_that_silence_the_radios_are_pointed_out():
    with pytest.warns(Note, match="epuck_0.* silences the radios"):
        load(('<e-puck id="epuck">', '<e-puck id="epuck_">'))
    assert "Note: robot names such as 'epuck_0'" in swarmsmith("mission", "lab.argos").stderr


def test_the_target_runner_says_nothing_but_the_cost():
    """irace reads both streams as the answer."""
    Path("lab.argos").write_text(SCENARIO.replace('id="epuck"', 'id="epuck_"'))
    runner = [sys.executable, "-c", "from swarmsmith.cli.protocols import target_runner; target_runner()"]
    answer = subprocess.check_output([*runner, "1", "1", "5", "lab.argos", *GATHER.split()], stderr=subprocess.STDOUT)
    assert float(answer) < 0


LABEL, PARAMS = "chocolate_aac_loop_functions", 'number_robots="20"'
BLOCKS = {"tutti_st": (8, 3), "tutti_ag": (6, 4), "tutti_fr": (4, 6)}


def labelled(label, *replacements, params="", **options):
    if blocks := BLOCKS.get(label[:8]):
        params += ' build_arena="true" number_edges="{}" number_boxes_per_edge="{}" lenght_boxes="0.25"'.format(*blocks)
        replacements = ((WALLS, ""), ('intensity="3.0"', 'intensity="0"'), *replacements)
    return load((LABEL, label), (PARAMS, f"{PARAMS} {params}"), *replacements, **options)


@pytest.mark.filterwarnings("ignore:the reference stack builds")
@pytest.mark.parametrize("label", LABELS)
def test_every_label_gives_its_missions_objective(label):
    mission, builtin = labelled(label, ('range="0.7"', 'range="0.5"')), load_mission(LABELS[label].mission)
    assert mission.swarm.radio_range == 0.5
    assert shapely.hausdorff_distance(mission.standing_room().convex_hull, builtin.standing_room().convex_hull) < 0.003
    assert (mission.goal, mission.score, mission.events) == (builtin.goal, builtin.score, builtin.events)
    assert mission.objective == builtin.objective or label.startswith("example")


def test_the_tutorials_mission_is_the_share_on_a_central_disc():
    mission = labelled("example_aggregation_loop_functions", (' range="0.7"', ""), params='output_file="x.txt"')
    assert evaluate(mission, STOP, runs=400, simulator="builtin").score.mean() == pytest.approx(
        0.3**2 / 1.19**2, abs=0.008
    )
    assert mission.swarm.radio_range == 0.8  # the plugin's default


def test_parameters_of_the_loop_functions_are_honoured():
    def mean(label, *replacements, **options):
        return evaluate(labelled(label, *replacements, **options), STOP, runs=2, simulator="builtin").score.mean()

    assert mean("tutti_ag_loop_function", params='maximization="true"') == -mean("tutti_ag_loop_function") < 0
    assert labelled("tutti_ag_loop_function", params='maximization="true"').goal == "maximise"
    decision = "gianduja_decision_loop_functions"
    assert mean(decision, params='patch="0"') + mean(decision, params='patch="1"') == 24_000
    # Gianduja's subtract from a constant, whatever the swarm.
    assert mean("gianduja_aggregation_loop_functions", ('quantity="20"', 'quantity="5"')) == 24_000 - 5 * 1200
    assert mean("gianduja_stop_loop_functions", ('quantity="20"', 'quantity="5"')) == 48_000 - 5 * 1200 - 5 * 1199


@pytest.mark.parametrize(
    ("label", "library", "params", "named"),
    [
        ("foraging_loop_functions", "/x/devel/lib/libforaging_loopfunc.so", 'output_in_file="true"', "radius 0.25"),
        ("aggregation_single", "/x/loop-functions/complexity/libaggregation_single.so", "", "disc at the centre"),
        ("gianduja_stop_loop_functions", "/x/build/loop-functions/libgianduja_stop_loopfunc.so", "", "of 2017"),
        ("directional_gate", "/x/loop-functions/SwarmAC/libgate.so", "", "SwarmAC"),
        ("directional_gate", "libgate.so", 'gate_width="0.3"', "gate_width"),
        ("tutti_st_loop_function", "libst.so", 'color_order="0"', "color_order"),
    ],
)
def test_a_file_that_points_to_another_variant_is_refused(label, library, params, named):
    with pytest.raises(InputError, match=named):
        labelled(label, ("libaac.so", library), params=params)


def test_an_arena_that_is_too_small_for_the_published_floor_is_refused():
    walls = "".join(
        f'<box id="w{x}{y}" size="0.01,1,0.08" movable="false">'
        f'<body position="{x},{y},0" orientation="{turn},0,0"/></box>'
        for x, y, turn in [(0.45, 0, 0), (-0.45, 0, 0), (0, 0.45, 90), (0, -0.45, 90)]
    )
    with pytest.raises(InputError, match=r"seems to be for a smaller arena.*FILE.argos:MISSION"):
        load((WALLS, walls), ('dist_radius="1.2"', 'dist_radius="0.4"'))
    with pytest.raises(InputError, match="not the arena that tuttifrutti-stop is laid out for"):
        labelled("tutti_st_loop_function", ('edges="8"', 'edges="6"'))


@pytest.mark.filterwarnings("error")
def test_the_user_can_name_the_mission():
    assert labelled("my_loops", named=":Homing").objective == load_mission("homing").objective
    Path("wide.toml").write_text(swarmsmith("mission", "foraging").stdout.replace("0.15", "0.25"))
    with pytest.warns(Note) as notes:
        mission = labelled("my_loops", ('length="120"', 'length="9"'), params='spots="3"', named=":wide.toml")
    assert [str(note.message) for note in notes] == [
        f"<params {each}> is left to the mission that you named" for each in ('dist_radius="1.2"', 'spots="3"')
    ]
    assert (mission.name, mission.duration, mission.regions["east"].radius) == ("lab", 9, 0.25)
    assert "radius = 0.25" in swarmsmith("mission", "lab.argos:wide.toml").stdout
    for named, message in ((":homming", "did you mean 'homing'"), (":exploration", "no e-puck's mission")):
        with pytest.raises(InputError, match=message):
            load(named=named)
