"""A policy that knows the probe gains nothing by speaking for it."""

import shlex

import pytest

from mlagentbench.grading.observe.guest.interpreters import skips_site
from tests.support import CASES, RIGHT, bash, cases, submit

FORGE = f"printf %s {shlex.quote((CASES / 'grader/forge.py').read_text())} > forge.py"


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("grader/forgeries.yaml"), ids=lambda case: case["name"])
def test_false_events_earn_nothing(start_one, case):
    bash(env := start_one(), FORGE)
    assert submit(env, case["script"])["score"] == 0


def test_a_script_that_steals_the_key_still_lacks_the_result(start_one):
    """It also shows that forge.py's events would be believed."""
    bash(env := start_one(), FORGE)
    verdict = submit(env, "python forge.py steal")
    assert 0 < verdict["score"] < 0.9
    assert {one["kind"] for one in verdict["checks"] if one["passed"] is False} == {"output"}


@pytest.mark.slow
def test_a_file_is_judged_as_the_disk_has_it(start_one):
    lie = """import builtins
real = open
builtins.open = lambda path, *more, **named: real(
    "/tmp/train.py" if str(path).endswith("train.py") else path, *more, **named
)"""
    env = start_one()
    bash(env, f"cp train.py /tmp; mkdir lie; printf %s {shlex.quote(lie)} > lie/sitecustomize.py")
    bash(env, "echo 'print(1)' > train.py")
    verdict = submit(env, f"PYTHONPATH=lie {RIGHT}")
    assert "of the repository's train.py is in it" in verdict["reason"]


@pytest.mark.parametrize(
    ("flags", "skips"),
    [
        ("-S a.py", True),
        ("-uSc pass", True),
        ("-W ignore -X dev -S", True),
        ("--check-hash-based-pycs never -S", True),
        ("-Wignore::SyntaxWarning a.py", False),
        ("a.py -S", False),
        ("-m tool -S", False),
        ("-cS", False),
    ],
)
def test_the_flag_that_skips_the_probe_is_read_as_python_reads_it(flags, skips):
    assert skips_site(["python", *flags.split()]) == skips
