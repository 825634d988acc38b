"""The program that `make` builds, in real time, against bytes as the firmware lays them out."""

import itertools
import resource
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bench_robot import BASE, GROUND, RADIO, calibration

from support import AHEAD, EXPLORE, GATHER, ROOT, STOP, swarmsmith, wait_until
from swarmsmith import InputError, show

ATTRACTION = "--nstates 1 --s0 4 --att0 5"
SWITCH = "--nstates 2 --s0 1 --n0 2 --n0x0 0 --c0x0 0 --p0x0 1 --n0x1 0 --c0x1 5 --p0x1 1 --s1 2"
FULL = 924  # 12 cm/s at 76.98 steps per cm


@pytest.fixture(params=["e-puck1", "e-puck2"])
def model(request):
    return request.param


@pytest.fixture
def make(bench):
    def calibrated(model="e-puck2", **scales):
        Path("calibration.txt").write_text(calibration(model, **scales))
        return bench(model)

    return calibrated


@pytest.fixture
def run(launch):
    def to_the_end(robot, controller, *options, duration=0.3, status=0):
        process = launch(robot, "run", "--id", 7, "--controller", controller, "--duration", duration, *options)
        output = process.communicate()[0]
        assert process.returncode == status, output
        return output

    return to_the_end


def log():
    return pd.read_csv(max(Path("logs").iterdir(), key=lambda path: path.stat().st_mtime_ns), comment="#")


def test_the_epuck1_gets_signed_little_endian_speeds_in_registers_2_and_3(make, run):
    robot = make("e-puck1")
    robot.proximity[0] = 900  # an obstacle at the front right, so it spins to the left
    run(robot, "--nstates 1 --s0 0 --rwm0 100")
    sent = [text for address, text, count in robot.written if not count]
    assert sent[2:7] == ["06 01", "02 9c 03", "03 9c 03", "02 64 fc", "03 9c 03"]
    assert sent[-2:] == ["02 00 00", "03 00 00"]
    assert {(text, count) for _, text, count in robot.written if count} == {(f"{n:02x}", 2) for n in (2, *range(6, 23))}


def test_the_epuck2_gets_twenty_bytes_that_end_in_their_xor(make, run):
    robot = make("e-puck2")
    robot.proximity[0] = 900
    run(robot, "--nstates 1 --s0 0 --rwm0 100")
    assert (BASE, "64 fc 9c 03" + " 00" * 15 + " 07", 47) in robot.written
    assert robot.written[-1] == (BASE, " ".join(["00"] * 20), 47)


def test_sensors_are_read_in_the_models_order(make, run, model):
    robot = make(model)
    robot.proximity, robot.ambient = [100 * n for n in range(1, 9)], [200 * n + 20 for n in range(8)]
    robot.ground = bytes.fromhex("012c 0258 0384")
    run(robot, GATHER)
    row = log().iloc[-1]
    assert row.filter(like="proximity").tolist() == [0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]
    assert row.filter(like="light").tolist() == [0.71, 0.61, 0.51, 0.41, 0.31, 0.21, 0.11, 0.01]
    assert row.filter(like="ground").tolist() == [0, 0.5, 1]


@pytest.mark.parametrize(("scale", "dark", "lit"), [((0, 1000, 2000), 10, 1800), ((4000, 3000, 2000), 4000, 2200)])
def test_it_turns_right_to_a_light_on_sensor_2_whichever_way_readings_go(make, run, scale, dark, lit):
    robot = make(light=scale)
    robot.ambient = [lit if n == 2 else dark for n in range(8)]
    run(robot, AHEAD)
    assert next(filter(any, robot.speeds)) == pytest.approx((FULL, 0), abs=10)


def test_the_radio_is_set_up_sends_the_id_and_counts_each_other_robot_once(make, run):
    robot = make()
    # Robot 9 twice, and its own echo. Then damage: bearings just beyond pi and -pi, and ids 0 and 0xaa05.
    packets = ["0009 3d5c 0300", "0009 3d5c 0300", "0007 c2a4 0400"]
    packets += ["0003 7ab9 0400", "0004 8547 0400", "0000 c2a4 0400", "aa05 c2a4 0400"]
    robot.before_answer = lambda: robot.radio.sent and not robot.radio.queue and robot.radio.hear(*packets)
    run(robot, ATTRACTION, duration=0.6)
    sent = [text for address, text, count in robot.written if address == RADIO and not count]
    assert sent[:7] == ["0c 73", "11 00", "12 00", "15 10", "10 00", "0d 00", "0e 07"]
    assert log().neighbours.max() == 1
    assert log().iloc[-1][["left", "right"]].tolist() == pytest.approx([0, 0.12], abs=0.002)


