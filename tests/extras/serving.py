"""What the tests of the trainers share."""

import contextlib
import os
import subprocess

from mlagentbench.suites.open import open_suite
from tests.support import ROOT, writing

TASK = "subword-nmt-learn"


def solution(right=True):
    """Bash that solves a task of `starter`, or gives a wrong value."""
    task = open_suite("starter").get(TASK)
    assert "150" in task.reference
    script = task.reference if right else task.reference.replace("150", "99")
    return f"{task.setup}\n{writing(script)}"


@contextlib.contextmanager
def server(*arguments, **variables):
    with serving(*arguments, **variables) as (url, _):
        yield url


@contextlib.contextmanager
def serving(*arguments, **variables):
    """A server's URL and process id. It has an environment of its own, whichever the test runs in."""
    command = [ROOT / ".venv/serve/bin/mlagentbench", "serve", "--port", "0"]
    command += ["--network", "registries", *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | variables
    ) as run:
        try:
            yield run.stdout.readline().split()[-1], run.pid
        finally:
            run.terminate()
