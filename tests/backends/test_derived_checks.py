"""Checks that are derived by running the reference."""

import json

from mlagentbench.grading.derive.reference_run import derived_checks
from mlagentbench.tasks.suite import load_suite
from tests.support import TINY, ZOO, cli, submit


def test_the_references_trace_names_the_work(one_factory):
    [block] = derived_checks(load_suite(TINY).get("derived"), one_factory, {}).blocks
    assert [call.function for call in block.calls] == ["tinylearn/model.py:Classifier.fit"]
    assert block.progress.function == "tinylearn/model.py:Classifier.step"


def test_derived_checks_see_the_work_cut_out(start):
    script = "sed -i 's/model.fit(.*/0.9/' train.py; python train.py --dataset moons --lr 0.003 --epochs 3"
    verdict = submit(start("derived"), script)
    assert (verdict["success"], verdict["checks_source"]) == (False, "derived")


def test_an_unbound_argument_is_reported_and_not_counted(one_backend, tmp_path):
    (tmp_path / "run.sh").write_text("python -m zoo.cli train data/points.txt -k 3 --rate 0.25")
    where = ["--tasks", ZOO, "--task", "derived", "--sandbox", one_backend, "--network", "none"]
    verdict = json.loads(cli("grade", *where, "--script", tmp_path / "run.sh", "--json").stdout)
    assert verdict["success"]
    assert "gpu" in verdict["unbound"]
    assert [check["passed"] for check in verdict["checks"] if check["name"] == "gpu"] == [None]
