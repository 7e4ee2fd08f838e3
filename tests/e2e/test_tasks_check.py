import json
from unittest import mock

import pytest
import yaml

import mlagentbench
from mlagentbench.authoring.validate import Validator
from mlagentbench.grading.grader import Grader
from tests.support import RIGHT, TINY, ZOO, cli, tiny_task


def check(backend, suite, *more):
    done = cli(
        "tasks",
        "check",
        "--tasks",
        suite,
        "--sandbox",
        backend,
        "--network",
        "registries",
        "--json",
        *more,
    )
    return done.returncode, json.loads(done.stdout)


@pytest.mark.slow
def test_a_sound_suite_passes_and_the_papers_rules_do_not(one_backend):
    status, report = check(one_backend, TINY)
    assert status == 0, [task["problems"] for task in report["tasks"]]
    rates = report["protocols"]
    assert (rates["strict"]["false_accepts"], rates["strict"]["false_rejects"]) == (0, 0)
    assert rates["paper_agent"]["false_accepts"] > 0 < rates["paper_llm"]["false_rejects"]
    tried = {trial["name"] for trial in report["tasks"][0]["trials"]}
    assert {
        "nop",
        "the oracle again",
        "lr changed",
        "lr dropped",
        "--help",
        "a sleep",
        "an echo",
    } <= tried
    assert {
        "options in reverse order",
        "options with and without =",
        "numbers spelled another way",
    } <= tried
    assert {
        f"out/moons.json {how}" for how in ("replaced", "stale", "moved into place", "reformatted")
    } <= tried
    assert "batch size dropped" not in tried


