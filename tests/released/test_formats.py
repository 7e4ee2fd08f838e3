"""Files that the first release wrote or read. They are never made again, and every release opens them."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
import yaml

from mlagentbench import load_results
from mlagentbench.runs.reader import load_run
from tests.support import cli, reported, stored

FORMAT_1 = Path(__file__).parent / "format-1"


def holds(whole, part):
    """Later releases may add keys."""
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_run_opens_whole():
    run = load_run(FORMAT_1 / "run")
    assert holds(run.run.model_dump(mode="json"), json.loads((run.path / "run.json").read_text()))
    assert len(run.results) == 3
    for result in run.results:
        assert holds(result.model_dump(mode="json"), stored(run.path, attempt=result.attempt))
    with pytest.warns(UserWarning, match="incomplete"):
        rows = load_results(run.path)
    assert [(row["status"], row["success"], row["label"]) for row in rows] == [
        ("graded", True, None),
        ("graded", False, "E2"),
        ("error", None, None),
    ]


def test_a_run_is_reported(tmp_path):
    [run] = reported(FORMAT_1 / "run")
    assert (run["planned"], run["solved"], run["total_cost_usd"]) == (3, 1, 0.008)
    assert cli("report", FORMAT_1 / "run", "--html", tmp_path / "page.html").returncode == 0
    assert "I will write the script." in (tmp_path / "page.html").read_text()


def test_a_runs_kept_files_are_graded_again(one_backend, tmp_path):
    run = shutil.copytree(FORMAT_1 / "run", tmp_path / "run")
    with tarfile.open(run / "episodes/train/1/files.tar.gz") as kept:
        assert kept.getnames()[0] == "deleted.json"
    done = cli("regrade", run, "--tasks", FORMAT_1 / "task.yaml", "--sandbox", one_backend)
    assert "2 episodes graded again\n  No verdict changed" in done.stdout, done.stderr


def test_a_task_file_opens_whole():
    [task] = json.loads(cli("tasks", "list", "--tasks", FORMAT_1 / "task.yaml", "--json").stdout)[
        "tasks"
    ]
    written = yaml.safe_load((FORMAT_1 / "task.yaml").read_text())
    assert Path(task["repo"].pop("path")) == FORMAT_1 / written["repo"].pop("path")
    assert Path(task["inputs"]["notes.txt"]) == FORMAT_1 / written.pop("inputs")["notes.txt"]
    assert holds(task, written)
