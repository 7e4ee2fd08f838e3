import os
import re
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

    def show(address="", *more):
        done = cli("report", tmp_path, "--html", tmp_path / "page.html", *more)
        page.goto("about:blank")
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
    page.select_option("#tasks-filter", "differ")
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
    episode = show("#episode/run/t-1/2").locator("#episode")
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
    expect(page.locator("#grid thead .name")).to_be_visible()
    page.locator("#grid .E2").click()
    expect(page.locator("#episode .steps")).to_be_visible()
    assert page.evaluate("document.getElementById('episode').scrollWidth") == 360


def test_a_large_grid_comes_a_part_at_a_time(show, tmp_path):
    make_run(tmp_path / "run", {f"t-{number}": "P2..." for number in range(400)})
    page = show()
    expect(page.locator("#shown")).to_have_text("300 of 400 tasks shown.")
    page.click("#more")
    expect(page.locator("#grid tbody tr")).to_have_count(400)


@pytest.fixture
def study(tmp_path):
    make_run(tmp_path / "cheap", tasks("P12P5"), cost=0.01)
    make_run(tmp_path / "good", tasks("PPP22"), cost=0.2)
    make_run(tmp_path / "nop", tasks("55555"), cost=0)
    make_run(tmp_path / "oracle", tasks("PPPPP"), cost=0, privileges=("reference",))


def rows(page):
    return expect(page.locator("#grid tbody th"))


def test_filters_narrow_to_episodes_and_live_in_the_link(show, study):
    page = show()
    for name, value, count in (
        ("verdict", "fail", "10 of 20 episodes, in 5 tasks."),
        ("label", "E2", "3 of 20 episodes, in 3 tasks."),
        ("arm", "good", "2 of 20 episodes, in 2 tasks."),
        ("cause", "no-script", "0 of 20 episodes, in 0 tasks."),
    ):
        page.select_option(f"#{name}-filter", value)
        expect(page.locator("#count")).to_have_text(count)
    page.go_back()
    expect(page.locator("#cause-filter")).to_have_value("")
    expect(page.locator("#grid .square")).to_have_text(["E2", "E2"])
    page.reload()
    expect(page.locator("#arm-filter")).to_have_value("good")
    rows(page).to_have_text(["t-3", "t-4"])
    rows(show("#?tasks=unsolved")).to_have_text(["t-4"])
    rows(show("#?tasks=differ")).to_have_text(["t-1", "t-2", "t-3"])


def test_each_figure_leads_to_its_episodes(show, study):
    page = show()
    expect(page.locator("#leaderboard tr", has_text="frontier")).to_contain_text(["good", "cheap"])
    expect(page.locator("#leaderboard .tag")).to_have_count(2)
    page.locator("#leaderboard").get_by_text("cheap · m").click()
    expect(page.locator("#grid .square")).to_have_text(["✓", "E1", "E2", "✓", "E5"])
    page.locator("#cost-success a[href='#?arm=good']").first.click()
    expect(page.locator("#grid .square")).to_have_text(["✓", "✓", "✓", "E2", "E2"])
    page.locator("#labels a[href='#?arm=cheap&verdict=fail&label=E1']").click()
    rows(page).to_have_text(["t-1"])
    page.get_by_text("Paired with good").click()
    page.locator("#details a.gained").first.click()
    rows(page).to_have_text(["t-3"])
    expect(page.locator("#tasks")).to_be_in_viewport()


def test_any_two_arms_are_paired_and_read_side_by_side(show, study):
    page = show("#?arm=nop&versus=cheap&change=gained")
    expect(page.locator("#paired")).to_contain_text("+40.0 points")
    rows(page).to_have_text(["t-0", "t-3"])
    page.get_by_text("side by side").first.click()
    expect(page.locator("#episode .verdict strong")).to_contain_text(["Failed: E5", "Solved"])
    page.select_option("#beside", label="Beside good · m")
    expect(page.locator("#episode .whose")).to_contain_text(["nop", "good"])


def test_a_link_outlasts_a_rebuild_or_says_that_it_leads_nowhere(show, study, tmp_path):
    link = show().locator("#grid .E1").get_attribute("href")
    make_run(tmp_path / "best", tasks("PPPPP"))
    expect(show(link).locator("#episode .whose")).to_contain_text("cheap")
    for address, lost in (
        ("#episode/1/t-1/1", 'arm "1"'),
        ("#episode/good/t-9/1", 'at "t-9"'),
        ("#episode/%/", "arm"),
        ("#?arm=gone", 'arm "gone"'),
    ):
        page = show(address)
        expect(page.locator("#notice")).to_contain_text(lost)
        expect(page.locator("#episode")).to_be_hidden()


def test_the_whole_page_is_under_one_rule(show, study):
    page = show("#episode/cheap/t-1/1", "--protocol", "paper_agent")
    expect(page.locator("#episode .verdict.good strong")).to_have_text("Solved under paper_agent")
    expect(page.locator("#episode .verdict")).to_contain_text("The strict rule fails it")
    expect(page.locator("#labels svg")).to_contain_text("(paper_agent)")


@pytest.mark.parametrize("way", ["button", "escape", "outside"])
def test_closing_the_panel_restores_the_focus_and_the_history(show, tmp_path, way):
    make_run(tmp_path / "run", {"t-0": "PP", "t-1": "12"})
    page = show()
    page.select_option("#verdict-filter", "fail")
    (opener := page.locator("#grid .E1")).click()
    page.locator("#episode .whose .E2").click()
    expect(page.locator("#episode .verdict")).to_contain_text("E2: It lacked a fact")
    page.locator("#episode .verdict strong").hover()
    page.mouse.down()
    page.mouse.move(5, 300)
    page.mouse.up()
    expect(page.locator("#episode")).to_be_visible()
    {
        "button": lambda: page.click("#close"),
        "escape": lambda: page.keyboard.press("Escape"),
        "outside": lambda: page.mouse.click(5, 300),
    }[way]()
    expect(opener).to_be_focused()
    expect(page).to_have_url(re.compile(r"#\?verdict=fail$"))
    page.go_back()
    expect(page.locator("#verdict-filter")).to_have_value("")
    expect(page.locator("#grid .square")).to_have_count(4)


def test_a_panel_that_a_link_opened_closes_onto_its_square(show, study):
    page = show("#episode/cheap/t-1/1")
    page.click("#close")
    expect(page.locator("#grid .E1")).to_be_focused()
