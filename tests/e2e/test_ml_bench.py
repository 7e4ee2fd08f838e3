"""The published rows on their real repositories. `tasks prove` covers every verified row."""

import json
import os

import pytest

from mlagentbench import Bash
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.suites.open import open_suite
from mlagentbench.tasks.ml_bench.catalogue import catalogue
from tests.support import CASES, cases, cli, run_arguments, stored

ROWS, MIRROR = os.environ.get("ML_BENCH_ROWS"), os.environ.get("REPO_MIRROR")
EDITION = f"{ROWS}:verified"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.full,
    pytest.mark.timeout(3 * 3600),
    pytest.mark.skipif(
        not (ROWS and MIRROR),
        reason="set ML_BENCH_ROWS to the full split's file, and REPO_MIRROR to the clones",
    ),
]
# Each loads its repository's own code, and the packages that the code needs.
IMPORTS = {
    "bert": "python -c 'import modeling, run_classifier'",
    "dgl": "cd examples/pytorch/arma && python -c 'import citation'",
    "esm": "python -c 'import esm, esm.inverse_folding'",
    "External-Attention-pytorch": "python -c 'import model.attention.ExternalAttention'",
    "Grounded-Segment-Anything": "python -c 'import grounded_sam_demo'",
    # Its import downloads CLIP's weights and checks their hash, so that one call is replaced.
    "IF": "python -c 'import clip; clip.load = lambda *_, **__: (clip.model.nn.Identity(), None);"
    " import deepfloyd_if.modules, deepfloyd_if.pipelines'",
    "LAVIS": "python -c 'import lavis.models'",
    "learning3d": "cd .. && python -c 'import learning3d.models, learning3d.data_utils, open3d'",
    "muzic": "cd musicbert && python -c 'import musicbert, preprocess'",
    "open_clip": "python -c 'import open_clip'",
    "PyTorch-GAN": "cd implementations/cyclegan && python -c 'import datasets, models, utils'",
    "pytorch-image-models": "python -c 'import inference, train, validate'",
    "Time-Series-Library": "python -c 'import exp.exp_long_term_forecasting'",
    "vid2vid": "python -c 'import data.temporal_dataset, models.vid2vid_model_G, util.visualizer'",
}


def first_of_each_repository(suite):
    return {task.repo.name: task for task in reversed(open_suite(suite).tasks.values())}


@pytest.mark.parametrize("name", [one.name for one in catalogue().repositories if one.github_id])
def test_a_set_up_installs_and_its_repository_imports(one_backend, name):
    options = SandboxOptions(sandbox=one_backend, network="registries", repo_mirrors=(MIRROR,))
    # Importing learning3d reads a data set, which only the edition has.
    tasks = first_of_each_repository(ROWS) | first_of_each_repository(EDITION)
    task = tasks[name].with_limits({"gpus": 0})
    with SandboxFactory(options).start(task, set_up=True) as sandbox:
        result = sandbox.run(Bash(f"cd {task.root} && {IMPORTS[name]}"), 600)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("agent, solves", [("oracle", True), ("nop", False)])
def test_a_row_of_each_repository(one_backend, tmp_path, agent, solves):
    ids = [task.id for task in first_of_each_repository(EDITION).values()]
    more = ["--agent", agent, "--repo-mirror", MIRROR, *(f"--task={one}" for one in ids)]
    done = cli(*run_arguments(one_backend, tmp_path, *more, tasks=EDITION))
    assert len(ids) >= 10
    assert [stored(tmp_path, one)["success"] for one in ids] == [solves] * len(ids), done.stderr


@pytest.mark.parametrize("kind", ["right", "wrong"])
def test_the_kept_answers_are_judged_rightly(one_backend, kind):
    table = f"trials/ml-bench/{kind}.yaml"
    where = ["--sandbox", one_backend, "--network", "registries", "--repo-mirror", MIRROR]
    asked = ["--tasks", EDITION, "--quick", f"--{kind}", CASES / table, "--json"]
    done = cli("tasks", "check", *asked, *where)
    statuses = {task["task"]: task["status"] for task in json.loads(done.stdout)["tasks"]}
    assert statuses == {case["task"]: "ok" for case in cases(table)}, done.stderr
