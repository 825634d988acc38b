"""The manual's commands and snippets, followed literally."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command

import swarmsmith
from support import EXPLORE, ROOT, STOP
from swarmsmith import compare, export, load_design, read_machines
from swarmsmith.cli import app
from swarmsmith.libraries.functions import FUNCTIONS
from swarmsmith.robots import ROBOTS

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def run_commands(page, replacing=("", "")):
    environment = {**os.environ, "PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.check_output(
        ["sh", "-ec", "".join(blocks(page, "sh")).replace(*replacing)], env=environment, text=True
    )


def test_the_studies_page_runs():
    Path("robots.toml").write_text(*blocks("studies.md", "toml"))
    assert "12 of 12 designs are done" in run_commands("studies.md")
    assert Path("robots.pdf").stat().st_size


def test_the_tutorial_goes_from_an_empty_file_to_a_replay():
    Path("gather.toml").write_text(*blocks("tutorial.md", "toml"))
    run_commands("tutorial.md")
    subprocess.run([sys.executable, "-c", *blocks("tutorial.md", "python")], check=True)
    assert load_design("gather").score > 12 * 600 / 5  # a fifth of the swarm's time is spent on the goal
    assert all(Path(name).stat().st_size for name in ("gather.png", "machine.svg", "replay.html", "scores.csv"))


def test_the_modules_tutorial_designs_with_its_own_modules_and_exports_them(simulator):
    mission, library = blocks("own-modules.md", "toml")
    Path("rounds.toml").write_text(mission)
    Path("patrol.toml").write_text(library)
    Path("guard.fsm").write_text(*blocks("own-modules.md", "text"))
    run_commands("own-modules.md", replacing=("--simulator argos", f"--simulator {simulator}"))
    subprocess.run([sys.executable, "-c", *blocks("own-modules.md", "python")], check=True)
    designed = load_design("rounds")
    assert "follow-wall" in str(designed.controller) and designed.score > 1.3 * load_design("baseline").score
    assert pd.read_csv("checked.csv").score.mean() == pytest.approx(designed.score, rel=0.15)
    assert read_machines("robot") == [designed.controller]


def test_the_libraries_pages_example_is_read_and_every_name_is_there():
    Path("example.toml").write_text(*blocks("libraries.md", "toml"))
    assert "zigzag" in swarmsmith.load_library("example.toml").behaviours
    names = [
        name
        for each in ROBOTS.values()
        for part in (each.numbers, each.vectors, each.indexed, each.constants)
        for name in part
    ]
    page = (ROOT / "docs/libraries.md").read_text()
    assert [name for name in (*names, *FUNCTIONS) if f"`{name}" not in page] == []


def test_the_changing_worlds_page_runs():
    Path("rooms.toml").write_text("".join(blocks("changing-worlds.md", "toml")))
    Path("explore.fsm").write_text(EXPLORE)
    replayed, scored = re.findall(r"[Ss]core (\S+)$", run_commands("changing-worlds.md"), re.MULTILINE)
    assert replayed == scored != "0"


def test_the_signals_pages_library_spreads_a_count_of_hops():
    Path("hops.toml").write_text(*blocks("signals.md", "toml"))
    (run,) = swarmsmith.trace("gianduja-decision", "hops 0: relay", library="hops.toml", seed=2, simulator="builtin")
    assert run.world.case == "white" and {255, 254, 253} <= set(run.messages[-1])


def test_the_python_page_runs():
    printed = subprocess.check_output([sys.executable, "-c", "".join(blocks("python.md", "python"))], text=True)
    assert "Designed with 496 runs" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]+)', page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_robustness_page_runs():
    assert "aac: mean score" in run_commands("robustness.md")
    assert len(read_machines("simple.fsm")) == 1 and "drawn_ground" in pd.read_csv("runs.csv")
    assert Path("stress.png").stat().st_size


def test_the_robots_page_runs():
    assert run_commands("robots.md").count("Wrote") == 3


def test_the_exploration_page_runs():
    Path("manual.fsm").write_text(*blocks("exploration.md", "text"))
    assert read_machines("manual.fsm") == read_machines(ROOT / "experiments/manual.fsm")
    assert "steady state" in run_commands("exploration.md")


def test_the_plots_pages_table_is_read():
    Path("mine.csv").write_text(*blocks("plots.md", "text"))
    assert compare("mine.csv").medians["median"].tolist() == [29.75, 22]


def test_the_examples_of_a_controller_and_a_fleet_are_read():
    string, readable = read_machines(blocks("controllers.md", "text"))
    assert string == readable and len(string.states) == 2
    Path("lab.toml").write_text(*blocks("robots.md", "toml"))
    assert "epuck2.xml" in export(STOP, "overo", "out", fleet="lab.toml").files


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_option_and_file_that_a_page_names_exists(page):
    commands = get_command(app).commands
    for name, rest in re.findall(r"swarmsmith ([a-z]+)((?: [^`\n]*)?)", page.read_text()):
        options = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= options
    assert all((ROOT / path).exists() for path in re.findall(r"\b(?:experiments|tests)/[\w/-]+\.\w+", page.read_text()))


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    assert [
        name for name in swarmsmith.__all__ if not re.search(rf"`[^`\n]*\b{name}\b|swarmsmith.{name}", manual)
    ] == []
