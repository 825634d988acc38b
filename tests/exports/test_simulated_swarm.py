"""The exported program, unchanged above its platform, in a simulated swarm and on ARM."""

import itertools
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import GATHER, GUARD, PATROL, ROOT, changed, z_score
from swarmsmith import evaluate, export, load_mission, parse_machine
from swarmsmith.simulators.scene import scene_text

HARNESS = ROOT / "tests/exports/harness"
REPULSION = "--nstates 1 --s0 5 --rep0 3"
# Designed by Sorbet. Both use the light, the ground and the radio's counts and bearings.
DESIGNED = {
    "aac": "--nstates 4 --s0 2 --n0 2 --n0x0 0 --c0x0 0 --p0x0 0.21 --n0x1 1 --c0x1 3 --p0x1 2 --w0x1 7.78 --s1 1 "
    "--s2 0 --rwm2 2 --n2 3 --n2x0 1 --c2x0 0 --p2x0 0.11 --n2x1 2 --c2x1 5 --p2x1 0.14 --n2x2 0 --c2x2 3 --p2x2 10 "
    "--w2x2 0.43 --s3 4 --att3 5 --n3 2 --n3x0 2 --c3x0 4 --p3x0 1 --w3x0 6.84 --n3x1 0 --c3x1 2 --p3x1 0.81",
    "foraging": "--nstates 4 --s0 0 --rwm0 1 --n0 3 --n0x0 0 --c0x0 0 --p0x0 0.98 --n0x1 1 --c0x1 1 --p0x1 0.07 "
    "--n0x2 2 --c0x2 2 --p0x2 0.73 --s1 2 --n1 1 --n1x0 2 --c1x0 2 --p1x0 0.63 --s2 4 --att2 5 --n2 1 --n2x0 0 "
    "--c2x0 5 --p2x0 1 --s3 3 --n3 2 --n3x0 0 --c3x0 1 --p3x0 0.07 --n3x1 2 --c3x1 3 --p3x1 5 --w3x1 14.53",
}


def make(folder, **variables):
    subprocess.run(["make", "-s", *(f"{name}={value}" for name, value in variables.items())], cwd=folder, check=True)
    return folder / "robot"


@pytest.fixture(scope="module")
def swarm(tmp_path_factory):
    folder = export(GATHER, "pi-puck", tmp_path_factory.mktemp("swarm")).folder
    world = [
        ROOT / "cpp" / name
        for name in ("simulator/world.cpp", "mission/scene.cpp", "mission/draws.cpp", "mission/placement.cpp")
    ]
    sources = " ".join(map(str, [HARNESS / "swarm.cpp", *world]))
    return make(folder, PLATFORM=sources, CXXFLAGS=f"-O2 -I{ROOT} -DSWARMSMITH_TARGET=baseline")


def simulate(swarm, mission, controller, runs, *transcript):
    export(controller, "pi-puck", ".", mission=mission)
    Path("scene.txt").write_text(scene_text(mission, mission.noise_models["simulation"]))
    for model, light in (("e-puck1", "100 1600 3100"), ("e-puck2", "3900 2400 900")):
        scales = [("proximity", 8, "40 600 3600"), ("light", 8, light), ("ground", 3, "300 750 950")]
        lines = "".join(f"{name}{k} {raw}\n" for name, count, raw in scales for k in range(count))
        Path(f"{model}.txt").write_text(f"format 1\nmodel {model}\nradio_gain 0.0867439\nradio_attenuation 0\n{lines}")
    printed = subprocess.check_output([swarm, "scene.txt", str(runs), *transcript], text=True)
    assert printed.count(f"{mission.ticks} ticks, 0 overruns") == runs * mission.swarm.robots
    return np.array(re.findall(r"score (.*)", printed), float)


@pytest.mark.parametrize(
    ("name", "controller"),
    [*DESIGNED.items(), ("aac", REPULSION)],
    ids=["aac", "foraging", "repulsion"],
)
def test_a_swarm_of_these_programs_scores_as_evaluate_does(swarm, name, controller):
    theirs = evaluate(name, controller, runs=400, simulator="builtin").score
    ours = simulate(swarm, load_mission(name), controller, 100)
    print(f"{ours.mean():.1f} ± {ours.std() / 10:.1f} against {theirs.mean():.1f} ± {theirs.sem():.1f}")
    assert abs(z_score(ours, theirs)) < 3


