"""Scripts with known verdicts. Nothing in the grader knows any of them."""

import os

import pytest

from mlagentbench import Bash
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.suites.open import open_suite
from tests.support import CASES, TINY, ZOO, assert_verdict, cases, submit, tiny_task


def check(case, env):
    if "before" in case:
        env.step(Bash(case["before"]))
    assert_verdict(case, submit(env, case["script"]))


def check_after_setup(case, factory, suite):
    task = open_suite(suite).get(case["task"])
    # One task's setup fails on purpose.
    with factory.start(task, set_up=task.setup != "false") as sandbox:
        sandbox.run(Bash(f"(\n{case.get('before', ':')}\n)"), 600)
        sandbox.write_file(task.script_path, case["script"])
        verdict = Grader(factory).grade(sandbox, Submission(task), last=True).verdict
    assert_verdict(case, verdict.model_dump(mode="json"))


@pytest.mark.parametrize("case", cases("grader/scripts.yaml"), ids=lambda case: case["name"])
@pytest.mark.slow_in_containers
def test_case(case, start):
    check(case, start(case["task"], TINY))


@pytest.mark.slow
@pytest.mark.parametrize("more, success", [("", True), ("--lr 0.5", False)])
def test_an_allowed_number_may_change_what_inner_calls_are_given(start_one, more, success):
    calls, allow = {"function": "tinylearn.model.Classifier.step"}, {"batch_size": "anything"}
    expect = {"entry": "train.py", "calls": calls, "allow": allow}
    task = tiny_task(expect=expect, reference="python train.py", arguments={})
    verdict = submit(start_one(task), f"python train.py --batch-size 20 {more}")
    assert verdict["success"] == success, verdict["reason"]


# Every day, tests/unit judges these on their stored evidence.
@pytest.mark.slow
@pytest.mark.parametrize("case", cases("zoo/scripts.yaml"), ids=lambda case: case["name"])
def test_other_parsers_and_launchers(case, one_factory):
    check_after_setup(case, one_factory, ZOO)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("starter-scripts.yaml"), ids=lambda case: case["name"])
def test_real_repositories(case, one_factory):
    check_after_setup(case, one_factory, "starter")


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, marks=[pytest.mark.full] * (not case["task"].startswith("subword")))
        for case in (*cases("wrong-results.yaml"), *cases("right-results.yaml"))
    ],
    ids=lambda case: case["name"],
)
def test_results_on_lite(case, one_factory):
    check_after_setup(case, one_factory, "lite")


@pytest.mark.slow
@pytest.mark.full
@pytest.mark.parametrize("case", cases("research/scripts.yaml"), ids=lambda case: case["name"])
def test_research_code(case, one_backend):
    if not (mirror := os.environ.get("REPO_MIRROR")):
        pytest.skip("set REPO_MIRROR to a folder with clones of nanoGPT and ML-From-Scratch")
    options = SandboxOptions(sandbox=one_backend, network="registries", repo_mirrors=(mirror,))
    check_after_setup(case, SandboxFactory(options), CASES / "research/tasks.yaml")
