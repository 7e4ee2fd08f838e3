"""Scripts with known verdicts. Nothing in the grader knows any of them."""

import pytest

from mlagentbench import Bash
from tests.support import CASES, cases, submit


def check(case, env):
    if "before" in case:
        env.step(Bash(case["before"]))
    verdict = submit(env, case["script"])
    assert verdict["success"] == case["success"], verdict
    assert (verdict["label"] is None) == case["success"]
    for key in ("label", "strength"):
        assert verdict[key] == case.get(key, verdict[key]), verdict
    assert case.get("reason", "") in verdict["reason"]


@pytest.mark.parametrize("case", cases("grader/scripts.yaml"), ids=lambda case: case["name"])
def test_case(case, start):
    check(case, start(case["task"], CASES / "grader/tasks.yaml"))
