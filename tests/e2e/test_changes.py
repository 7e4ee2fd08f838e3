"""Runs that went on with --allow-changes, as commands and reports show them."""

import json
import shutil

import yaml

from mlagentbench import load_results
from tests.support import (
    RIGHT,
    TINY,
    cli,
    make_agent,
    own_suite,
    reported,
    run_arguments,
    stored,
    writing,
)


def test_every_report_shows_the_episodes_before_and_after_a_change(one_backend, tmp_path):
    agent, run = make_agent(tmp_path / "agent", "def run(episode): pass"), tmp_path / "out/agent"
    fields = {"agents": ["agent"], "tasks": str(TINY), "task": "train", "out": "out"}
    study = ["study", tmp_path / "study.yaml", "--sandbox", one_backend, "--network", "none"]
    study[1].write_text(yaml.safe_dump(fields))
    cli(*study)
    before = shutil.copytree(run, tmp_path / "before")
    # A configuration that runs nothing is in no report, and its change is not lost.
    (agent / "notes.md").touch()
    assert cli(*study, "--allow-changes").returncode == 0
    assert "configuration" not in cli("report", run).stdout

    code = (agent / "agent.py").read_text()
    (agent / "agent.py").write_text(code.replace("pass", f"episode.step(Bash({writing(RIGHT)!r}))"))
    study[1].write_text(yaml.safe_dump(fields | {"repeats": 2}))
    assert cli(*study).returncode == 2
    done = cli(*study, "--allow-changes")
    changes = [f"the agent's own files have changed: {f}" for f in ("notes.md (added)", "agent.py")]
    assert f"goes on under configuration 3:\n  {changes[1]}\n" in done.stderr
    assert stored(run) == stored(before)
    assert [row["configuration"] for row in load_results(run)] == [1, 3]
    assert [
        (one["number"], one["protocols"]["strict"]["solved"], one["changes"])
        for one in reported(run)[0]["configurations"]
    ] == [(1, 0, []), (3, 1, changes)]

    mix = "changed part way through: 1 episode under configuration 1, then 1 episode under"
    cli("report", run, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert mix in page and "Runs that changed part way through" in page
    assert mix in done.stdout and "configuration 3" in done.stdout.partition("Ranges")[0]
    assert f"B {mix}" in cli("compare", before, run).stdout


def test_a_task_counts_as_it_was_when_each_episode_ran(one_backend, tmp_path):
    suite, run, fresh = own_suite(tmp_path / "suite"), tmp_path / "run", tmp_path / "fresh"

    def go(out, *more):
        same = ["--agent", "oracle", "--task", "train", "--keep-files"]
        assert cli(*run_arguments(one_backend, out, *same, *more, tasks=suite)).returncode == 0

    go(run)
    suite.write_text(suite.read_text().replace("12 epochs", "twelve epochs"))
    go(run, "--repeats", 2, "--allow-changes")
    go(fresh)
    assert len({one["task_set"] for one in reported(run, fresh)}) == 2
    assert "other requests or repositories" in cli("compare", run, fresh).stderr
    assert cli("regrade", run).stderr.endswith(f"run them again:\n  {run}/episodes/train/1\n")


def test_a_run_of_another_grader_resumes_only_after_regrade(one_backend, tmp_path):
    more = ["--agent", "oracle", "--task", "train", "--keep-files", "--allow-changes"]
    arguments = run_arguments(one_backend, tmp_path, *more)
    cli(*arguments)
    made = json.loads((tmp_path / "run.json").read_text())
    made["versions"] |= {"grader": "0", "mlagentbench": "0.0.1"}
    (tmp_path / "run.json").write_text(json.dumps(made | {"images": {"default": "older"}}))
    result = json.dumps(stored(tmp_path) | {"grader_version": "0"})
    (tmp_path / "episodes/train/1/result.json").write_text(result)

    refused = cli(*arguments, "--repeats", 2)
    assert refused.returncode == 2
    assert f"regrade {tmp_path}` first, or finish the run with mlagentbench 0.0.1" in refused.stderr
    assert "ran on another version of the image default" in cli("regrade", tmp_path).stderr
    assert cli(*arguments, "--repeats", 2).returncode == 0
    [run] = reported(tmp_path)
    assert (len(run["grader_versions"]), len(run["configurations"])) == (1, 2)
