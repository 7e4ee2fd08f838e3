import contextlib
import json
import threading

import gymnasium
import numpy
import pytest

from mlagentbench import Bash, Exit, InfrastructureError, InputError
from mlagentbench.records.errors import SandboxError
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox
from tests.support import RIGHT, TINY, bash, writing
from tests.support.servers import Response, serve

NAME = "mlagentbench:MLAgentBench-v0"


@pytest.fixture
def vector(one_backend):
    with contextlib.ExitStack() as stack:

        def make(size, **keywords):
            keywords = {"tasks": TINY, "sandbox": one_backend, "network": "none", **keywords}
            return stack.enter_context(
                contextlib.closing(gymnasium.make_vec(NAME, size, **keywords))
            )

        yield make


def failing(monkeypatch, kind, method, fails):
    real = getattr(kind, method)

    def stand_in(self, *given, **named):
        if fails(self, *given):
            raise SandboxError("the engine hiccuped")
        return real(self, *given, **named)

    monkeypatch.setattr(kind, method, stand_in)


def test_sixteen_step_at_the_same_time(vector):
    all_here = threading.Barrier(16)
    with serve(lambda _: Response(str(all_here.wait(120)))) as url:
        envs = vector(16, network="registries", allow_hosts=url.removeprefix("http://"))
        envs.reset(seed=0)
        texts, *_ = envs.step([Bash(f"curl -s {url}")] * 16)
    assert sorted(map(int, texts)) == list(range(16))


def test_rewards_trajectories_and_a_fork(vector):
    envs = vector(3)
    _, info = envs.reset(options={"task": ["train", "train", "library"]})
    assert list(info["task"]) == ["train", "train", "library"]
    said = f"I will write it.\n<execute_bash>{writing(RIGHT)}</execute_bash>"
    envs.step([said, Bash("echo one"), Bash("echo two")])
    with envs.envs[0].fork() as fork:
        bash(fork, "rm run.sh")
        _, rewards, terminated, _, _ = envs.step([Exit(), Exit(), Bash("touch kept")])
        assert (list(rewards), list(terminated)) == ([1, 0, 0], [True, True, False])
        assert (fork.step(Exit())[1], len(fork.trajectory()["steps"])) == (0, 4)
    first, second, _ = json.loads(json.dumps(envs.call("trajectory")))
    assert [step["message"] for step in first["steps"][1:]] == [said, ""]
    assert second["steps"][1]["observation"]["results"][0]["content"] == "one\n"
    assert (first["extra"]["task"], first["extra"]["verdict"]["success"]) == ("train", True)
    texts, *_ = envs.step([Bash("ls kept")] * 3)
    assert ("# Request" in texts[0], texts[2]) == (True, "kept\n")
    texts, _ = envs.reset(options={"reset_mask": numpy.array([True, False, False])})
    assert texts[2] == "kept\n"


def test_one_sandbox_that_fails_does_not_stop_the_rest(vector, monkeypatch):
    envs = vector(4)
    failing(monkeypatch, SandboxFactory, "start", lambda _, task: task.id == "long")
    _, info = envs.reset(options={"task": ["train", "long", "train", "train"]})
    assert list(info["_error"]) == [False, True, False, False]
    monkeypatch.undo()
    envs.envs[2]._state.sandbox.hang_up()
    doomed = envs.envs[3]._state.sandbox
    failing(monkeypatch, Sandbox, "restart", lambda sandbox: sandbox is doomed)
    _, _, _, truncated, info = envs.step([Bash(writing(RIGHT)), Bash("ls"), Bash("ls"), Exit()])
    assert list(truncated) == [False, True, True, True]
    assert list(info["error"]) == [None, "the engine hiccuped", None, "the engine hiccuped"]
    assert (list(info["_verdict"]), info["ended_by"][2]) == (
        [False, False, True, False],
        "sandbox_died",
    )
    texts, rewards, *_ = envs.step([Exit()] * 4)
    assert rewards[0] == 1
    assert all("# Request" in text for text in texts[1:])


def test_a_lone_environment_tries_again_and_then_raises(start_one, monkeypatch):
    env, outcomes = start_one(), iter([True, True, False, True, True, True])
    failing(monkeypatch, SandboxFactory, "start", lambda *_: next(outcomes))
    assert "# Request" in env.reset()[0]
    with pytest.raises(InfrastructureError, match="hiccuped"):
        env.reset()


def test_a_vector_in_which_nothing_starts_raises(vector, monkeypatch):
    failing(monkeypatch, SandboxFactory, "start", lambda *_: True)
    with pytest.raises(InfrastructureError, match="no environment could start"):
        vector(2).reset()


def test_a_wrong_number_of_actions_is_refused(vector):
    with pytest.raises(InputError, match="actions: there are 1, for 2 environments"):
        vector(2).step([Exit()])


def test_call_reads_attributes_and_passes_keywords(vector):
    envs = vector(2)
    assert envs.call("render_mode") == (None, None)
    assert [info["task"] for _, info in envs.call("reset", options={"task": "long"})] == [
        "long"
    ] * 2
