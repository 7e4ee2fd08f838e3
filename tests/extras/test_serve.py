"""`mlagentbench serve`, with OpenEnv's own client."""

import asyncio
import json
import subprocess
import sys
import uuid

import httpx
import pytest
from openenv import GenericEnvClient
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from mlagentbench import InputError
from mlagentbench.training import remote
from mlagentbench.training.rollouts import open_rollout
from tests.backends.test_async import running, until
from tests.extras.serving import TASK, server, solution
from tests.support import RIGHT, TINY, command_line, own_suite, writing

FINISH = {"tool": "finish"}


def bash(code):
    return {"tool": "bash", "code": code}


def client(url, **more):
    return GenericEnvClient(url, message_timeout_s=600, **more)


@pytest.fixture(scope="module")
def starter(one_backend):
    with server("--sandbox", one_backend) as url:
        yield url


@pytest.fixture(scope="module")
def small(one_backend):
    """It has room for one, a token, and little patience."""
    limits = "--max-episodes", 1, "--idle-seconds", 3, "--checks", "--reward", "score"
    with server("--sandbox", one_backend, "--tasks", TINY, *limits, MLAGENTBENCH_TOKEN="s") as url:
        yield url


async def admitted(url):
    """A client with an episode, as soon as there is room."""
    async with asyncio.timeout(60):
        while True:
            env = client(url, headers={"Authorization": "Bearer s"})
            try:
                await env.reset(task="train")
                return env
            except (RuntimeError, ConnectionClosed):
                await env.close()


@pytest.mark.parametrize("right", [True, False])
def test_a_verdict_comes_with_none_of_the_expected_values(starter, right):
    with client(starter).sync() as env:
        first = env.reset(task=TASK)
        assert "# Request" in first.observation["text"]
        assert "<execute_bash>" not in first.observation["text"]
        middle = env.step(bash(solution(right)))
        assert (middle.reward, middle.done, middle.observation["score"]) == (None, False, None)
        last = env.step(FINISH)
    seen = last.observation
    assert (last.done, last.reward, seen["success"]) == (True, float(right), right)
    assert (seen["label"], seen["cause"]) == ((None, None) if right else ("E2", "wrong-value"))
    assert "150" not in str(seen)


def test_a_client_can_only_pick_among_the_served_tasks(starter):
    listed = httpx.post(f"{starter}/mlagentbench/tasks", json={"split": "train"}).json()["tasks"]
    assert {frozenset(one) for one in listed} == {frozenset({"task", "prompt"})}
    with client(starter).sync() as env:
        for given in ({"task": str(TINY)}, {"task": {"id": "mine"}}, {"tasks": str(TINY)}):
            with pytest.raises(RuntimeError, match=r"task"):
                env.reset(**given)
        assert env.reset(seed=1).observation["task"] in {one["task"] for one in listed}
        with pytest.raises(RuntimeError, match="VALIDATION_ERROR"):
            env.step({"tool": "grade"})
        assert env.step({"tool": "ipython", "code": "6 * 7"}).observation["text"].strip() == "42"


def test_no_route_makes_a_session_that_no_connection_owns(starter):
    for path in ("reset", "step", "mcp"):
        assert httpx.post(f"{starter}/{path}", json={}).status_code == 404


def test_a_web_page_is_refused(starter):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{starter[4:]}/ws", origin="http://page.invalid", proxy=None)


@pytest.mark.parametrize("headers", [None, {"Authorization": "Bearer wrong"}])
def test_a_token_is_needed_on_every_route(small, headers):
    assert httpx.get(f"{small}/schema", headers=headers).status_code == 401
    with pytest.raises(ConnectionError, match="401"), client(small, headers=headers).sync() as env:
        env.reset()


def test_it_listens_beyond_loopback_only_with_a_token():
    done = subprocess.run(
        command_line("serve", "--host", "0.0.0.0"), capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "needs --token" in done.stderr


def test_it_refuses_when_full_and_gives_checks_on_request(small):
    async def play():
        env = await admitted(small)
        with pytest.raises(RuntimeError, match="at capacity"):
            await client(small, headers={"Authorization": "Bearer s"}).reset()
        await env.step(bash(writing(RIGHT.replace("12", "11"))))
        last = await env.step(FINISH)
        await env.close()
        return last

    last = asyncio.run(play())
    assert 0 < last.reward == last.observation["score"] < 1
    assert "asked for --epochs 12" in last.observation["reason"]
    assert last.observation["checks"]


def test_a_client_that_is_killed_in_a_step_loses_its_sandbox(small):
    mark = uuid.uuid4().hex
    code = f"""import asyncio
from mlagentbench.training.rollouts import open_rollout
async def play(rollout):
    await rollout.reset("train")
    await rollout.call("bash", "(exec -a {mark} sleep 600)")
asyncio.run(play(open_rollout("{small}", token="s")))"""

    async def play():
        with subprocess.Popen([sys.executable, "-c", code]) as process:
            await until(lambda: running(mark))
            process.kill()
        await until(lambda: not running(mark))
        await (await admitted(small)).close()

    asyncio.run(play())


def test_so_does_one_that_has_sent_many_steps_ahead(starter):
    mark = uuid.uuid4().hex
    step = json.dumps({"type": "step", "data": bash(f"(exec -a {mark} sleep 600)")})
    address = starter.replace("http", "ws", 1) + "/ws"
    with connect(address) as socket:
        socket.send(json.dumps({"type": "reset", "data": {"task": TASK}}))
        assert json.loads(socket.recv())["type"] == "observation"
        for _ in range(30):
            socket.send(step)
        asyncio.run(until(lambda: running(mark)))
    asyncio.run(until(lambda: not running(mark)))


def test_an_idle_client_loses_its_sandbox_and_a_long_step_is_not_idle(small):
    mark = uuid.uuid4().hex

    async def play():
        env = await admitted(small)
        await env.step(bash(f"(exec -a {mark} sleep 600) & sleep 4"))
        assert running(mark)
        await until(lambda: not running(mark))
        await (await admitted(small)).close()

    asyncio.run(play())


def test_a_sandbox_that_cannot_start_gives_an_error_and_no_reward(one_backend, tmp_path):
    suite = own_suite(tmp_path / "suite")
    suite.write_text(
        suite.read_text().replace("- id: train\n", "- id: train\n  limits: {gpus: 99}\n")
    )
    with server("--sandbox", one_backend, "--tasks", suite) as url, client(url).sync() as env:
        first = env.reset(task="train")
    assert (first.done, first.reward) == (True, None)
    assert "GPU" in first.observation["error"]


def test_our_client_tells_a_wrong_request_from_a_lost_server(one_backend, monkeypatch):
    monkeypatch.setattr(remote, "_WAITS", ())

    async def play():
        with server("--sandbox", one_backend, "--tasks", TINY) as url:
            with pytest.raises(InputError, match="trian"):
                await (rollout := open_rollout(url)).reset("trian")
            await rollout.reset("train")
        return await rollout.call("finish"), await rollout.reset("train")

    for turn in asyncio.run(play()):
        assert (turn.done, turn.reward, bool(turn.error)) == (True, None, True)
