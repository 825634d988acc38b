"""Small missions that can be checked by hand, and ways to look inside both simulators."""

import json
import math
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import numpy as np
import psutil
import tomli_w

from swarmsmith import Observer, Space, _core, load_library, load_mission, parse_machine, read_machines
from swarmsmith.missions import Trajectory
from swarmsmith.missions.loading import mission_from
from swarmsmith.simulators import Run, open_spatial
from swarmsmith.simulators.argos.experiment import experiment_xml
from swarmsmith.simulators.argos.installation import worker_command
from swarmsmith.simulators.scene import scene_text

DATA = Path(__file__).parent / "data"
CASES = DATA / "cases"
ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "swarmsmith"]
QUIET = {"wheels": 0, "proximity": 0, "light": 0, "ground": 0, "packet_loss": 0}

CHOCOLATE = load_library("chocolate")
PATROL = DATA / "patrol.toml"
STOP = "--nstates 1 --s0 1"
EXPLORE = "--nstates 1 --s0 0 --rwm0 20"
AHEAD = "--nstates 1 --s0 2"  # phototaxis, in the dark
# Gathers on black, and uses every sensor.
GATHER = (
    "--nstates 3 --s0 2 --n0 2 --n0x0 0 --c0x0 0 --p0x0 1 --n0x1 1 --c0x1 5 --p0x1 0.02 "
    "--s1 4 --att1 5 --n1 1 --n1x0 0 --c1x0 1 --p1x0 0.3 "
    "--s2 0 --rwm2 9 --n2 1 --n2x0 0 --c2x0 3 --p2x0 2 --w2x0 3.5"
)
GUARD = "patrol 0: stop, timer(seconds=6) -> 1; 1: follow-wall(gain=2, side=-1), blocked(p=0.5) -> 0"
AVOID = "khepera 0: avoid(gain=3, range=0.12)"
MANUAL = (
    f"{AVOID}, poi -> 1, distress -> 2; 1: report, always -> 0; "
    "2: rescue(speed=0.24, gain=3), rescue-done -> 0, timer(rate=0.1) -> 0"
)
ALONE = MANUAL.replace("distress", "failed")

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


def room(**keys):
    """An empty square of side 2 without noise."""
    return mission_from(
        {
            "name": "room",
            "duration": 0.1,
            "arena": {"sides": 4, "apothem": 1},
            "noise": {"simulation": QUIET},
            "objective": {"kind": "coverage"},
            **keys,
        }
    )


def changed(mission, /, **keys):
    return mission_from({**load_mission(mission).model_dump(), **keys})


def library_with(name="mine", **keys):
    """Through a file, as a user would make it. Unless a robot is given, it extends Chocolate's."""
    Path(f"{name}.toml").write_text(tomli_w.dumps(({} if "robot" in keys else {"extends": "chocolate"}) | keys))
    return load_library(f"{name}.toml")


def random_machines(count, seed=0):
    rng = Random(seed)
    return [Space().random_machine(rng) for _ in range(count)]


def _posed(mission, poses):
    mission = changed(mission, swarm=load_mission(mission).swarm.model_dump() | {"robots": len(poses)})
    noise = mission.noise_models["simulation"]
    fixed = [{"position": (float(x), float(y)), "heading": (turn / 360 + 0.5) % 1 - 0.5} for x, y, turn in poses]
    return mission, noise, scene_text(mission, noise, poses=fixed)


def _for_the_kernel(runs):
    machines = [(read_machines(controller)[0], seed) for controller, seed in runs]
    return _core.Library(machines[0][0].library.compiled), [(machine.compiled, seed) for machine, seed in machines]


def inside_argos(mission, noise, scene, code):
    """Run `code` in a process with the experiment loaded as `argos`, and return its `answer`."""
    Path("probe.argos").write_text(experiment_xml(mission, noise, scene), encoding="utf-8")
    *_, worker, extension = worker_command()
    program = (
        f"import array, json, os, runpy\nargos = runpy.run_path({worker!r})['load_extension']({extension!r})\n"
        f"argos.load('probe.argos')\n{code}\nprint('\\n' + json.dumps(answer), flush=True)\nos._exit(0)"
    )
    finished = subprocess.run([sys.executable, "-I", "-c", program], capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout.splitlines()[-1])


class Sensed:
    """What standing robots at `poses` (x, y, degrees) read, robot by robot."""

    def __init__(self, simulator, mission, poses, seed=1):
        mission, noise, scene = _posed(mission, poses)
        if simulator == "argos":
            code = f"argos.start({parse_machine(STOP).bundle()!r}, {seed}); argos.step()"
            code += "; answer = list(array.array('f', argos.readings()))"
            values = np.reshape(inside_argos(mission, noise, scene, code), (len(poses), -1))
        else:
            values = _core.Simulator(scene, _core.instruction_sets()[0][0]).last_readings(
                *_for_the_kernel([(STOP, seed)])
            )[0]
        self.proximity, self.light, self.ground, heard, self.pull = np.split(values, [8, 16, 19, 20], axis=1)
        self.heard = heard[:, 0]


def trajectory_from(simulator, mission, poses, controller):
    mission, noise, scene = _posed(mission, poses)
    if simulator == "builtin":
        _, traces = _core.Simulator(scene, _core.instruction_sets()[0][0]).trace(
            *_for_the_kernel([(controller, 1)]), _core.Stop()
        )
        return Trajectory.from_samples(traces[0])
    with open_spatial("argos", mission, jobs=1) as engine:
        engine.experiment = experiment_xml(mission, noise, scene)
        return next(engine.trace([Run(*read_machines(controller), 1)]))


def tracked(*tracks):
    """A trajectory from each robot's list of places, the start included."""
    positions = np.transpose(tracks, (1, 0, 2)).astype(float)
    blank = np.zeros(positions.shape[:2], np.int8)
    return Trajectory(positions, blank.astype(float), blank, blank)


def reporter(expression, led=0, wheels=(0, 0)):
    """A controller that sends the expression's value as its message, so that a trajectory shows it."""
    outputs = {"led": led, "message": expression}
    library = library_with("reporter", behaviours={"report": {"wheels": wheels, "outputs": outputs}})
    return parse_machine("reporter 0: report", library)


def builtin_readings(mission, runs):
    scene = scene_text(mission, mission.noise_models["simulation"])
    return _core.Simulator(scene, _core.instruction_sets()[0][0]).last_readings(*_for_the_kernel(runs))


class Interrupter(Observer):
    """Presses Ctrl-C once so many runs are done."""

    def __init__(self, at):
        self.at = at

    def started(self, simulator, total, done, folder):
        self.resumed_from = done

    def advanced(self, done, score):
        if done >= self.at:
            raise KeyboardInterrupt


def z_score(ours, theirs):
    """The difference of the means in standard errors, with the variances averaged to tame skewed samples."""
    variance = (np.var(ours, ddof=1) + np.var(theirs, ddof=1)) / 2
    return (np.mean(ours) - np.mean(theirs)) / max(np.sqrt(variance * (1 / len(ours) + 1 / len(theirs))), 1e-9)


def swarmsmith(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return result


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