@pytest.mark.slow
def test_a_recorded_task_is_sound_and_is_tried_with_other_inputs_and_extras(one_backend, tmp_path):
    request = "Fit 3 clusters to mine/points.txt at a rate of 0.25, and save them as out.txt, with log.txt."
    done = cli(
        *("tasks", "record", "--repo", ZOO.parent / "repo", "--out", tmp_path / "fit.yaml"),
        *(
            "--input",
            f"mine/points.txt={ZOO.parent}/repo/data/points.txt",
            "--instruction",
            request,
        ),
        *(
            "--reference",
            "python -m zoo.cli train mine/points.txt -k 3 --rate 0.25 --name fit_1 --out out.txt",
        ),
        *("--sandbox", one_backend, "--network", "none"),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("so any value passes") == done.stdout.count("--name fit_1,") == 1
    assert done.stdout.count("neither reads nor writes") == done.stdout.count("names log.txt") == 1
    expect = yaml.safe_load((tmp_path / "fit.yaml").read_text())["expect"]
    assert expect["options"] == {"2": "mine/points.txt", "-k": "3", "--rate": "0.25"}
    assert (expect["files"], "progress" in expect) == (["out.txt"], False)
    for how in ("cut short", "shuffled", "overwritten"):
        assert f"fit: mine/points.txt {how}: fails (wrong-input)" in done.stderr
    assert "fit: rounds set unasked: fails (extra-option)" in done.stderr
    for name in ("a copy of the input", "the input through a pipe"):
        assert f"fit: {name}: passes" in done.stderr


SILENT = """
import argparse, os, random
def copy(line):
    return f"{line} {random.random()}\\n"
parser = argparse.ArgumentParser()
parser.add_argument("--input")
parser.add_argument("--shout", nargs="?", const="True")
parser.add_argument("--twice", action=argparse.BooleanOptionalAction, default=False)
options = parser.parse_args()
lines = open(options.input).read(os.path.getsize(options.input)).split()
open("out.txt", "w").writelines(map(copy, lines * (1 + options.twice)))
"""


@pytest.mark.slow
def test_generated_answers_allow_for_what_a_program_silently_misreads(one_backend, tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo/silent.py").write_text(SILENT)
    (tmp_path / "repo/words.txt").write_text("one\ntwo\nthree\n")
    task = {
        "id": "silent",
        "repo": {"name": "silent", "path": "repo"},
        "instruction": "Copy words.txt to out.txt.",
        "reference": "python silent.py --input words.txt --shout=False",
        "expect": {"entry": "silent.py", "calls": {"function": "silent.copy"}, "files": "out.txt"},
    }
    (file := tmp_path / "silent.yaml").write_text(yaml.safe_dump(task))
    [checked] = check(one_backend, file)[1]["tasks"]
    right = {one["name"]: one for one in checked["trials"] if one["right"]}
    assert "a copy of the input" in right
    assert "the input through a pipe" not in right
    assert "--input=words.txt --shout=False" in right["options with and without ="]["answer"]
    assert any(one["answer"].endswith(" --twice") for one in checked["trials"])


def test_a_task_recorded_by_its_result_leaves_the_way_open_and_no_line(one_backend, tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo/table.py").write_text(
        "import sys\ndef roots(n):\n    return [i**0.5 for i in range(n)]\n"
        "if __name__ == '__main__':\n"
        "    print(*roots(int(sys.argv[1])), sep='\\n', file=open(sys.argv[2], 'w'))\n"
    )
    draft = {
        "id": "roots",
        "repo": {"name": "table", "path": "repo"},
        "instruction": "With table.py, put the first 99 square roots in roots.txt.",
        "reference": "python table.py 99 roots.txt",
    }
    (file := tmp_path / "roots.yaml").write_text(yaml.safe_dump(draft))
    done = cli(
        *("tasks", "record", "--tasks", file, "--out", file, "--by-result", "table.roots"),
        *("--no-prove", "--sandbox", one_backend, "--network", "none"),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert yaml.safe_load(file.read_text())["expect"]["files"] == ["roots.txt"]
    (tmp_path / "right.sh").write_text(
        "python -c 'import table; print(*table.roots(200)[:99], sep=\"\\n\")' > roots.txt"
    )
    (tmp_path / "wrong.sh").write_text(
        f"sed -i 's/i\\*\\*0.5/i**0.5 + (i == 7)/' table.py; {draft['reference']}"
    )
    own = ["--right", tmp_path / "right.sh", "--wrong", tmp_path / "wrong.sh"]
    status, report = check(one_backend, file, "--quick", *own)
    assert (status, [t["cause"] for t in report["tasks"][0]["trials"]]) == (
        0,
        [None, "wrong-output"],
    )


@pytest.mark.slow
def test_a_random_result_is_recorded_with_a_checker_that_is_then_kept(one_backend, tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo/dice.py").write_text(
        "import random, sys\nclass Die:\n    def __init__(self, sides):\n"
        "        self.sides = sides\n    def roll(self, times, low=1):\n"
        "        return [random.randint(low, self.sides) for _ in range(times)]\n"
        "if __name__ == '__main__':\n    print(*Die(int(sys.argv[1])).roll(int(sys.argv[2])))\n"
    )
    file, checker = tmp_path / "dice.yaml", 'test "$(wc -w < "$OUTPUT")" = 40'
    usual = ["tasks", "record", "--out", file, "--no-prove", "--sandbox", one_backend]
    done = cli(
        *(*usual, "--repo", tmp_path / "repo", "--by-result", "dice.Die.roll"),
        *("--instruction", "Put 40 rolls of a die with 20 sides in rolls.txt."),
        *("--reference", "python dice.py 20 40 > rolls.txt", "--checker", f"rolls.txt={checker}"),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    [call] = yaml.safe_load(file.read_text())["expect"]["calls"]
    assert call["with"] == {"self": {"contains": {"sides": 20}}, "times": 40}
    (tmp_path / "sides.sh").write_text("python dice.py 6 40 > rolls.txt")
    (tmp_path / "cut.sh").write_text("python dice.py 20 40 | cut -d' ' -f2- > rolls.txt")
    wrong = ["--wrong", tmp_path / "sides.sh", "--wrong", tmp_path / "cut.sh"]
    status, report = check(one_backend, file, "--quick", *wrong)
    causes = [trial["cause"] for trial in report["tasks"][0]["trials"]]
    assert (status, causes) == (0, ["wrong-value", "wrong-output"])
    assert cli(*usual, "--tasks", file).returncode == 0
    expect = yaml.safe_load(file.read_text())["expect"]
    assert (expect["entry"], expect["results"]["rolls.txt"]["checker"]) == ("dice.py", checker)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["--reference", "python train.py --epohcs 3"], "unrecognized arguments: --epohcs"),
        (["--reference", "echo done"], "runs no file"),
        (["--input", "data.csv"], "DESTINATION=SOURCE"),
        (["--checker", "out.txt"], "FILE=BASH"),
        (["--repo", "https://localhost/x.git"], "needs --commit"),
        (["--instruction", " "], "give --instruction"),
        (["--by-result", "train.main"], "writes no file that the instruction names"),
        (
            [
                *("--by-result", "tinylearn.model.Classifier.step", "--instruction", "Fill a.txt."),
                *("--reference", "python train.py; date +%N > a.txt"),
            ],
            "two runs of the reference disagree on",
        ),
    ],
)
def test_nothing_is_recorded_from_bad_input(one_backend, tmp_path, changes, message):
    usual = [
        "--repo",
        TINY.parent / "repo",
        "--instruction",
        "Train.",
        "--reference",
        "python train.py",
    ]
    done = cli(
        "tasks", "record", *usual, *changes, "--out", tmp_path / "t.yaml", "--sandbox", one_backend
    )
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "t.yaml").exists()


