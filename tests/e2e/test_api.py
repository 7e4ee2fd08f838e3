"""The Python API, with real sandboxes."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from jupyter_client.manager import start_new_kernel

import mlagentbench
from mlagentbench import Bash, InfrastructureError, InputError
from tests.support import (
    RIGHT,
    TINY,
    cli,
    interruptible,
    reported,
    run_arguments,
    stored,
    tiny_task,
    writing,
)
from tests.support.servers import says


@pytest.fixture
def where(one_backend):
    return {"tasks": TINY, "sandbox": one_backend, "network": "registries"}


def solve(episode):
    episode.step(Bash(writing(RIGHT)))


def test_a_run_is_what_report_prints_with_each_result(where, tmp_path):
    run = mlagentbench.run("oracle", task=["train", "library"], out=tmp_path, workers=2, **where)
    assert (run.success_rate, run.complete, run.folder) == (1.0, True, tmp_path)
    assert [run.model_dump(mode="json")] == reported(tmp_path)
    assert [result.model_dump(mode="json") for result in run.results] == [
        stored(tmp_path, task) for task in ("train", "library")
    ]
    assert "2/2 100.0%" in repr(run)


def test_the_command_and_the_function_resume_each_others_runs(where, one_backend, tmp_path):
    cli(*run_arguments(one_backend, tmp_path, "--agent", "oracle", "--task", "train"))
    first = stored(tmp_path)
    run = mlagentbench.run("oracle", task="train", repeats=2, out=str(tmp_path), **where)
    assert (run.graded, stored(tmp_path)) == (2, first)
    done = cli(
        *run_arguments(
            one_backend, tmp_path, "--agent", "oracle", "--task", "train", "--repeats", 2
        )
    )
    assert (done.returncode, "0 episodes to run" in done.stderr) == (0, True)
    with pytest.raises(InputError, match="max_steps was 30"):
        mlagentbench.run("oracle", task="train", max_steps=5, out=tmp_path, **where)


def test_functions_run_as_agents_in_two_threads_at_once(where, tmp_path):
    def run(name, agent):
        return mlagentbench.run(agent, task="train", out=tmp_path / name, **where)

    with ThreadPoolExecutor(2) as pool:
        right, idle = pool.map(run, "ab", [solve, lambda episode: None])
    assert (right.agent, right.solved, idle.results[0].label) == ("solve", 1, "E5")
    assert run("a", solve).results == right.results
    with pytest.raises(InputError, match="agent was 'solve'"):
        run("a", lambda episode: None)


def test_a_run_stays_whole_when_the_working_folder_changes(where, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    run = mlagentbench.run(
        lambda _: os.chdir(tmp_path / "elsewhere"), task="train", repeats=2, out="run", **where
    )
    assert (run.complete, run.run, run.folder) == (True, "run", tmp_path / "run")
    assert (os.listdir(), len(mlagentbench.load_results(run))) == ([], 2)


def test_a_budget_stops_the_run_and_a_larger_one_finishes_it(where, model, tmp_path):
    def ask(episode):
        episode.step(Bash(episode.chat([{"role": "user", "content": "Solve it."}]).text))

    model.replies = [says(writing(RIGHT))]
    paid = {
        "model": "scripted",
        "base_url": model.url,
        "price": (1000, 0),
        "model_args": {"top_p": 0.5},
    }
    asked = {"task": "train", "repeats": 3, "workers": 1, "out": tmp_path, **paid, **where}
    run = mlagentbench.run(ask, budget=1.5, **asked)
    assert (run.complete, run.graded < 3, run.total_cost_usd) == (False, True, 2)
    assert "The budget of $1.50 is spent" in run.obstacle
    run = mlagentbench.run(ask, budget=9, **asked)
    assert (run.complete, run.solved, run.obstacle) == (True, 3, None)
    assert model.requests[-1]["top_p"] == 0.5


INTERRUPTED = """
import pickle, sys, mlagentbench
def agent(episode):
    seen.append(episode)
    if sys.argv[1] == "hang" and seen[1:]:
        print("hanging", flush=True)
        episode.step(mlagentbench.Bash("sleep 600"))
seen = []
try:
    run = mlagentbench.run(agent, task="train", repeats=3, workers=1, **{keywords!r})
except KeyboardInterrupt as interrupt:
    [run] = pickle.loads(pickle.dumps(interrupt)).reports
print(run.graded, len(seen))
"""


def test_ctrl_c_keeps_what_has_finished_and_reaches_the_caller(where, tmp_path):
    keywords = {**where, "tasks": str(TINY), "out": str(tmp_path)}
    command = [sys.executable, "-c", INTERRUPTED.format(keywords=keywords)]
    with interruptible([*command, "hang"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "hanging\n"
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("1 2\n", 0)
    assert subprocess.check_output([*command, "resume"], text=True) == "3 2\n"


def test_a_study_gives_its_runs_in_order(one_backend, tmp_path):
    file = tmp_path / "study.yaml"
    file.write_text(
        yaml.safe_dump({"agents": ["nop", "oracle"], "tasks": str(TINY), "task": "train"})
    )
    asked = {"out": tmp_path / "out", "sandbox": one_backend, "network": "registries"}
    assert "2 arms; 2 episodes to run" in repr(mlagentbench.run_study(file, dry_run=True, **asked))
    assert not asked["out"].exists()
    runs = mlagentbench.run_study(file, **asked)
    assert [(run.agent, run.success_rate) for run in runs] == [("nop", 0), ("oracle", 1)]
    assert [run.model_dump(mode="json") for run in runs] == reported(runs.folder)
    assert mlagentbench.run_study(file, dry_run=True, **asked).to_run == 0


def test_grade_takes_text_or_a_file(where, one_backend, tmp_path):
    wrong = mlagentbench.grade(RIGHT.replace("0.003", "0.1"), task="train", **where)
    assert (wrong.success, wrong.label) == (False, "E2")
    assert "asked for --lr 0.003" in repr(wrong)
    (tmp_path / "run.sh").write_text(f"{RIGHT}; echo all done")
    right = mlagentbench.grade(tmp_path / "run.sh", task=tiny_task(), **where)
    assert (right.success, right.log.endswith("all done\n")) == (True, True)
    options = ["--tasks", TINY, "--task", "train", "--sandbox", one_backend, "--network", "none"]
    printed = cli("grade", "--script", tmp_path / "run.sh", *options, "--json").stdout
    assert json.loads(printed) == right.model_dump(mode="json")
    with pytest.raises(InfrastructureError, match="needs 99 GPUs"):
        mlagentbench.grade("true", task=tiny_task(limits={"gpus": 99}), **where)


def test_a_notebook_gets_a_progress_bar_and_a_table(where, tmp_path):
    keywords = {**where, "tasks": str(TINY), "task": "train", "repeats": 2, "out": str(tmp_path)}
    cell = (
        "import mlagentbench\n"
        "async def mine(episode):\n"
        "    raise ValueError('<script>')\n"
        f"mlagentbench.run(mine, **{keywords!r})"
    )
    manager, client = start_new_kernel()
    shown = {}
    try:
        reply = client.execute_interactive(
            cell,
            output_hook=lambda said: shown.setdefault(said["msg_type"], []).append(said["content"]),
        )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", shown
    bars = [update["data"]["text/html"] for update in shown["update_display_data"]]
    assert ["1/2" in bars[0], "2/2" in bars[1], "━" in bars[1]] == [True] * 3
    assert "&lt;script&gt;" in bars[1]
    [table] = shown["execute_result"]
    assert all("2 of 2 graded" in table["data"][kind] for kind in ("text/html", "text/plain"))
    assert "stream" not in shown