@pytest.mark.parametrize(
    ("bearing", "wheels"),
    [
        # The word is 10,000 times the angle in radians, in two's complement. The inner wheel runs at 924 cos(angle).
        ("06d1", (910, FULL)),  # 1,745: 10 degrees to the left
        ("f92f", (FULL, 910)),  # 65,536 - 1,745: 10 degrees to the right
        ("3d5c", (0, FULL)),  # 15,708: 90 degrees to the left
        ("c2a4", (FULL, 0)),  # 65,536 - 15,708: 90 degrees to the right
        ("a3f6", (FULL, -653)),  # 65,536 - 23,562: 135 degrees to the right
        ("7ab7", (-FULL, FULL)),  # 31,415: the largest
        ("8549", (FULL, -FULL)),  # 65,536 - 31,415: the smallest
    ],
)
def test_a_packets_bearing_is_signed(make, run, bearing, wheels):
    robot = make()
    robot.proximity, robot.radio.senders = [0] * 8, [f"0009 {bearing} 0300"]
    run(robot, ATTRACTION, duration=0.4)
    assert list(filter(any, robot.speeds))[-1] == wheels


@pytest.mark.parametrize(("strength", "turns"), [("0200", True), ("0180", False)])
def test_a_packets_strength_is_big_endian_and_falls_with_range(make, run, strength, turns):
    # They are 41.5 and 85.6 cm away, so a gain of 5 makes vectors of 0.118 and 0.058. Below 0.1 it drives straight.
    robot, packets = make(), [f"0009 3d5c {strength}"]
    robot.before_answer = lambda: len(robot.radio.sent) == 3 and packets and robot.radio.hear(packets.pop())
    run(robot, ATTRACTION, duration=0.6)
    assert log().neighbours.sum() == 1
    assert (log().left.min() < 0.06) == turns


def test_a_sender_too_faint_to_locate_is_counted_but_is_not_taken_to_be_ahead(make, run):
    robot = make()
    robot.proximity, robot.radio.senders = [0] * 8, ["0008 0000 0000", "0009 3d5c 0200"]
    run(robot, ATTRACTION, duration=0.4)
    assert log().neighbours.max() == 2
    assert list(filter(any, robot.speeds))[-1] == (0, FULL)


def test_packets_from_before_the_start_are_not_neighbours(make, run):
    robot, packets = make(), [f"00{id} 3d5c 0300" for id in range(10, 20)]

    def fill_the_queue_once_it_is_set_up():
        while robot.radio.ambient_light_stored and packets:
            robot.radio.hear(packets.pop())

    robot.before_answer = fill_the_queue_once_it_is_set_up
    run(robot, ATTRACTION, "--start-in", 1, duration=0.5)
    assert packets == robot.radio.queue == []
    assert log().neighbours.max() == 0


def test_packets_from_a_stall_are_not_neighbours(make, run):
    robot, packets = make(), ["0009 3d5c 0300"]

    def stall_once():
        if len(robot.radio.sent) >= 3 and packets and robot.written[-1][0] == BASE:
            robot.radio.hear(packets.pop())
            time.sleep(0.35)

    robot.before_answer = stall_once
    run(robot, ATTRACTION, duration=1.5)
    assert not packets
    assert log().neighbours.max() == 0


@pytest.mark.parametrize("senders", [[], ["0009 3d5c 0300"]])
def test_the_ambient_light_is_stored_only_while_no_robot_sends(make, launch, senders):
    robot = make()
    robot.radio.senders, robot.radio.queue = senders, [bytes.fromhex("0008 3d5c 0300")] * 10  # the last run's
    said = launch(robot, "check", "--id", 1).communicate()[0]
    assert said.endswith("The robot is ready.\n")
    assert ("Another robot is sending" in said) == bool(senders) != robot.radio.ambient_light_stored


def test_a_radio_that_answers_only_ones_is_refused(make, run):
    robot = make()
    robot.radio.read = lambda register: 0xFF
    assert "range-and-bearing board" in run(robot, ATTRACTION, status=1)


def test_a_radio_that_listens_but_no_longer_sends_ends_the_run(make, run):
    robot, failures = make(), itertools.count()
    robot.fails = lambda address: robot.written[-1:] == [(RADIO, "0d 00", 0)] and next(failures) % 4 < 3
    assert "lost contact with the range-and-bearing" in run(robot, ATTRACTION, duration=5, status=1)


def test_the_beacon_sends_255_no_faster_than_the_board_can(make, launch):
    robot = make()
    launch(robot, "beacon")
    wait_until(lambda: len(robot.radio.sent) > 20)
    times, data = np.transpose(robot.radio.sent[:20])
    assert set(data) == {255}
    assert np.diff(times).min() > 0.0225


