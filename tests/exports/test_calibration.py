"""The guided calibration, on a bench robot whose readings follow its wheels."""

import math
import shutil
import time
from pathlib import Path

import pytest
from bench_robot import BASE, calibration

from support import AHEAD, EXPLORE
from swarmsmith import export

SENSOR_DEGREES = [-17, -50, -90, -150, 150, 90, 50, 17]  # by the hardware's numbers


class Room:
    """A wall, a lamp and a floor. The wall and the lamp start to the robot's left."""

    def __init__(self, robot, direction=1):
        self.robot, self.direction, self.wall, self.lamp = robot, direction, 0, 0
        self.heading, self.time = 0, time.monotonic()
        robot.before_answer = self.update

    def update(self):
        left, right = (steps / 7698 for steps in self.robot.wheels)
        self.heading += self.direction * (right - left) / 0.053 * (time.monotonic() - self.time)
        self.time = time.monotonic()
        facing = [max(0, math.cos(self.heading + math.radians(angle - 90))) for angle in SENSOR_DEGREES]
        self.robot.proximity = [round(20 + 10 * n + self.wall * facing[n]) for n in range(8)]
        voltages = [round(3900 - self.lamp * each) for each in facing]
        self.robot.ambient = voltages if self.robot.model == "e-puck2" else [4095 - each for each in voltages]


def converse(process, steps):
    """Does each step's action when the program has given an instruction with its words."""
    said = ""
    for words, action in steps:
        while "Press Enter" not in (line := process.stdout.readline()):
            assert line, said
            said += line
        assert words in said.splitlines()[-1]
        process.stdin.write(f"{action() or ''}\n")
        process.stdin.flush()
    return said + process.communicate()[0]


def test_it_maps_every_sensor_to_the_models_range(bench, launch):
    room = Room(robot := bench("e-puck2"))

    def floor(text):
        return lambda: setattr(robot, "ground", bytes.fromhex(text))

    process = launch(robot, "calibrate", "--model", "e-puck2")
    said = converse(
        process,
        [
            ("20 cm or more", lambda: None),
            ("gap of 2 cm", lambda: setattr(room, "wall", 500)),
            ("all but touches", lambda: setattr(room, "wall", 3000)),
            ("at (0, 0) m", lambda: "yes"),
            ("lamp on", lambda: setattr(room, "lamp", 710)),
            ("black", floor("0100 0101 0102")),
            ("gray", floor("0300 0301 0302")),
            ("white", floor("0380 0381 0382")),
            ("LEFT", lambda: robot.radio.senders.append("00ff 3d5c 0300")),
        ],
    )
    assert (process.returncode, robot.wheels) == (0, (0, 0)), said
    saved = {name: values for name, *values in map(str.split, Path("calibration.txt").read_text().splitlines())}
    for k in range(8):
        rest = 20 + 10 * (7 - k)
        assert list(map(float, saved[f"proximity{k}"])) == pytest.approx([rest, rest + 500, rest + 3000], rel=0.03)
        # From the middle of aac's arena the model's sensor reads exp(-2 * 1.552 / 3), which is 0.355.
        assert list(map(float, saved[f"light{k}"])) == pytest.approx([3900, 2900, 1900], rel=0.03)
    assert saved["ground2"] == ["258", "770", "898"]
    assert float(saved["radio_gain"][0]) * math.exp(9.0642218 - 0.00565075 * 0x300) == pytest.approx(20, rel=1e-4)
    robot.radio.senders.clear()
    assert launch(robot, "check", "--id", 1).communicate()[0] == "The robot is ready.\n"


def test_the_lights_calibration_holds_for_one_lamp(bench, launch):
    room = Room(robot := bench("e-puck1"))
    robot.boards = {BASE}
    Path("calibration.txt").write_text(calibration("e-puck1"))
    lamp = [("lamp off", lambda: None), ("lamp on", lambda: setattr(room, "lamp", 710))]
    assert "Saved" in converse(launch(robot, "calibrate"), [("20 cm", lambda: "s"), *lamp])
    assert "Saved" in converse(launch(robot, "calibrate"), [("20 cm", lambda: "s"), ("lamp off", lambda: "s")])

    def check(mission, controller):
        export(controller, "pi-puck", mission, mission=mission, overwrite=True)
        shutil.copy(f"{mission}/mission.txt", ".")
        return launch(robot, "check", "--id", 1, "--controller", controller).communicate()[0]

    assert "another mission's lamp" in check("foraging", AHEAD)
    assert "another mission's lamp" in check("shelter", AHEAD)  # in the same place, but dimmer
    assert check("aac", AHEAD) == check("foraging", EXPLORE) == check("aggregation", AHEAD) == "The robot is ready.\n"


