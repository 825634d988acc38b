"""The manual's commands and snippets, followed literally."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support import ROOT
from swarmsmith import load_design

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def run_commands(page):
    environment = {**os.environ, "PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.check_output(["sh", "-ec", "".join(blocks(page, "sh"))], env=environment, text=True)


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


def test_the_python_page_runs():
    printed = subprocess.check_output([sys.executable, "-c", "".join(blocks("python.md", "python"))], text=True)
    assert "Designed with 496 runs" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]+)', page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_robots_page_runs():
    assert run_commands("robots.md").count("Wrote") == 3
