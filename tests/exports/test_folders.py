import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import DATA, EXPLORE, GATHER, GUARD, PATROL, ROOT, STOP, changed, swarmsmith
from swarmsmith import InputError, design, evaluate, export, parse_machine
from swarmsmith.exports.fleet_file import parse_fleet
from swarmsmith.simulators.argos.installation import find_installation

TWO = 'robots = [{ host = "a", id = 3 }, { host = "b", id = 9, user = "me" }]\n'


def argos3(file, cwd="."):
    prefix = Path(re.search(r" in (.*), with", find_installation().status)[1])
    libraries = {"LD_LIBRARY_PATH": str(prefix / "lib/argos3"), "ARGOS_PLUGIN_PATH": str(prefix / "lib/argos3")}
    command = [prefix / "bin/argos3", "-n", "-c", file]
    printed = subprocess.check_output(command, cwd=cwd, env=os.environ | libraries, text=True, stderr=subprocess.STDOUT)
    return float(re.search(r"^Score (.*)$", printed, re.MULTILINE)[1]), prefix


@pytest.mark.argos
@pytest.mark.parametrize(
    ("mission", "noise"), [("aac", "varied"), ("aac", "pseudo-reality"), (DATA / "pillars.toml", "pseudo-reality")]
)
def test_plain_argos_runs_the_export_and_prints_the_score_that_evaluate_gives(mission, noise):
    options = ["--mission", mission, "--seed", 5, "--noise", noise, "--out", "é <&>"]
    assert swarmsmith("export", "--target", "argos", *options, "--", GATHER).returncode == 0
    expected = evaluate(mission, GATHER, runs=1, seed=5, noise=noise, simulator="argos").score[0]
    assert argos3("experiment.argos", "é <&>")[0] == pytest.approx(expected, rel=1e-9)


@pytest.mark.argos
def test_so_it_does_with_colours_and_a_drawn_event():
    relay = "tuttifrutti 0: exploration(rwm=5), color(l=1, p=1) -> 1, color(l=4, p=1) -> 1; 1: stop(cle=4)"
    export(relay, "argos", "out", mission="tuttifrutti-stop", seed=5)
    expected = evaluate("tuttifrutti-stop", relay, runs=1, seed=5, simulator="argos").score[0]
    assert argos3("out/experiment.argos")[0] == expected < 7000  # ignoring the signal costs over 10,000


@pytest.mark.argos
@pytest.mark.skipif(not shutil.which("cmake"), reason="needs cmake")
def test_the_exports_own_sources_build_its_plugin():
    export(GATHER, "argos", "out", mission=changed("aac", duration=20))
    score, prefix = argos3("out/experiment.argos")
    Path("out/libswarmsmith_argos.so").unlink()
    environment = os.environ | {"ARGOS_ROOT": str(prefix)}
    subprocess.run("cmake -B build && cmake --build build -j2", shell=True, cwd="out", env=environment, check=True)
    assert argos3("out/experiment.argos")[0] == score > 0


def test_the_pi_puck_gets_the_very_controller_that_is_simulated():
    export(GATHER, "pi-puck", "out")
    for path in (
        path for part in ("modules", "architectures", "robots") for path in (ROOT / "controllers" / part).iterdir()
    ):
        assert Path("out", path.relative_to(ROOT)).read_bytes() == path.read_bytes()


@pytest.mark.argos
def test_plain_argos_runs_a_users_modules_and_never_another_controller_than_it_shows():
    mission = changed("aac", duration=20, objective={"kind": "coverage", "cell": 0.02})
    export(GUARD, "argos", "out", library=PATROL, mission=mission, seed=5)
    file = Path("out/experiment.argos")
    exported, shown = file.read_text(), GUARD.replace(">", "&gt;")
    for controller, text in (("out", shown), (EXPLORE, EXPLORE)):
        file.write_text(exported.replace(shown, text, 1))
        expected = evaluate(mission, controller, runs=1, seed=5, simulator="argos").score[0]
        assert argos3(file)[0] == pytest.approx(expected, rel=1e-5)
    file.write_text(exported.replace("seconds=6", "seconds=2", 1))
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        argos3(file)
    assert "export it again" in refusal.value.output


def test_each_overo_robot_has_a_file_with_its_own_id():
    Path("lab.toml").write_bytes(b"\xef\xbb\xbf" + TWO.replace("\n", "\r\n").encode())
    export(GATHER, "Overo", "out", fleet="lab.toml", mission=changed("aac", duration=10.5))
    roots = [ElementTree.parse(path).getroot() for path in sorted(Path("out").glob("*.xml"))]
    assert [root.find("controllers/automode_controller").get("id") for root in roots] == ["epuck3", "epuck9"]
    assert {root.find(".//params").get("fsm-config") for root in roots} == {str(parse_machine(GATHER))}
    assert roots[0].find("framework/experiment").get("length") == "11"
    assert "ssh -t a 'automode -i epuck3 -c epuck3.xml'" in Path("out/README.md").read_text()
    assert len(list(export(STOP, "overo", "default").folder.glob("*.xml"))) == 20


def test_a_design_is_exported_with_its_own_mission():
    mission = changed("foraging", duration=3, lights=[])
    design(mission, budget=20, simulator="builtin", out="design")
    export("design", "pi-puck", "robot")
    assert Path("robot/mission.txt").read_text() == "format 1\nduration 3\n"
    export("design", "argos", "own")
    export("design", "argos", "named", mission=mission)
    assert (
        Path("own/experiment.argos").read_text().replace("/own/", "/named/")
        == Path("named/experiment.argos").read_text()
    )


def test_nothing_of_the_users_is_lost():
    export(STOP, "pi-puck", "out")
    Path("out/fleet.toml").write_text(TWO)
    with pytest.raises(InputError, match="--overwrite"):
        export(EXPLORE, "pi-puck", "out")
    assert Path("out/controller.fsm").read_text() == f"{STOP}\n"
    export(EXPLORE, "pi-puck", "out", overwrite=True)
    assert (Path("out/controller.fsm").read_text(), Path("out/fleet.toml").read_text()) == (f"{EXPLORE}\n", TWO)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO.replace("9", "3"), "two have the id 3"),
        (TWO.replace('"b"', '"A"'), "listed twice"),
        (TWO.replace("9", "256"), r"robots\[1\].id"),
        (TWO.replace('"a"', '"-oProxyCommand=x"'), "may have only letters"),
        (TWO.replace('"a"', '"a;b"'), "may have only letters"),
        (TWO.replace('"me"', '"$(id)"'), "may have only letters"),
        (TWO.replace("host", "Host"), "did you mean 'host'"),
        (TWO + 'folder = "a\\nb"', "control character"),
        (TWO + 'model = "thymio"', "unknown model"),
        ("robots = []", "robots"),
    ],
)
def test_a_wrong_fleet_file_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_fleet(text, "fleet.toml")