def test_steps_in_reverse_order_are_refused(bench, launch):
    robot = bench("e-puck2")
    Path("calibration.txt").write_text(calibration("e-puck2"))
    lamp = [
        ("lamp off", lambda: setattr(robot, "ambient", [3000] * 8)),
        ("lamp on", lambda: setattr(robot, "ambient", [3900] * 8)),
    ]
    said = converse(launch(robot, "calibrate"), [("20 cm", lambda: "s"), *lamp])
    assert "light sensor 0 saw the steps in reverse order" in said
    floors = [
        (shade, lambda word=word: setattr(robot, "ground", bytes.fromhex(word * 3)))
        for shade, word in (("black", "0380"), ("gray", "0300"), ("white", "0100"))
    ]
    said = converse(launch(robot, "calibrate"), [("20 cm", lambda: "s"), ("lamp off", lambda: "s"), *floors])
    assert "ground sensor 0 saw the steps in reverse order" in said


def test_another_models_calibration_cannot_be_kept_by_skipping(bench, launch):
    Path("calibration.txt").write_text(calibration("e-puck2"))
    said = launch(bench("e-puck1"), "calibrate", "--model", "e-puck1").communicate("")[0]
    assert "from everything.\n  Press Enter.\n" in said


def calibrate_radio(robot, launch, action):
    Path("calibration.txt").write_text(calibration("e-puck2"))
    skips = [(words, lambda: "s") for words in ("20 cm", "lamp off", "black")]
    return converse(launch(robot, "calibrate"), [*skips, ("LEFT", action)])


def test_the_radios_gain_comes_from_the_beacon_alone(bench, launch):
    robot = bench("e-puck2")
    # Another robot is nearer, and every other frame of the beacon is too faint to measure.
    senders = ["00ff 3d5c 0300", "0009 3d5c 0400", "00ff 0000 0000", "0009 3d5c 0400"]
    assert "Saved" in calibrate_radio(robot, launch, lambda: robot.radio.senders.extend(senders))
    # 20 cm / exp(9.0642218 - 0.00565075 * 768)
    assert "radio_gain 0.177513" in Path("calibration.txt").read_text()


def test_a_beacon_that_was_heard_only_on_its_way_is_no_beacon(bench, launch):
    robot = bench("e-puck2")
    assert "hears no beacon" in calibrate_radio(robot, launch, lambda: robot.radio.hear(*["00ff 3d5c 0300"] * 10))


def test_a_beacon_on_the_right_is_refused(bench, launch):
    robot = bench("e-puck2")
    assert "not heard on the left" in calibrate_radio(
        robot, launch, lambda: robot.radio.senders.append("00ff c2a4 0300")
    )


def test_wheels_that_turn_the_wrong_way_are_noticed(bench, launch):
    room = Room(robot := bench("e-puck1"), direction=-1)
    walls = [("gap", lambda: setattr(room, "wall", 500)), ("touches", lambda: setattr(room, "wall", 3000))]
    said = converse(launch(robot, "calibrate", "--model", "e-puck1"), [("20 cm", lambda: None), *walls])
    assert "should have turned to its left" in said
    assert not Path("calibration.txt").exists()


def test_a_step_that_fails_or_is_skipped_keeps_the_earlier_values(bench, launch):
    robot = bench("e-puck2")
    Path("calibration.txt").write_text(calibration("e-puck2"))
    floors = [(shade, lambda: None) for shade in ("black", "gray", "white")]
    said = converse(launch(robot, "calibrate"), [("20 cm", lambda: "s"), ("lamp off", lambda: "s"), *floors])
    assert "ground sensor 0 cannot tell the steps apart" in said
    assert set(calibration("e-puck2").splitlines()) <= set(Path("calibration.txt").read_text().splitlines())
    assert not robot.has_moved()
