"""What a grading costs, how runs scale with workers, and how reports scale with episodes.

python -m benchmarks.studies [grading] [workers] [reports] [page]
"""

import itertools
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from playwright.sync_api import expect

from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from tests.support import RIGHT, run_arguments, stored, tiny_task, writing
from tests.support.browser import chromium
from tests.support.made import make_run
from tests.support.servers import Response, ScriptedModel, says, serve

WORKERS, ROUNDS = 32, 3
CALLS = (3, 10)
GRADINGS = 25


def cpu_seconds() -> float:
    """Of this process, and of its bubblewrap sandboxes that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def grading(_: Path) -> None:
    """A sandbox's CPU time is known only once it has ended, so a grading's is a difference."""
    factory, task = SandboxFactory(SandboxOptions(sandbox="bwrap", network="none")), tiny_task()
    grader = Grader(factory)

    def milliseconds(*, graded: bool) -> float:
        began = cpu_seconds()
        with factory.start(task) as sandbox:
            sandbox.write_file(task.script_path, RIGHT)
            assert not graded or grader.grade(sandbox, Submission(task), last=True).verdict.success
        return 1000 * (cpu_seconds() - began)

    milliseconds(graded=True)
    rounds = [(milliseconds(graded=False), milliseconds(graded=True)) for _ in range(GRADINGS)]
    bare, whole = map(statistics.median, zip(*rounds, strict=True))
    print(f"one grading: {whole - bare:.0f} ms of CPU, and {whole:.0f} ms with the agent's sandbox")


def timed(*arguments: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "mlagentbench", *map(str, arguments)]
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - began


def slow_model(calls: int) -> ScriptedModel:
    def answer(asked: dict) -> Response:
        time.sleep(1)
        made = sum(message["role"] == "assistant" for message in asked["messages"]) + 1
        last = {calls - 1: writing(RIGHT), calls: "exit"}
        return says(f"<execute_bash>{last.get(made, f'ls; echo {made}')}</execute_bash>")

    model = ScriptedModel()
    model.replies = [answer]
    return model


def span(run: Path, episodes: int, calls: int) -> float:
    """From the first episode's prompt to the last one's result."""
    with serve(slow_model(calls)) as url:
        more = ["--task", "train", "--model", "slow", "--base-url", url, "--network", "none"]
        timed(*run_arguments("bwrap", run, *more, "--repeats", episodes, "--workers", episodes))
    attempts = range(1, episodes + 1)
    assert all(stored(run, attempt=attempt)["success"] for attempt in attempts)
    firsts = (stored(run, name="trajectory.json", attempt=n)["steps"][0] for n in attempts)
    began = min(datetime.fromisoformat(step["timestamp"]).timestamp() for step in firsts)
    return max(file.stat().st_mtime for file in run.glob("episodes/*/*/result.json")) - began


def workers(folder: Path) -> None:
    for calls in CALLS:
        rounds = [
            [span(folder / f"{calls}-{turn}-{size}", size, calls) for size in (1, WORKERS)]
            for turn in range(ROUNDS)
        ]
        one, many = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"episodes of {calls} calls: one takes {one:.1f} s, and {WORKERS} on {WORKERS} workers "
            f"{many:.1f} s, which is {many / one:.2f} times as long"
        )


def study(folder: Path, episodes: int, steps: int = 1) -> Path:
    """Four runs, with five attempts at each task."""
    draw = random.Random(0)
    text = " ".join(f"{draw.getrandbits(24):x}" for _ in range(150))
    for number in range(4):
        outcomes = {
            f"repo{task % 18}-{task}": "".join(draw.choices("P" * (2 + number) + "12345", k=5))
            for task in range(episodes // 20)
        }
        make_run(folder / f"agent{number}", outcomes, cost=0.1 * 2**number, text=text, steps=steps)
    return folder


def reports(folder: Path) -> None:
    earlier = None
    for episodes in (2_500, 10_000, 40_000):
        made = study(folder / str(episodes), episodes)
        seconds = statistics.median(timed("report", made, "--json") for _ in range(ROUNDS))
        growth = f", {seconds / earlier:.1f} times as long for 4 times as many" if earlier else ""
        print(f"`report` on {episodes:,} episodes: {seconds:.1f} s{growth}")
        earlier = seconds


def page(folder: Path) -> None:
    file = folder / "page.html"
    written = timed("report", study(folder, 2_000, steps=10), "--html", file)
    with chromium() as browser:
        tab, times = browser.new_page(offline=True), [time.perf_counter()]
        tab.goto(file.as_uri())
        expect(tab.locator("#grid a").first).to_be_visible()
        times.append(time.perf_counter())
        tab.fill("#search", "repo7")
        expect(tab.locator("#grid tbody tr")).to_have_count(6)
        times.append(time.perf_counter())
        tab.locator("#grid a").last.click()
        expect(tab.locator("#episode .steps li")).to_have_count(10)
        times.append(time.perf_counter())
    load, search, click = (b - a for a, b in itertools.pairwise(times))
    print(
        f"a page of 2,000 episodes: {file.stat().st_size / 1e6:.0f} MB, written in {written:.1f} s; "
        f"it opens in {load:.2f} s, filters in {search:.2f} s and shows an episode in {click:.2f} s"
    )


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (grading, workers, reports, page)}
    for name in sys.argv[1:] or measures:
        with tempfile.TemporaryDirectory() as scratch:
            measures[name](Path(scratch))
