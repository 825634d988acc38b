"""AutoMoDe scenario files as missions."""

import math
import subprocess
import sys
from pathlib import Path

import pytest
import shapely

from support import GATHER, swarmsmith, z_score
from swarmsmith import InputError, Note, evaluate, load_mission
from swarmsmith.missions import Noise

WALLS = "".join(
    f'<box id="w{k}" size="0.01,.66,0.08" movable="false"><body orientation="{30 * k},0,0" '
    f'position="{1.231 * math.cos(k * math.pi / 6):.3f},{1.231 * math.sin(k * math.pi / 6):.3f},0"/></box>\n'
    for k in range(12)
)
ROBOTS = """<distribute><position method="uniform" min="-1,-1,0" max="1,1,0"/>
  <entity quantity="20" max_trials="9"><e-puck id="epuck"><controller config="fsm"/></e-puck></entity></distribute>"""
SCENARIO = f"""<?xml version="1.0" ?>
<argos-configuration>
<!-- Before: --nstates 1 --s0 1 -->
<framework><experiment length="120" ticks_per_second="10" random_seed="0"/></framework>
<loop_functions library="libaac.so" label="chocolate_aac_loop_functions">
  <params dist_radius="1.2" number_robots="20"/>
</loop_functions>
<controllers><automode_controller id="fsm" library="libautomode.so">
  <actuators>
    <epuck_wheels implementation="default" noise_std_dev="0.05"/>
    <epuck_rgb_leds implementation="default" medium="leds"/>
    <epuck_range_and_bearing implementation="medium" medium="rab" data_size="4" range="0.7"/>
  </actuators>
  <sensors>
    <epuck_proximity implementation="default" noise_level="0.05" calibrated="true"/>
    <epuck_light implementation="default" noise_level="0.05"/>
    <epuck_ground implementation="rot_z_only" noise_level="0.05"/>
    <epuck_range_and_bearing implementation="medium" medium="rab" nois_std_deviation="1.5" loss_probability="0.85"/>
  </sensors>
</automode_controller></controllers>
<arena size="10, 10, 1" center="0,0,0">
  <floor id="floor" source="loop_functions" pixels_per_meter="300"/>
  <light id="light" position="0, 1.5, 0.4" intensity="3.0" medium="leds"/>
  {WALLS}{ROBOTS}
</arena>
<physics_engines><dynamics2d id="dyn2d"/></physics_engines>
<media><led id="leds"/><range_and_bearing id="rab"/></media>
</argos-configuration>
"""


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
