"""A run that the first release was killed in the middle of, with its user's own suite and agent."""

import functools
import json
import shutil
from pathlib import Path

import pytest

import mlagentbench
from tests.conftest import require
from tests.support import reported, stored

HERE = Path(__file__).parent


def test_a_half_done_run_names_what_changed_and_resumes_when_that_is_allowed(tmp_path):
    out = shutil.copytree(HERE / "half-done/run", tmp_path / "run")
    first, before = stored(out), json.loads((out / "run.json").read_text())
    resume = functools.partial(
        mlagentbench.run,
        HERE / "half-done/agent",
        tasks=HERE / "format-1/task.yaml",
        repeats=3,
        sandbox=require("bwrap"),
        network="none",
        out=out,
    )
    with pytest.raises(mlagentbench.InputError, match="give --allow-changes") as refusal:
        resume()
    [image] = str(refusal.value).splitlines()[1:-1]
    assert image.startswith("  the image default has changed: ")
    assert "images/default/image.yaml" in image
    assert json.loads((out / "run.json").read_text()) == before

    run = resume(allow_changes=True)
    assert (run.complete, run.solved, stored(out)) == (True, 3, first)
    old, new = reported(out)[0]["configurations"]
    assert (old["release"], old["graded"], old["images"]) == ("0.1.0", 1, before["images"])
    assert (new["release"], new["graded"]) == (mlagentbench.__version__, 2)
    assert new["changes"][0] == image.strip()
    after = json.loads((out / "run.json").read_text())
    [earlier] = after["earlier_configurations"]
    assert all(earlier[key] == before[key] for key in earlier.keys() - {"changes"})
    assert all(after[key] == before[key] for key in before.keys() - {"versions", "images"})
    assert resume().complete
