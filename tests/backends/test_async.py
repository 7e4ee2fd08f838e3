"""AsyncEnvironment, with real sandboxes."""

import asyncio
import gc
import uuid

import psutil
import pytest
from gymnasium.error import ResetNeeded

from mlagentbench import AsyncEnvironment, Bash, EpisodeOver, Exit, InputError
from tests.support import RIGHT, TINY, writing

TRAIN = {"task": "train"}


@pytest.fixture
def make(one_backend):
    return lambda **more: AsyncEnvironment(TINY, one_backend, network="registries", **more)


def running(mark):
    return [p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [""])[0] == mark]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def test_it_gives_what_the_gymnasium_environment_gives(make, start_one):
    actions = [Bash("echo hi; false"), "no action", Bash(writing(RIGHT)), Exit()]

    async def play():
        async with make(reward="score") as env:
            seen = [await env.reset(options=TRAIN)]
            seen += [await env.step(action) for action in actions[:-1]]
            seen += [await env.grade(), await env.step(Exit())]
            with pytest.raises(EpisodeOver):
                await env.step(Exit())
            return seen

    env = start_one(reward="score").unwrapped
    expected = [
        env.reset(options=TRAIN),
        *map(env.step, actions[:-1]),
        env.grade(),
        env.step(Exit()),
    ]
    assert asyncio.run(play()) == expected
    assert expected[-1][1] == 1


@pytest.mark.parametrize("graded", [False, True])
def test_cancelling_one_ends_its_sandbox_and_no_other(make, graded):
    mark = uuid.uuid4().hex

    async def play():
        async with make() as parent:
            await parent.reset(options=TRAIN)
            env, sleep = await parent.fork(), f"(exec -a {mark} sleep 600)"
            await env.step(Bash(writing(sleep)))
            step = asyncio.create_task(env.step(Exit() if graded else Bash(sleep)))
            await until(lambda: running(mark))
            step.cancel()
            await until(lambda: not running(mark))
            with pytest.raises(ResetNeeded):
                await env.step(Bash("true"))
            await env.reset(options=TRAIN)
            texts = [(await one.step(Bash("echo well")))[0] for one in (env, parent)]
            await env.close()
            return texts

    assert asyncio.run(play()) == ["well\n"] * 2


def test_closing_ends_an_action_that_is_running(make):
    mark = uuid.uuid4().hex

    async def play():
        await (env := make()).reset(options=TRAIN)
        step = asyncio.create_task(env.step(Bash(f"(exec -a {mark} sleep 600)")))
        await until(lambda: running(mark))
        await env.close()
        with pytest.raises(EpisodeOver):
            await step

    asyncio.run(play())


@pytest.mark.parametrize("how", ["exit", "close", "cancel", "drop"])
def test_one_that_waits_starts_however_the_other_ends(make, how):
    async def play():
        first, second = make(max_sandboxes=1), make(max_sandboxes=1)
        await first.reset(options=TRAIN)
        waiting = asyncio.create_task(second.reset(options=TRAIN))
        await first.reset(options=TRAIN)
        assert not waiting.done()
        if how == "cancel":
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(first.step(Bash("sleep 600")), 0.1)
        elif how == "drop":
            del first
            gc.collect()
        else:
            await (first.step(Exit()) if how == "exit" else first.close())
        await asyncio.wait_for(waiting, 60)
        await second.close()

    asyncio.run(play())


@pytest.mark.slow
def test_one_that_is_closed_while_it_waits_starts_nothing(make):
    async def play():
        first, second = make(max_sandboxes=1), make(max_sandboxes=1)
        await first.reset(options=TRAIN)
        waiting = asyncio.create_task(second.reset(options=TRAIN))
        await asyncio.sleep(0)
        await second.close()
        await first.close()
        with pytest.raises(EpisodeOver, match="closed while it waited"):
            await waiting
        await asyncio.wait_for(first.reset(options=TRAIN), 60)
        await first.close()

    asyncio.run(play())


def test_hundreds_share_one_loop_under_a_cap(make):
    live, most = set(), []

    async def episode(number):
        async with make(max_sandboxes=8) as env:
            await env.reset(options=TRAIN)
            live.add(number)
            most.append(len(live))
            text = (await env.step(Bash(f"echo {number} >> n; cat n")))[0]
            live.remove(number)
            return int(text)

    async def play():
        return await asyncio.gather(*map(episode, range(200)))

    assert asyncio.run(play()) == list(range(200))
    assert 1 < max(most) <= 8


@pytest.mark.parametrize("given", [{"max_sandboxes": 0}, {"reward": "much"}])
def test_a_wrong_keyword_is_named(given):
    with pytest.raises(InputError, match=next(iter(given))):
        AsyncEnvironment(TINY, **given)
