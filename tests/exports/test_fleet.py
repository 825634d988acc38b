"""The fleet script, against an ssh server on loopback."""

import getpass
import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from bench_robot import GROUND, calibration

from support import EXPLORE, GATHER, GUARD, PATROL, wait_until
from swarmsmith import InputError, export, fleet, parse_machine, show
from swarmsmith.exports.fleet_file import parse_fleet
from swarmsmith.exports.remote import _for_the_program
from swarmsmith.exports.ssh import Link

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not SSHD, reason="needs OpenSSH's server")


@pytest.fixture
def ssh_config(built):
    here = Path.cwd()
    for key in ("host", "client"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {here}/host\nAuthorizedKeysFile {here}/client.pub\nStrictModes no\n"
        f"PidFile none\nPasswordAuthentication no\nKexAlgorithms curve25519-sha256\nSetEnv LD_PRELOAD={built}/shim.so\n"
    )
    Path("known_hosts").write_text(f"[127.0.0.1]:{port} {Path('host.pub').read_text()}")
    Path("ssh_config").write_text(
        f"HostName 127.0.0.1\nPort {port}\nIdentityFile {here}/client\nUserKnownHostsFile {here}/known_hosts\n"
    )
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # where it drops its privileges
    with subprocess.Popen([SSHD, "-D", "-e", "-f", here / "sshd_config"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "listening" in server.stderr.readline()
            yield here / "ssh_config"
        finally:
            server.terminate()


def write_fleet(ssh_config, robots, **settings):
    """JSON's strings are TOML's too."""
    settings |= {"ssh_config": str(ssh_config), "user": getpass.getuser()}
    tables = [settings, *({"host": f"robot{id}", "id": id, **robot} for id, robot in enumerate(robots, start=1))]
    texts = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items()) for table in tables)
    Path("lab.toml").write_text("[[robots]]\n".join(texts))


def odd_name(number):
    return f"{Path.cwd()}/é '\"; touch $X `touch {Path.cwd()}/ran` $(touch {Path.cwd()}/ran) & *\\ {number}"


def script(*words, status=0):
    finished = subprocess.run(["./out é/fleet", *words], capture_output=True, text=True, check=False)
    assert finished.returncode == status, finished.stdout + finished.stderr
    return finished.stdout


def test_pi_pucks_are_built_started_together_and_stopped(ssh_config, bench, built):
    robots, folders = [bench("e-puck1"), bench("e-puck2")], [odd_name(1), odd_name(2)]
    (odd_bus := Path(f"{folders[0]} bus")).parent.mkdir(parents=True)
    odd_bus.symlink_to(robots[0].bus)
    places = zip(folders, [odd_bus, robots[1].bus], ["EPuck 1", "e-puck2"], strict=True)
    write_fleet(ssh_config, [{"folder": folder, "bus": str(bus), "model": model} for folder, bus, model in places])
    export(GATHER, "pi-puck", "out é", fleet="lab.toml")
    script("copy")
    script("build", "--robot", "1")
    shutil.copy(built / "robot", folders[1])
    Path(folders[0], "calibration.txt").write_text(calibration("e-puck1"))
    assert "calibrate" in script("start", status=1)
    Path(folders[1], "calibration.txt").write_text(calibration("e-puck2"))
    robots[1].boards.remove(GROUND)
    assert [answer.succeeded for answer in fleet("out é", "start")] == [True, False]

    assert all(answer.succeeded for answer in fleet("out é", "start", controller=EXPLORE))
    wait_until(lambda: all(any(robot.wheels) for robot in robots))
    assert script("stop").count("overruns") == 2
    assert [robot.wheels for robot in robots] == [(0, 0), (0, 0)]
    script("logs")
    assert len(list(Path("out é/logs").iterdir())) == 2  # and so neither ran while the other was not ready
    assert show(EXPLORE, log="out é/logs").usages[0].shares == (1,)

    circle = parse_machine("patrol 0: circle(ratio=0.5)", PATROL)  # with a module that the export never had
    assert all(answer.succeeded for answer in fleet("out é", "start", controller=circle))
    wait_until(lambda: all(0 < left == pytest.approx(right / 2, abs=1) for left, right in (r.wheels for r in robots)))
    script("stop"), script("logs")
    assert show(circle, log="out é/logs").usages[0].shares == (1,)
    assert not Path("ran").exists()


def test_a_first_format_export_is_still_sent_automodes_string():
    assert _for_the_program(EXPLORE, None, Path(), export_format=1) == EXPLORE
    with pytest.raises(InputError, match="export again"):
        _for_the_program(GUARD, PATROL, Path(), export_format=1)


def test_overo_robots_get_their_own_files_and_must_have_different_names(ssh_config):
    program = Path(odd_name("program"))
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\necho "$@" >arguments\ntrap "rm arguments; exit" TERM\nwhile sleep 0.1; do :; done\n')
    program.chmod(0o755)
    write_fleet(ssh_config, [{"folder": odd_name(1)}, {"folder": odd_name(2)}], program=str(program))
    export(GATHER, "overo", "out é", fleet="lab.toml")
    script("copy")
    assert [path.name for path in Path(odd_name(2)).iterdir()] == ["epuck2.xml"]
    with pytest.raises(InputError, match="could not hear each other"):  # both are this machine
        fleet("out é", "start")
    script("start", "--robot", "2")
    try:
        assert Path(odd_name(2), "arguments").read_text() == "-i epuck2 -c epuck2.xml\n"
        assert "stop it first" in script("start", "--robot", "2", status=1)
    finally:
        assert script("stop", "--robot", "2").count("Stopped") == 1
    assert "Nothing was running" in script("stop", "--robot", "1")
    with subprocess.Popen([program, "-c", "./epuck1.xml"], cwd=odd_name(1)) as by_hand:
        try:
            wait_until(Path(odd_name(1), "arguments").exists)
            assert "Stopped" in script("stop", "--robot", "1")
        finally:
            by_hand.kill()
    assert not any(Path(name).exists() for name in ("ran", f"{odd_name(1)}/arguments", f"{odd_name(2)}/arguments"))


@pytest.mark.parametrize(("folder", "place"), [("~", "./"), ("~/a", "./a"), ("-a", "./-a"), ("/a", "/a")])
def test_folders_start_from_the_robots_home(folder, place):
    robots = parse_fleet(f'robots = [{{host = "a", id = 1, folder = "{folder}"}}]', "")
    assert Link(robots, robots.robots[0], Path()).folder == place


def test_a_relative_ssh_config_is_refused_where_copying_would_change_its_meaning():
    write_fleet("ssh_config", [{}])
    with pytest.raises(InputError, match="full path"):
        export(GATHER, "overo", "out", fleet="lab.toml")
