"""The plug-in for verifiers, under that library's own evaluation command."""

import functools
import json
import subprocess
import sys
from pathlib import Path

import pytest
import verifiers.v1 as vf

from mlagentbench_verifiers import load_environment
from tests.extras.serving import TASK, server, solution
from tests.support import RIGHT, TINY, own_suite, servers, writing
from tests.support.servers import fails

says = functools.partial(
    servers.says, usage={"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
)


def evaluate(model, out, *arguments, task=TASK, **options):
    """The one episode's record. The command would upload it, without --no-push."""
    command = [Path(sys.executable).with_name("vf-eval"), "mlagentbench-verifiers", "--no-push"]
    command += ["--no-rich", "-m", "scripted", "-o", out, "--select.include.ids", task]
    command += ["--client.base-url", model.url, "--client.api-key-var", "NO_KEY", *arguments]
    if options:
        command += ["--env.taskset.options", json.dumps({"network": "registries", **options})]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    found = list(out.glob("*/traces.jsonl"))
    assert found, done.stdout + done.stderr
    return json.loads(found[0].read_text())


def reward(episode):
    assert episode["ok"], episode
    return episode["traces"][0]["rewards"]["mlagentbench"]["score"]


@pytest.mark.parametrize("right", [True, False])
def test_its_command_gets_a_verdict(one_backend, model, tmp_path, right):
    model.replies = [
        says(None, ("bash", "{broken"), ("grade", {}), ("ipython", {"code": "6 * 7"})),
        says(None, ("bash", {"command": solution(right)})),
        says(None, ("finish", {})),
    ]
    episode = evaluate(model, tmp_path, sandbox=one_backend)
    assert reward(episode) == right
    assert episode["traces"][0]["info"].get("cause") == (None if right else "wrong-value")
    answers = [message["content"] for message in model.requests[1]["messages"][-3:]]
    assert [text.split(".")[0].strip() for text in answers] == ["Nothing was run"] * 2 + ["42"]


def test_it_can_use_a_server(one_backend, model, tmp_path):
    model.replies = [says(None, ("bash", {"command": solution()})), says("Done.")]
    with server("--sandbox", one_backend) as url:
        assert reward(evaluate(model, tmp_path, "--env.taskset.url", url)) == 1


@pytest.mark.parametrize("limit", ["turns", "context"])
def test_a_policy_that_reaches_a_limit_is_graded(one_backend, model, tmp_path, limit):
    model.replies = [
        says(None, ("bash", {"command": writing(RIGHT)})),
        fails(400, "too long", {"code": "context_length_exceeded"}),
    ]
    turns = ["--env.agent.max-turns", 1] * (limit == "turns")
    given = {"task": "train", "tasks": str(TINY), "sandbox": one_backend}
    assert reward(evaluate(model, tmp_path, *turns, **given)) == 1


def test_an_episode_that_the_infrastructure_fails_is_retried_and_gets_no_reward(
    one_backend, model, tmp_path
):
    suite = own_suite(tmp_path / "suite")
    suite.write_text(
        suite.read_text().replace("- id: train\n", "- id: train\n  limits: {gpus: 99}\n")
    )
    episode = evaluate(model, tmp_path, task="train", tasks=str(suite), sandbox=one_backend)
    assert not episode["ok"]
    assert not episode["traces"][0].get("rewards")
    assert str(episode).count("GPU") >= 3


def test_load_environment_gives_what_its_trainers_load():
    env = load_environment(tasks=str(TINY))
    assert type(vf.load_environment(env.config)) is type(env)
    assert "train" in [task.data.id for task in env.taskset]
