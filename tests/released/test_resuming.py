"""A run that the first release was killed in the middle of, with its user's own suite and agent."""

import functools
import json
import re
import shutil
from pathlib import Path

import pytest

import mlagentbench
from mlagentbench.grading.grader import VERSION
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from tests.conftest import require
from tests.released.test_formats import holds
from tests.support import reported, stored

HERE = Path(__file__).parent


def test_a_half_done_run_names_what_changed_and_resumes_when_that_is_allowed(tmp_path):
    out = shutil.copytree(HERE / "half-done/run", tmp_path / "run")
    first, before = stored(out), json.loads((out / "run.json").read_text())
    sandboxing = {"sandbox": require("bwrap"), "network": "none"}
    resume = functools.partial(
        mlagentbench.run,
        HERE / "half-done/agent",
        tasks=HERE / "format-1/task.yaml",
        repeats=3,
        out=out,
        **sandboxing,
    )
    with pytest.raises(
        mlagentbench.InputError, match=r"two graders' verdicts.*mlagentbench 0\.1\.0"
    ):
        resume(allow_changes=True)
    # The rest is what happens where the grader is the same, as it is after `regrade`.
    before["versions"]["grader"] = VERSION
    (out / "run.json").write_text(json.dumps(before))

    images = {"default": SandboxFactory(SandboxOptions(**sandboxing)).base("default").key}
    changes = []
    if images != before["images"]:
        with pytest.raises(mlagentbench.InputError, match="give --allow-changes") as refusal:
            resume()
        [image] = changes = [line.strip() for line in str(refusal.value).splitlines()[1:-1]]
        assert re.match(r"the image default has changed(: images/default/|.*architecture)", image)
        assert json.loads((out / "run.json").read_text()) == before
    changes.append(f"mlagentbench was 0.1.0, and is now {mlagentbench.__version__}")

    run = resume(allow_changes=True)
    assert (run.complete, run.solved, stored(out)) == (True, 3, first)
    old, new = reported(out)[0]["configurations"]
    assert (old["release"], old["graded"], old["images"]) == ("0.1.0", 1, before["images"])
    assert (new["release"], new["graded"], new["images"]) == (mlagentbench.__version__, 2, images)
    assert new["changes"][: len(changes)] == changes
    after = json.loads((out / "run.json").read_text())
    assert holds(after | after["earlier_configurations"][0], before)
    assert resume().complete
