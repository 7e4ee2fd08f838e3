import json

import pytest
import yaml

from tests.support import TINY, ZOO, cli, tiny_task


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
    assert "batch size dropped" not in tried


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        (
            {"expect": {"entry": "train.py", "options": {"--dataset": "moons"}}},
            "lr changed: it passes",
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