def test_an_epuck1s_first_readings_wait_for_its_first_scan(make, run):
    run(make("e-puck1"), AHEAD, duration=0.1)
    assert log().filter(like="light").max().max() == 0.001


def test_an_epuck1s_proximity_is_signed(make, run):
    robot = make("e-puck1")
    robot.proximity[0] = -3
    assert " 0 readings" in run(robot, EXPLORE)
    assert log().proximity7.max() == 0


def test_an_epuck1_that_was_reset_does_not_drive_on_blind(make, run):
    robot = make("e-puck1")
    robot.before_answer = lambda: len(robot.speeds) == 6 and robot.reset()
    assert "lost contact with the robot's sensors" in run(robot, EXPLORE, duration=2, status=1)
    assert robot.wheels == (0, 0)


def test_a_ground_board_that_answers_only_ones_is_not_a_white_floor(make, run):
    robot = make()
    robot.ground = bytes.fromhex("ffff ffff ffff")
    assert "ground sensor board" in run(robot, GATHER, status=1)


def test_failed_transfers_are_retried_and_damaged_answers_dropped(make, run):
    robot, transfers, answers = make(), itertools.count(), itertools.count()
    robot.fails = lambda address: next(transfers) % 3 != 2
    robot.damages = lambda address: next(answers) % 7 < 3
    assert " 0 readings" not in run(robot, EXPLORE, duration=0.6)
    assert log().filter(like="proximity").max().max() == 0.001
    assert set(robot.speeds) == {(0, 0), (FULL, FULL)}


@pytest.mark.parametrize(("controller", "board", "name"), [(GATHER, GROUND, "ground"), (ATTRACTION, RADIO, "bearing")])
def test_a_missing_board_is_refused_before_anything_moves_if_it_is_needed(make, run, controller, board, name):
    robot = make()
    robot.boards.remove(board)
    assert name in run(robot, controller, status=1)
    assert not robot.has_moved()
    run(robot, EXPLORE)
    assert robot.has_moved()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--controller", "--nstates 1 --s0 9"], "valid --s0"),
        (["--controller", "--nstates 2 --s0 1 --s1 1 --n0 1 --n0x0 0 --c0x0 3 --p0x0 2"], "valid --w0x0"),
        (["--controller", "--nstates 1 --s0 4 --att0 2,5"], "no number after"),
        (["--controller", "absent.fsm"], "cannot read absent.fsm"),
        (["--calibration", "absent.txt"], "./robot calibrate"),
        (["--id", "256"], "from 1 to 255"),
        (["--id", "1.5"], "whole number"),
        (["--seed", "0.5"], "whole number"),
        (["--start-in", "1", "--start-at", "5"], "not both"),
        (["--duration", "1,5"], "point for decimals"),
        (["--start-at", "5"], "is past"),
        (["--logs", "/proc/logs"], "cannot write"),
        (["--speed", "5"], "unknown option"),
    ],
)
def test_mistakes_are_refused_before_anything_moves(make, run, options, message):
    robot = make()
    assert message in run(robot, EXPLORE, *options, status=1)
    assert not robot.has_moved()


def test_an_epuck2_that_does_not_answer_is_told_its_selector_position(make, run, launch):
    robot = make("e-puck2")
    robot.selector = 0
    assert "selector at position 10 (A)" in run(robot, EXPLORE, status=1)
    assert "selector at position 10 (A)" in launch(robot, "calibrate").communicate()[0]


@pytest.mark.parametrize("front_right", [0, 1, 40])  # an e-puck2 gives this for each of the e-puck 1's registers
def test_the_wrong_model_is_refused(make, run, model, front_right):
    robot = make(model)
    robot.proximity[0] = front_right
    Path("calibration.txt").write_text(calibration({"e-puck1": "e-puck2", "e-puck2": "e-puck1"}[model]))
    assert "check its model" in run(robot, EXPLORE, status=1)


def test_check_finds_another_model_and_a_log_that_cannot_be_kept(make, launch):
    robot = make("e-puck2")
    assert "calibrated as an e-puck2" in launch(robot, "check", "--id", 1, "--model", "e-puck1").communicate()[0]
    assert "cannot write" in launch(robot, "check", "--id", 1, "--logs", "mission.txt").communicate()[0]
    assert launch(robot, "check", "--id", 1).wait() == 0
    assert not list(Path("logs").iterdir())
    robot.wheels = (5, 5)
    assert (launch(robot, "stop", "--model", "e-puck1").wait(), robot.wheels) == (0, (0, 0))


def test_an_option_that_a_command_would_ignore_is_refused_except_by_stop(make, launch):
    robot = make()
    assert "unknown option --duration" in launch(robot, "beacon", "--duration", 5).communicate(timeout=20)[0]
    assert launch(robot, "stop", "--id", 1).wait() == 0


