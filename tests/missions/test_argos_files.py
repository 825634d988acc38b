"""AutoMoDe scenario files as missions."""

import subprocess
import sys
from pathlib import Path

import pytest
import shapely

from support import GATHER, SCENARIO, swarmsmith, z_score
from swarmsmith import InputError, Note, evaluate, load_mission
from swarmsmith.missions import Noise


def load(*replacements):
    text = SCENARIO
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    Path("lab.argos").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    return load_mission("lab.argos")


@pytest.mark.filterwarnings("error")
def test_the_usual_file_is_the_built_in_mission(simulator):
    mission, builtin = load(), load_mission("aac")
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
        ('range="0.7"', 'range="0.5"', 'range="0.5"'),
        (' range="0.7"', "", 'range="0.8"'),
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
    assert swarmsmith("mission", "lab.argos").stderr.startswith("Note: robot names such as 'epuck_0'")


def test_the_target_runner_says_nothing_but_the_cost():
    """irace reads both streams as the answer."""
    Path("lab.argos").write_text(SCENARIO.replace('id="epuck"', 'id="epuck_"'))
    runner = [sys.executable, "-c", "from swarmsmith.cli.protocols import target_runner; target_runner()"]
    answer = subprocess.check_output([*runner, "1", "1", "5", "lab.argos", *GATHER.split()], stderr=subprocess.STDOUT)
    assert float(answer) < 0
