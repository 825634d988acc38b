"""The replay page, in a real browser."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from support import GATHER, changed
from swarmsmith import evaluate, replay
from swarmsmith.missions import Noise
from swarmsmith.missions.scenery import LED_COLOURS, Scenery
from swarmsmith.simulators.argos.experiment import experiment_xml

ODD_NAMES = ["<script>", 'a"b', "</script><img src=x onerror=alert(1)>", "{{data}} & <!-- é"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def open_replay(browser):
    page, surprises = browser.new_page(), []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("dialog", lambda dialog: surprises.append(dialog))
    page.on("request", lambda request: request.url.endswith("run.html") or surprises.append(request.url))

    def open_page(mission, simulator="builtin", controller=GATHER):
        result = replay(mission, controller, out="run.html", seed=3, simulator=simulator)
        page.goto(Path("run.html").resolve().as_uri())
        return page, result

    yield open_page
    page.close()
    assert not surprises


def test_scrubbing_shows_the_robots_and_the_score_of_that_moment(open_replay, simulator):
    mission = changed("aac", duration=30)
    page, result = open_replay(mission, simulator)
    path, (left, bottom, right, top) = result.recording.trajectory, Scenery.of(mission).bounds
    page.fill("#scrub", "200")
    expect(page.locator("#time")).to_have_text("20.0 s")
    expect(page.locator("#score")).to_have_text(f"{np.sum(np.hypot(*(path.positions[1:201] - (0, 0.6)).T) <= 0.3):,}")
    expect(page.locator(".count")).to_have_text([str(n) for n in np.bincount(path.states[200], minlength=3)])

    behind = path.positions[200] - 0.015 * np.column_stack([np.cos(path.headings[200]), np.sin(path.headings[200])])
    shares = np.column_stack([(behind[:, 0] - left) / (right - left), (top - behind[:, 1]) / (top - bottom)])
    read = """shares => { const c = document.getElementById("arena");
        return shares.map(([x, y]) => [...c.getContext("2d").getImageData(x * c.width, y * c.height, 1, 1).data]); }"""
    colours = [[0, 114, 178, 255], [230, 159, 0, 255], [0, 158, 115, 255]]
    assert page.evaluate(read, shares.tolist()) == [colours[state] for state in path.states[200]]
    assert result.score == evaluate(mission, GATHER, runs=1, seed=3, simulator=simulator).score[0]


def test_events_wall_lights_and_leds_are_shown_from_their_moment(open_replay):
    mission = changed("tuttifrutti-stop", duration=5, events={"signal": {"time": 2, "colors": {"block": "red"}}})
    page, result = open_replay(mission, controller="tuttifrutti 0: stop(cle=6)")
    path, (left, bottom, right, top) = result.recording.trajectory, Scenery.of(mission).bounds
    led = mission.wall_lights["block"].blocks(mission)[path.world.blocks["block"]][0]

    def colour_at(x, y):
        read = """([x, y]) => { const c = document.getElementById("arena");
            return [...c.getContext("2d").getImageData(x * c.width, y * c.height, 1, 1).data]; }"""
        return "#{:02x}{:02x}{:02x}".format(
            *page.evaluate(read, [(x - left) / (right - left), (top - y) / (top - bottom)])
        )

    page.fill("#scrub", "19")
    expect(page.get_by_text("2.0 s: signal")).to_be_hidden()
    assert colour_at(*led) == LED_COLOURS["dark"]
    page.fill("#scrub", "20")
    expect(page.get_by_text("2.0 s: signal")).to_be_visible()
    assert colour_at(*led) == LED_COLOURS["red"]
    assert colour_at(*(path.positions[20, -1] + (0, 1.1 * 0.035))) == LED_COLOURS["cyan"]


def test_play_pause_and_speed(open_replay):
    page, _ = open_replay(changed("aac", duration=300))
    page.select_option("#speed", "1")
    page.click("#play")
    expect(page.locator("#time")).not_to_have_text("0.0 s")
    page.get_by_text("Pause").click()
    paused = page.text_content("#time")
    page.wait_for_timeout(300)
    assert page.text_content("#time") == paused
    page.select_option("#speed", "100")
    page.click("#play")
    expect(page.locator("#time")).to_have_text("300.0 s", timeout=60_000)
    expect(page.locator("#play")).to_have_text("Play")


def test_a_python_objective_shows_its_final_score(open_replay):
    page, _ = open_replay(changed("aac", duration=1).with_objective(lambda trajectory: 2.5))
    expect(page.locator("#score")).to_have_text("2.5 at the end")


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_stays_text_in_the_page(open_replay, name):
    page, _ = open_replay(changed("aac", name=name, duration=1))
    assert page.text_content("h1") == page.title() == name
    assert page.locator("script").count() == 2 and page.locator("img").count() == 0


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_stays_text_in_the_xml(name, simulator):
    mission = changed("aac", name=name, duration=1)
    assert ElementTree.fromstring(experiment_xml(mission, Noise(), "")).get("mission") == name
    assert evaluate(mission, GATHER, runs=1, simulator=simulator).mission[0] == name


def test_a_name_is_no_formula_in_a_spreadsheet():
    evaluate(changed("aac", name="=1+1", duration=1), GATHER, runs=1, simulator="builtin", out="scores.csv")
    assert ",'=1+1," in Path("scores.csv").read_text()
