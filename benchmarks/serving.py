"""Episodes a second through `serve` and in one process, and what killed clients leave behind.

Run it with the Python of `make .venv/serve/installed`.
"""

import asyncio
import random
import subprocess
import sys
import time

import psutil

from mlagentbench.host.cache import cache
from mlagentbench.training.rollouts import open_rollout
from tests.extras.serving import serving
from tests.support import RIGHT, TINY, writing

AT_ONCE, ROUNDS, PAIRS, EPISODES = 128, 2, 3, 2000
TINY_OPTIONS = {"tasks": TINY, "sandbox": "bwrap", "network": "registries"}


async def episode(held: asyncio.Barrier | None = None, **where: object) -> None:
    rollout = open_rollout(**where)
    await rollout.reset("train")
    await rollout.call("bash", "ls; sleep 600 &")
    if held:
        await held.wait()
    await rollout.call("bash", writing(RIGHT))
    last = await rollout.call("finish")
    await rollout.close()
    assert last.success, last


async def rate(**where: object) -> float:
    """In each round, all of the episodes are alive at one moment."""
    began, held = time.perf_counter(), asyncio.Barrier(AT_ONCE)
    for _ in range(ROUNDS):
        await asyncio.gather(*(episode(held, **where) for _ in range(AT_ONCE)))
    return ROUNDS * AT_ONCE / (time.perf_counter() - began)


async def client(url: str) -> None:
    async def forever() -> None:
        while True:
            print(flush=True)
            await episode(url=url)

    await asyncio.gather(*(forever() for _ in range(8)))


def holdings(server: psutil.Process) -> str:
    deadline = time.monotonic() + 60
    while (left := server.children(recursive=True)) and time.monotonic() < deadline:
        psutil.wait_procs(left, 1)
    time.sleep(2)
    folders = sum(1 for _ in cache("scratch").iterdir())
    return (
        f"{len(left)} processes, {folders} folders, {server.num_fds()} descriptors, "
        f"{server.num_threads()} threads, {server.memory_info().rss / 1e6:.0f} MB"
    )


def kill_clients(url: str, server: psutil.Process) -> None:
    """Each client has eight episodes going when it is killed."""
    draw, started, killed = random.Random(0), 0, 0
    for goal in range(EPISODES // 4, EPISODES + 1, EPISODES // 4):
        while started < goal:
            command = [sys.executable, "-m", __spec__.name, url]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                for _ in range(draw.randrange(8, 100)):
                    assert process.stdout.readline(), "a client failed by itself"
                    started += 1
                time.sleep(draw.random() / 2)
                process.kill()
            killed += 1
        print(f"after {started} episodes and {killed} kills: {holdings(server)}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        asyncio.run(client(sys.argv[1]))
    options = (f"--{name}={value}" for name, value in TINY_OPTIONS.items())
    kept = open_rollout(**TINY_OPTIONS)
    with serving(*options, f"--max-episodes={2 * AT_ONCE}") as (url, pid):
        asyncio.run(episode(url=url))
        asyncio.run(episode(**TINY_OPTIONS))
        for _ in range(PAIRS):
            here, there = asyncio.run(rate(**TINY_OPTIONS)), asyncio.run(rate(url=url))
            rates = f"{there:.2f} episodes a second served, {here:.2f} in one process"
            print(f"{AT_ONCE} at once: {rates} ({there / here:.2f})", flush=True)
        print(f"before the kills: {holdings(psutil.Process(pid))}")
        kill_clients(url, psutil.Process(pid))
