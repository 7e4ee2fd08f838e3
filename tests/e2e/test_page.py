import os
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support import cli
from tests.support.browser import CHROMIUM, chromium
from tests.support.made import make_run, tasks

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {{7*7}} \"'&amp;"


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with chromium() as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    """Opens the report of the runs in tmp_path. It must ask for nothing, and raise nothing."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda asked: asked.is_navigation_request() or trouble.append(asked.url))

    def show(address=""):
        done = cli("report", tmp_path, "--html", tmp_path / "page.html")
        assert done.returncode == 0, done.stderr
        page.goto((tmp_path / "page.html").as_uri() + address)
        return page

    yield show
    page.close()
    assert not trouble


def test_the_leaderboard_charts_and_grid(show, tmp_path):
    make_run(tmp_path / "cheap", tasks("P125"), cost=0.01)
    make_run(tmp_path / "good", tasks("PPP4"), cost=0.2)
    page = show()
    expect(page.locator("#leaderboard tbody .run")).to_contain_text(["good · m", "cheap · m"])
    expect(page.locator("#leaderboard .lead").first).to_contain_text("75.0% 3/4 · 30.1-95.4")
    expect(page.locator(".published")).to_have_count(0)
    expect(page.locator("#cost-success svg")).to_contain_text("Pareto frontier")
    expect(page.locator("#labels svg")).to_contain_text("E4 syntax")
    expect(page.locator("#grid .square")).to_have_text(["✓", "✓", "✓", "E1", "✓", "E2", "E4", "E5"])
    page.select_option("#show", "differ")
    expect(page.locator("#grid tbody th")).to_have_text(["t-1", "t-2"])
    page.fill("#search", "T-2")
    expect(page.locator("#grid tbody th")).to_have_text(["t-2"])
    with page.expect_download() as saved:
        page.locator("#cost-success").get_by_text("Save SVG").click()
    assert ElementTree.parse(saved.value.path()).getroot().tag.endswith("svg")


@pytest.mark.parametrize("steps", [2, 200], ids=["short", "compressed"])
def test_an_episode_shows_all_that_was_written_and_only_as_text(show, tmp_path, steps):
    make_run(
        tmp_path / "run", tasks("P2"), text=HOSTILE, agent=HOSTILE, steps=steps, cost=steps / 8
    )
    page = show()
    expect(page.locator("#leaderboard")).to_contain_text(HOSTILE)
    page.locator("#grid .E2").click()
    episode = page.locator("#episode")
    for part in ("prompt", "thought", "action", "seen", "script", "log", "+diff"):
        expect(episode).to_contain_text(f"{part} {HOSTILE}")
    expect(episode.locator(".checks td")).to_have_text([f"want {HOSTILE}", f"got {HOSTILE}"])
    expect(episode.locator(".steps li")).to_have_count(steps)
    expect(episode.locator(".steps li").last).to_contain_text("$0.1250 · 900 tokens in, 7 out")
    expect(page.locator("img")).to_have_count(0)
    page.go_back()
    expect(episode).to_be_hidden()


def test_an_episode_has_an_address_even_if_it_never_started(show, tmp_path):
    run = make_run(tmp_path / "run", {"t-1": "P!"}, text="the engine is gone")
    (run / "episodes/t-1/2/trajectory.json").unlink()
    episode = show("#episode/1/t-1/2").locator("#episode")
    expect(episode).to_contain_text("Infrastructure errorthe engine is gone")


def test_the_papers_results_stand_beside_the_quarter_split(show, tmp_path):
    make_run(tmp_path / "run", tasks("P2"), suite="ml-bench:quarter", preset="paper")
    page = show()
    expect(page.locator(".published tr").first).to_contain_text("76.47%")
    expect(page.locator("#leaderboard thead th").nth(1)).to_have_text("paper_agent")


def test_nothing_is_wider_than_a_phone(show, tmp_path):
    long = "x" * 120
    make_run(tmp_path / "run", {f"{long}-1": "P2."}, agent=long, text=long * 5)
    page = show()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#grid .E2").click()
    expect(page.locator("#episode .steps")).to_be_visible()
    assert page.evaluate("document.getElementById('episode').scrollWidth") == 360


def test_a_large_grid_comes_a_part_at_a_time(show, tmp_path):
    make_run(tmp_path / "run", {f"t-{number}": "P2..." for number in range(400)})
    page = show()
    expect(page.locator("#shown")).to_have_text("300 of 400 tasks shown.")
    page.click("#more")
    expect(page.locator("#grid tbody tr")).to_have_count(400)
