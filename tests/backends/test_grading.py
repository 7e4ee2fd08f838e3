"""Scripts with known verdicts. Nothing in the grader knows any of them."""

import pytest

from mlagentbench import Bash
from mlagentbench.tasks.suite import load_suite
from tests.support import TINY, ZOO, assert_verdict, cases, submit


def check(case, env):
    if "before" in case:
        env.step(Bash(case["before"]))
    assert_verdict(case, submit(env, case["script"]))


def check_after_setup(case, start, suite):
    env = start(case["task"], suite)
    env.step(Bash(load_suite(suite).get(case["task"]).setup))
    check(case, env)


@pytest.mark.parametrize("case", cases("grader/scripts.yaml"), ids=lambda case: case["name"])
@pytest.mark.slow_in_containers
def test_case(case, start):
    check(case, start(case["task"], TINY))


# Every day, tests/unit judges these on their stored evidence.
@pytest.mark.slow
@pytest.mark.parametrize("case", cases("zoo/scripts.yaml"), ids=lambda case: case["name"])
def test_other_parsers_and_launchers(case, start_one):
    check_after_setup(case, start_one, ZOO)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("starter-scripts.yaml"), ids=lambda case: case["name"])
def test_real_repositories(case, start_one):
    check_after_setup(case, start_one, "starter")
