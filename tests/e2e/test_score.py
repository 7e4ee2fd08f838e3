import csv
import json

import pytest

from tests.support import RIGHT, SHARED, TINY, cli, stored
from tests.support.rows import PYTHON_ROW, ROW

GOOD = "python train.py --dataset cora --lr 0.01"


def lines(file, *rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def static(predictions, tasks, *more):
    return cli("score", predictions, "--tasks", tasks, "--static", *more)


@pytest.fixture
def rows(tmp_path):
    return lines(tmp_path / "rows.jsonl", ROW, PYTHON_ROW, ROW | {"id": 8}, ROW | {"id": 9})


@pytest.mark.skipif(not (SHARED / "ml-bench").exists(), reason="the published rows are not here")
def test_227_of_the_365_published_predictions_pass_the_substring_test():
    done = static(SHARED / "ml-bench/predictions.jsonl", SHARED / "ml-bench/rows.jsonl", "--json")
    found = json.loads(done.stdout)
    assert (found["substring"], found["expected"]) == (227, 365)


def test_nothing_is_dropped_in_silence(rows, tmp_path):
    file = lines(
        tmp_path / "answers.jsonl",
        {"github_id": 1, "id": 7, "output": [GOOD, None]},
        {"github_id": 1, "id": 7, "output": [GOOD]},
        {"github_id": 1, "id": "8", "output": ["x", "x", GOOD, GOOD]},
        {"github_id": 2, "id": 7, "output": [GOOD]},
    )
    found = json.loads(static(file, rows, "--repeats", 3, "--json").stdout)
    assert (found["expected"], found["answered"], found["passed"]) == (12, 4, 2)
    assert (found["passes"]["all"]["1"]["first_k"], found["passes"]["bash"]["3"]["pass_at_k"]) == (
        0.25,
        pytest.approx(2 / 3),
    )
    mismatches = found["mismatches"]
    assert (mismatches["short"], mismatches["long"]) == ({"dgl-7": 2}, {"dgl-8": 4})
    assert mismatches["missing"] == ["LAVIS-7", "dgl-9"]
    shown = static(file, rows, "--repeats", 3).stdout
    assert "no such task: 1 row" in shown and "(github_id 2, id 7)" in shown
    assert "an earlier row has the same id: 1 row" in shown


def test_json_and_csv_read_the_same(rows, tmp_path):
    row = {"github_id": 1, "id": 7, "output": [GOOD, "a, 'b'\nc"]}
    (tmp_path / "a.json").write_text(json.dumps([row], indent=2), encoding="utf-16")
    with (tmp_path / "a.csv").open("w", encoding="utf-8-sig", newline="") as table:
        csv.writer(table).writerows([row, row.values()])
    clean = static(lines(tmp_path / "a.jsonl", row), rows, "--json").stdout
    assert json.loads(clean)["answered"] == 2
    assert [static(tmp_path / name, rows, "--json").stdout for name in ("a.json", "a.csv")] == [
        clean
    ] * 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": 7, "output": [GOOD]}, "give 'github_id'"),
        ({"github_id": 1, "id": 7, "output": [3]}, "should be a list of answers"),
        ({"github_id": 1, "output": []}, "it has no 'id'"),
        ({"github_id": 5, "id": 5, "output": []}, "answers none of these tasks"),
    ],
)
def test_a_bad_row_is_named(rows, tmp_path, row, message):
    done = static(lines(tmp_path / "answers.jsonl", row), rows)
    assert (done.returncode, message in done.stderr, "answers.jsonl" in done.stderr) == (
        2,
        True,
        True,
    )


def test_answers_are_run_and_a_missing_one_fails(one_backend, tmp_path):
    file = lines(
        tmp_path / "answers.jsonl", {"id": "train", "output": [f"```\n{RIGHT}\n```", "ls"]}
    )
    more = ["--task", "train", "--task", "library", "--repeats", 3, "--out", tmp_path / "run"]
    more += ["--sandbox", one_backend, "--network", "none", "--keep-files", "--json"]
    [run] = json.loads(cli("score", file, "--tasks", TINY, *more).stdout)["runs"]
    assert (run["graded"], run["solved"], run["total_cost_usd"]) == (6, 1, None)
    assert stored(tmp_path / "run", attempt=3)["reason"] == "there is no answer"
    assert (
        "2 episodes graded again\n  No verdict changed" in cli("regrade", tmp_path / "run").stdout
    )


def test_a_list_as_numpy_prints_it_is_read_and_one_cut_short_is_refused(rows, tmp_path):
    (file := tmp_path / "a.csv").write_text(f"github_id,id,output\n1,7,\"['{GOOD}'\n 'ls']\"\n")
    assert json.loads(static(file, rows, "--json").stdout)["answered"] == 2
    file.write_text(f"github_id,id,output\n1,7,\"['{GOOD}', 'l\"\n")
    assert "is it cut short" in static(file, rows).stderr
