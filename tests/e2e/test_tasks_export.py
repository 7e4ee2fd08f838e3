import json

import pytest
import yaml

from mlagentbench.authoring.export import LeakFilter
from mlagentbench.host.row_files import Row
from mlagentbench.tasks.ml_bench.rows import task_of
from mlagentbench.tasks.suite import load_suite
from tests.support import RIGHT, TINY, cli, own_suite, run_arguments, writing
from tests.support.rows import ROW
from tests.support.servers import says

ATTENTION = "https://github.com/xmu-xiaoma666/External-Attention-pytorch"


def export(folder, *more):
    done = cli("tasks", "export", "--out", folder / "train.jsonl", *more)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in (folder / "train.jsonl").read_text().splitlines()]


@pytest.fixture
def suites(tmp_path):
    """The test has `train`. The training suite has it in two disguises, and a second repository."""
    file = own_suite(tmp_path / "suite")
    train, long, library, _ = yaml.safe_load(file.read_text())
    (tmp_path / "suite/test.yaml").write_text(yaml.safe_dump(train))
    reworded = train | {"id": "reworded", "instruction": "In other words."}
    same = long | {"id": "same-words", "instruction": train["instruction"]}
    elsewhere = long | {"id": "elsewhere", "repo": {"name": "other", "path": "repo"}}
    file.write_text(yaml.safe_dump([train, reworded, same, library, elsewhere]))
    return ["--tasks", file, "--test", tmp_path / "suite/test.yaml"]


@pytest.mark.parametrize(
    ("distribution", "languages"),
    [("all", ["python", "bash"]), ("in", ["python"]), ("out", ["bash"])],
)
def test_no_test_task_is_exported(suites, tmp_path, distribution, languages):
    examples = export(tmp_path, *suites, "--distribution", distribution, "--context", "code")
    assert [one["messages"][1]["content"].split()[0][3:] for one in examples] == languages
    assert all([m["role"] for m in one["messages"]] == ["user", "assistant"] for one in examples)
    assert "class Classifier" in examples[0]["messages"][0]["content"]


def test_an_export_with_nothing_in_it_leaves_the_old_file(tmp_path):
    (file := tmp_path / "train.jsonl").write_text("mine")
    done = cli("tasks", "export", "--out", file, "--tasks", TINY, "--test", TINY)
    assert (done.returncode, file.read_text()) == (2, "mine")
    assert "4 left out: it is in the test" in done.stderr


def test_solved_episodes_are_exported_as_their_conversations(one_backend, model, tmp_path):
    finish = says("<execute_bash>exit")
    model.replies = [says("Writing it.", ("bash", {"command": writing(RIGHT)})), finish]
    more = ["--task", "train", "--repeats", 2, "--workers", 1, *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    [example] = export(tmp_path, "--run", tmp_path / "run")
    [call] = example["messages"][2]["tool_calls"]
    assert call["function"]["arguments"] == {"command": writing(RIGHT)}
    [example] = export(tmp_path, "--run", tmp_path / "run", "--text-arguments")
    assert example["messages"][:-1] == model.requests[1]["messages"]
    assert example["messages"][-1] == {"role": "assistant", "content": "<execute_bash>exit"}
    assert example["tools"] == model.requests[1]["tools"]
    refused = cli(
        "tasks", "export", "--out", tmp_path / "x", "--run", tmp_path / "run", "--test", TINY
    )
    assert "1 left out: it is in the test" in refused.stderr


def test_a_published_row_is_known_however_it_is_worded_and_wherever_its_code_is_from():
    def task(**changes):
        return task_of(Row("row", ROW | {"github": ATTENTION} | changes))

    leak_filter = LeakFilter([task()], "out")
    assert not leak_filter.admits(task(instruction="Other words.", output="ls"))
    assert not leak_filter.admits(
        task(arguments={}, instruction=ROW["instruction"].upper(), output="ls")
    )
    assert not leak_filter.admits(
        task(arguments={}, instruction="Else.", output=f"# so\n{ROW['output']}")
    )
    assert not leak_filter.admits(load_suite("lite").get("fightingcv-attention-halo"))
    assert leak_filter.left_out == {"it is in the test": 3, "its repository is in the test": 1}