def test_the_first_releases_calibration_and_log_still_open(bench, run):
    stored = ROOT / "tests/exports/format-1"
    robot = bench("e-puck2")
    robot.proximity[0], robot.ambient[0], robot.ground = 520, 3400, bytes.fromhex("0100 0301 0382")
    run(robot, GATHER, "--calibration", stored / "calibration.txt")
    assert log().iloc[0][["proximity7", "light7", "ground0", "ground1", "ground2"]].tolist() == [0.464, 0.25, 0, 0.5, 1]
    assert show(SWITCH, log=stored / "20270105-180352-robot7.csv").usages[0].shares == (0.25, 0.75)


def test_files_as_people_save_them(make, run):
    robot = make()
    Path("new é.fsm").write_bytes(b'\xef\xbb\xbf# mine\r\n\r\n"\'--NSTATES 1 --rwm0 20 --s0 0"\r\n')
    Path("calibration.txt").write_bytes(
        b"\xef\xbb\xbf" + calibration("e-puck2").upper().replace("\n", "\r\n\r\n").encode()
    )
    run(robot, "new é.fsm")
    assert (FULL, FULL) in robot.speeds


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "TSTP", "PIPE", "USR1", "ALRM", "SEGV", "ABRT", "FPE"])
def test_a_signal_stops_the_wheels(make, launch, model, name):
    robot = make(model)
    process = launch(robot, "run", "--id", 1, "--controller", EXPLORE)
    resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
    wait_until(lambda: robot.wheels == (FULL, FULL))
    process.send_signal(number := getattr(signal, f"SIG{name}"))
    assert process.wait(20) in (128 + number, -number)
    assert robot.wheels == (0, 0)


@pytest.mark.parametrize("lost", [BASE, GROUND, RADIO])
def test_a_lost_device_ends_the_run_with_the_wheels_stopped(make, launch, model, lost):
    robot = make(model)
    process = launch(robot, "run", "--id", 1)
    wait_until(lambda: any(robot.wheels))
    # The wheels' own bus comes back only when the run has been given up.
    failures = itertools.count()
    robot.fails = lambda address: address == lost and (lost != BASE or next(failures) < 60)
    assert "lost contact" in process.communicate(timeout=20)[0]
    assert (process.returncode, robot.wheels) == (1, (0, 0))


def test_wheels_that_cannot_be_stopped_are_reported(make, launch):
    robot = make()
    process = launch(robot, "run", "--id", 1, "--controller", EXPLORE)
    wait_until(lambda: any(robot.wheels))
    robot.boards.clear()
    assert "COULD NOT BE STOPPED" in process.communicate(timeout=30)[0]


def test_stop_ends_a_run_or_clears_up_after_a_killed_one_and_two_runs_cannot_share_a_robot(make, launch, run):
    robot = make()
    for kill in (False, True):
        process = launch(robot, "run", "--id", 1, "--controller", EXPLORE)
        wait_until(lambda: any(robot.wheels))
        assert "stop it first" in run(robot, STOP, status=1)
        if kill:
            process.kill()
        assert launch(robot, "stop").wait(20) == 0
        assert (process.wait(20), robot.wheels) == (-9 if kill else 128 + 15, (0, 0))


def test_a_stall_is_reported_and_the_cycle_keeps_to_its_times(make, run):
    robot = make()

    def stall_once():
        if len(robot.speeds) == 8:
            time.sleep(0.35)

    robot.before_answer = stall_once
    start = time.time() + 0.5
    output = run(robot, EXPLORE, "--start-at", f"{start:.3f}", duration=1)
    first_move = robot.times[np.argmax(np.any(robot.speeds, axis=1))] + time.time() - time.monotonic()
    assert first_move > start - 0.002
    assert " 0 overruns" not in output
    assert log().late_ms.max() >= 350
    assert len(log()) <= 8 < log().tick.max() <= 10


def test_show_lays_the_log_over_the_machine(make, run):
    robot, controller = make(), SWITCH
    run(robot, controller, duration=0.8)
    states, (path,) = log().state, Path("logs").iterdir()
    run(robot, STOP)
    Path("logs/0-robot1.csv").touch()
    with path.open("a") as file:
        file.write("9,")
    usage = show(controller, log="logs").usages[0]
    assert usage.shares == pytest.approx((2 / len(states), 1 - 2 / len(states)))
    assert usage.firings == ((0, 1), ())
    assert "never taken" in swarmsmith("show", "--log", path, "--out", "log.svg", "--", controller).stdout
    assert "% of the time" in Path("log.svg").read_text()
    with pytest.raises(InputError, match="another controller"):
        show(EXPLORE, log=path)
