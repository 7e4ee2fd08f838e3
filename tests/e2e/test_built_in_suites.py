"""What the `lite`, `lite-train` and `hard` suites promise."""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from mlagentbench.env.prompt import make_prompt
from mlagentbench.host.cache import content
from mlagentbench.records.expect import alternatives
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.suites.open import open_suite
from mlagentbench.tasks.instruction.mentions import states
from tests.support import cli

CANARY = "7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3"
DIFFICULTIES = {"plain-flag", "flag-in-source", "stale-readme", "dependency", "source-patch"}
DIFFICULTIES |= {"data-preparation", "two-steps", "long-training"}
OBSTACLES = {"old-environment", "own-data", "assumes-gpu", "hidden-setting", "pipeline"}
OBSTACLES |= {"silently-wrong", "figure"}


def tasks(name):
    return list(open_suite(name).tasks.values())


def test_lite_is_broad_and_has_the_papers_mix():
    lite = tasks("lite")
    assert len(lite) >= 60
    assert len({task.repo.name for task in lite}) >= 15
    assert len({task.tags[0] for task in lite}) >= 8
    assert 0.6 <= Counter(task.type for task in lite)["bash"] / len(lite) <= 0.72
    assert all(task.tags[1:] for task in lite)
    assert {tag for task in lite for tag in task.tags[1:]} == DIFFICULTIES


def test_hard_is_broad_and_each_task_has_two_obstacles_a_checked_result_and_a_canary():
    hard = tasks("hard")
    repositories = {task.repo.name.lower() for task in hard}
    others = {task.repo.name.lower() for name in ("starter", "lite") for task in tasks(name)}
    assert len(hard) >= 30 and len(repositories) >= 15 and not repositories & others
    assert len({task.tags[0] for task in hard}) >= 6
    assert {tag for task in hard for tag in task.tags[1:]} == OBSTACLES
    assert open_suite("hard").max_steps >= 100
    for task in hard:
        [blocks] = alternatives(task.expect)
        results = [block.results[name] for block in blocks for name in block.files]
        assert results and all(one.compare or one.checker for one in results), task.id
        assert len(set(task.tags[1:])) >= 2 and len(task.repo.commit) == 40, task.id
        for script in (task.setup, task.reference, task.stand_ins.script if task.stand_ins else ""):
            subprocess.run(["bash", "-n", "-c", script], check=True)
    files = list((content("tasks") / "hard").glob("*-*.yaml"))
    assert [CANARY in file.read_text() for file in files] == [True] * len(hard)


def test_the_prompt_states_the_rules_on_extras_and_on_long_work():
    for task in tasks("lite"):
        prompt = make_prompt(task, 30, SandboxOptions())
        assert "keeps its default" in prompt
        assert ("well under way" in prompt) == ("long-training" in task.tags), task.id


@pytest.mark.parametrize(
    ("name", "rate"), [("hard", "32/32 100.0% (89.3-100.0)"), ("lite", "61/63 96.8% (89.1-99.1)")]
)
def test_a_stored_blind_attempt_opens_and_is_of_its_whole_suite(name, rate):
    run = Path(__file__).parents[2] / "examples/blind" / name
    assert sorted(one.name for one in (run / "episodes").iterdir()) == sorted(
        task.id for task in tasks(name)
    )
    assert rate in cli("report", run).stdout


@pytest.mark.parametrize("name", ["lite", "lite-train", "hard"])
def test_each_task_states_its_values_has_written_checks_and_pins_its_packages(name):
    for task in tasks(name):
        # A choice may be asked for in prose, as "in German" asks for `de`.
        literal = [value for value in task.arguments.values() if not str(value).isalpha()]
        pinned = task.repo.pypi or task.repo.commit
        assert task.expect and pinned and states(task.instruction, literal), task.id
        installs = re.findall(r"pip install (.*)", task.setup.replace("\\\n", " "))
        assert all("==" in word or word[0] in "-." for line in installs for word in line.split()), (
            task.id
        )


def test_lite_train_is_large_and_shares_no_task_with_lite():
    train, lite = tasks("lite-train"), tasks("lite")
    assert len({task.reference for task in train}) == len(train) == 1050
    for field in ("id", "instruction", "reference"):
        assert not {getattr(task, field) for task in train} & {
            getattr(task, field) for task in lite
        }


def test_the_split_by_repository_shares_none():
    seen, unseen = tasks("lite-train:seen"), tasks("lite:unseen")
    assert not {task.repo.name for task in seen} & {task.repo.name for task in unseen}
    assert len(unseen) + len(tasks("lite:seen")) == len(tasks("lite"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, taken",
    [
        ("lite", slice(-1, None)),
        ("lite-train", slice(-1, None)),
        pytest.param("lite", slice(None, None, 11), marks=pytest.mark.full),
        pytest.param("lite-train", slice(None, None, 400), marks=pytest.mark.full),
    ],
)
def test_a_sample_checks(one_backend, name, taken):
    sample = [part for task in tasks(name)[taken] for part in ("--task", task.id)]
    done = cli(
        "tasks",
        "check",
        "--tasks",
        name,
        *sample,
        "--sandbox",
        one_backend,
        "--network",
        "registries",
        "--json",
    )
    report = json.loads(done.stdout)
    assert [task["status"] for task in report["tasks"]] == ["ok"] * (len(sample) // 2), done.stderr