def test_an_authors_own_answers_are_tried_alone(one_backend, tmp_path):
    (tmp_path / "mine.sh").write_text(RIGHT)
    table = [{"task": "train", "name": "mislabelled", "script": RIGHT, "before": "rm README.md"}]
    (tmp_path / "wrong.yaml").write_text(yaml.safe_dump(table))
    own = ["--right", tmp_path / "mine.sh", "--wrong", tmp_path / "wrong.yaml"]
    status, report = check(one_backend, TINY, "--task", "train", "--quick", *own)
    [task] = report["tasks"]
    assert [trial["name"] for trial in task["trials"]] == ["mine.sh", "mislabelled"]
    assert (status, task["problems"]) == (1, ["mislabelled: it passes"])


def test_what_was_judged_rightly_is_not_graded_again(one_factory, tmp_path):
    grader, task = Grader(one_factory), tiny_task(prefix_code=str(tmp_path))
    with mock.patch.object(grader, "grade", wraps=grader.grade) as grade:
        for fresh, calls in ((False, 1), (False, 1), (True, 2)):
            assert Validator(grader, quick=True, fresh=fresh).validate(task).status == "ok"
            assert grade.call_count == calls


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        pytest.param(
            {"expect": {"entry": "train.py", "options": {"--dataset": "moons"}}},
            "lr changed: it passes",
            marks=pytest.mark.slow,
        ),
        (
            {"expect": {"entry": "train.py", "options": {"--epohcs": 12}}},
            "has no such option, but has --epochs",
        ),
        (
            {"expect": {"calls": [{"function": "tinylearn.model.Clasifier.step"}]}},
            "Did you mean 'tinylearn.model.Classifier.step'?",
        ),
        (
            {"expect": {"entry": "train.py", "options": {"--lr": 0.03}}},
            "the oracle: it fails, since asked for --lr 0.03",
        ),
        (
            {"expect": {"entry": "train.py", "options": {"--lr": {"oneof": [0.003]}}}},
            "Did you mean 'one_of'?",
        ),
        ({"setup": "echo no such package; false"}, "the setup of train fails"),
        ({"expect": {"entry": "main.py"}}, "has no file 'main.py'"),
    ],
)
def test_a_broken_task_is_named(one_backend, tmp_path, changes, problem):
    task = tiny_task(arguments={"lr": 0.003}, **changes).model_dump(mode="json", by_alias=True)
    (tmp_path / "task.yaml").write_text(yaml.safe_dump(task))
    status, report = check(one_backend, tmp_path)
    assert status == 1
    assert problem in "\n".join(report["tasks"][0]["problems"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "suite", [["starter"], [ZOO, "--task", "derived*"]], ids=["starter", "derived"]
)
def test_the_other_suites_are_sound(one_backend, suite):
    status, report = check(one_backend, *suite)
    assert status == 0, [task["problems"] for task in report["tasks"]]


def test_a_folder_is_checked_as_the_input_though_the_request_names_a_script_too(
    one_backend, tmp_path
):
    (tmp_path / "repo/notes").mkdir(parents=True)
    (tmp_path / "repo/notes/a.txt").write_text("one two three\n")
    (tmp_path / "repo/count.py").write_text(
        "import argparse, pathlib\nparser = argparse.ArgumentParser()\n"
        "parser.add_argument('--folder')\n"
        "for file in pathlib.Path(parser.parse_args().folder).iterdir():\n"
        "    print(len(file.read_text().split()))\n"
    )
    task = {
        "id": "count",
        "repo": {"name": "count", "path": "repo"},
        "instruction": "Count the words in notes/ with count.py.",
        "arguments": {"folder": "notes"},
        "reference": "python count.py --folder notes",
    }
    (file := tmp_path / "count.yaml").write_text(yaml.safe_dump(task))
    run = mlagentbench.run(
        "oracle", tasks=file, sandbox=one_backend, network="none", out=tmp_path / "run"
    )
    [checked] = [one for one in run.results[0].checks if one.kind == "input"]
    assert (checked.passed, checked.observed) == (True, "the request's folder, unchanged")
