"""A run that the first release was killed in the middle of, with its user's own suite and agent."""

import json
import platform
import shutil
from pathlib import Path

import pytest

import mlagentbench
from tests.conftest import require
from tests.support import stored

HERE = Path(__file__).parent


@pytest.mark.skipif(
    platform.machine() != "x86_64", reason="an image's digest names its architecture"
)
def test_a_half_done_run_resumes(tmp_path):
    out = shutil.copytree(HERE / "half-done/run", tmp_path / "run")
    first = stored(out)
    run = mlagentbench.run(
        HERE / "half-done/agent",
        tasks=HERE / "format-1/task.yaml",
        repeats=3,
        sandbox=require("bwrap"),
        network="none",
        out=out,
    )
    assert (run.complete, run.solved, stored(out)) == (True, 3, first)
    assert json.loads((out / "run.json").read_text()) == json.loads(
        (HERE / "half-done/run/run.json").read_text()
    )