def test_so_does_one_that_runs_a_users_modules(swarm):
    machine = parse_machine(GUARD, PATROL).with_parameters(0, 0, seconds=1)
    mission = changed("aac", duration=30, objective={"kind": "coverage", "cell": 0.05})
    theirs = evaluate(mission, machine, runs=400, simulator="builtin").score
    assert abs(z_score(simulate(swarm, mission, machine, 40), theirs)) < 3 and theirs.std() < 0.1 * theirs.mean()


def test_messages_travel_in_the_radios_frames(swarm):
    """Robots stop when they hear that the disc is found. Without the message, they drive on."""
    machine = (
        "gianduja 0: exploration(rwm=9, brd=0), white-floor(p=1) -> 1, message-count(p=2, w=9) -> 1; 1: stop(brd=85)"
    )
    mission = changed("gianduja-aggregation", duration=40, objective={"kind": "motion", "robots": "still"})
    ours = simulate(swarm, mission, machine, 20)
    theirs, mute = (
        evaluate(mission, text, runs=200, simulator="builtin").score for text in (machine, machine.replace("85", "0"))
    )
    assert abs(z_score(ours, theirs)) < 3 < z_score(ours, mute)


def transfers(id, pattern):
    """The groups of `pattern` and the time, for each line of a robot's transcript that it matches."""
    return np.array(re.findall(rf"^{pattern} at (.*)$", Path(f"transcript{id}").read_text(), re.MULTILINE), float)


def test_the_simulated_boards_send_signed_bearings(swarm):
    simulate(swarm, changed("aac", duration=20), REPULSION, 1, "transcript")
    high_bytes = {byte for id in range(1, 21) for byte, _ in transfers(id, r"32 1 3 (\d+)")}
    # From 0 to 31,415 = 0x7ab7, and from -31,415 = 0x8549 to -1.
    assert high_bytes == {*range(0x7A + 1), *range(0x85, 0xFF + 1)}


def test_robots_that_start_together_with_one_seed_send_at_unrelated_times(swarm):
    simulate(swarm, changed("aac", duration=60), REPULSION, 1, "transcript")
    times = [transfers(id, f"32 1 14 {id}") for id in range(1, 21)]
    for own in times:
        assert np.diff(own).min() > 0.0225  # what GCtronic's firmware takes for its two carriers
        assert np.histogram(own, bins=600, range=(1, 61))[0].min() >= 1  # in every tick
        assert len(own) > 2 * 600
    # A frame has 46 half-bits of 0.1 ms. If another robot sends 26 at random in each second, they hit 24 % of ours.
    for own, other in itertools.combinations(times, 2):
        assert np.mean(np.abs(own[:, None] - other).min(axis=1) < 0.0046) < 0.33


@pytest.mark.skipif(
    not (shutil.which("arm-linux-gnueabihf-g++") and shutil.which("qemu-arm")),
    reason="needs g++-arm-linux-gnueabihf and qemu-user",
)
def test_on_32_bit_arm_it_makes_the_same_decisions(swarm):
    simulate(swarm, changed("foraging", duration=60), DESIGNED["foraging"], 1, "transcript")
    flags = {"CXX": "arm-linux-gnueabihf-g++", "CXXFLAGS": "-O2 -Wall -Wextra -Werror -Wno-psabi", "LDFLAGS": "-static"}
    subprocess.run(
        [flags["CXX"], "-fsyntax-only", "-Werror", "-I.", "controllers/pi_puck/linux_platform.cpp"], check=True
    )
    program = make(Path.cwd(), PLATFORM=f"controllers/pi_puck/main.cpp {HARNESS}/playback.cpp", **flags)

    def play_back(id, seed):
        options = f"--id {id} --seed {seed} --calibration e-puck{id}.txt --bus transcript{id} --start-in 1 --logs off"
        return subprocess.run(["qemu-arm", program, "run", *options.split()], check=False).returncode

    assert len(set(re.findall(r"^31 1 2 \d+ \d+ at", Path("transcript1").read_text(), re.MULTILINE))) > 30  # speeds
    assert [play_back(1, seed=1), play_back(2, seed=1), play_back(1, seed=2)] == [0, 0, 3]
