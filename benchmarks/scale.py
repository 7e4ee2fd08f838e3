"""What sandboxes cost in bulk: memory when idle, leaks, forks, grading, and the wait for one in `run`."""

import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import gymnasium

from benchmarks import speed, subjects
from mlagentbench import Bash, Exit
from mlagentbench.host.cache import cache
from mlagentbench.sandbox.backends.bwrap import cgroups
from mlagentbench.suites.open import open_suite

AT_ONCE, RESETS = 200, 1000


def megabytes(file: str, field: str) -> float:
    return int(re.search(rf"(?m)^{field}: *(\d+)", Path(file).read_text())[1]) * 1024 / 1e6


def descendants(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for file in lists for child in file.read_text().split()]
    return [*children, *(pid for child in children for pid in descendants(child))]


def started(backend: str, task: object = "train") -> gymnasium.Env:
    env = subjects.make_environment(backend)
    env.reset(options={"task": task})
    assert env.step(Bash("echo hi"))[0] == "hi\n"
    return env


def idle() -> None:
    def resident(field: str) -> float:
        return sum(megabytes(f"/proc/{p}/smaps_rollup", field) for p in descendants(os.getpid()))

    with started("bwrap"):
        print(f"one idle sandbox: {resident('Rss'):.1f} MB resident, shared pages included")
    free, began = megabytes("/proc/meminfo", "MemAvailable"), time.perf_counter()
    with contextlib.ExitStack() as stack:
        envs = [stack.enter_context(started("bwrap")) for _ in range(AT_ONCE)]
        took = time.perf_counter() - began
        assert all(env.step(Bash("echo again"))[0] == "again\n" for env in envs)
        taken = (free - megabytes("/proc/meminfo", "MemAvailable")) / AT_ONCE
        print(
            f"{AT_ONCE} at once: started in {took:.0f} s; each has {resident('Pss') / AT_ONCE:.1f} "
            f"MB as its share, and takes {taken:.1f} MB of the host's, with the kernel's and ours"
        )


def holdings() -> dict[str, int]:
    groups = [group for top in set(cgroups.usable().values()) for group in top.glob("mlagent*")]
    size = subprocess.run(["du", "-sk", cache()], capture_output=True).stdout.split()[0]
    return {
        "descriptors": len(os.listdir("/proc/self/fd")),
        "threads": threading.active_count(),
        "processes": len(descendants(os.getpid())),
        "mounts": len(Path("/proc/self/mountinfo").read_text().splitlines()),
        "control groups": len(groups),
        "KB in the cache": int(size),
        "MB resident": round(megabytes("/proc/self/smaps_rollup", "Rss")),
    }


def leaks() -> None:
    env = started("bwrap")
    env.close()
    before, began = holdings(), time.perf_counter()
    for _ in range(RESETS):
        env.reset(options={"task": "train"})
        assert env.step(Bash("sleep 600 & head -c 1M /dev/zero > file"))[4]["exit_code"] == 0
    env.close()
    took = (time.perf_counter() - began) / RESETS * 1000
    changes = ", ".join(f"{name} {count - before[name]:+}" for name, count in holdings().items())
    print(f"{RESETS:,} resets in a row, {took:.0f} ms each with a step: {changes}")


def forks(backend: str, folder: Path) -> None:
    def milliseconds(env: gymnasium.Env, before: str | None) -> str:
        times = []
        for _ in range(5):
            if before:
                env.step(Bash(before))
            began = time.perf_counter()
            with env.unwrapped.fork():
                times.append(time.perf_counter() - began)
        return f"{statistics.median(times) * 1000:,.0f} ms"

    with started(backend, speed.large_task(folder / backend)) as env:
        large = milliseconds(env, "touch file")
    with started(backend) as env:
        tiny = milliseconds(env, "touch file")
        env.step(Bash("head -c 200M /dev/urandom | split -b 100K; sync"))
        first, later = milliseconds(env, "touch file"), milliseconds(env, None)
    print(
        f"a fork on {backend}: {tiny} with a tiny repository, {large} with 500 MB; {first} after "
        f"writing 200 MB, and {later} for each further fork of that state"
    )


def last_grading(backend: str) -> None:
    def milliseconds(fill: str) -> str:
        times = []
        for _ in range(3):
            with started(backend) as env:
                answer = f"echo {right} > run.sh && {fill} && sync"
                assert env.step(Bash(answer, 600))[4]["exit_code"] == 0
                began = time.perf_counter()
                assert env.step(Exit())[1] == 1
                times.append(time.perf_counter() - began)
        return f"{statistics.median(times) * 1000:,.0f} ms"

    right = open_suite(subjects.TINY).one("train").reference
    fill = "mkdir /opt/large && head -c 2G /dev/urandom | split -b 100K -a 4 - /opt/large/"
    print(
        f"the last grading on {backend}: {milliseconds('true')} with nothing installed, and "
        f"{milliseconds(fill)} with 2 GB in 21,000 files"
    )


def waits(folder: Path) -> None:
    """An agent that thinks for a second, on Docker, where a sandbox is slow to start."""
    (folder / "agent.yaml").write_text("entry: agent.py:run")
    (folder / "agent.py").write_text("import time\ndef run(episode): time.sleep(1)")
    arguments = ["run", "--agent", folder, "--tasks", subjects.TINY, "--task", "train"]
    arguments += ["--sandbox=docker", "--network=none", "--workers=1", "--repeats=8"]
    command = [sys.executable, "-m", "mlagentbench", *arguments, "--out", folder / "run"]
    subprocess.run(command, capture_output=True, check=True)
    results = sorted(folder.glob("run/episodes/*/*/result.json"))
    first, *later = (json.loads(file.read_text())["seconds"]["reset"] * 1000 for file in results)
    print(
        f"`run` on docker waits {first:.0f} ms for its first sandbox, then {max(later):.0f} at most"
    )


if __name__ == "__main__":
    idle()
    leaks()
    with tempfile.TemporaryDirectory() as scratch:
        for name in speed.BACKENDS:
            forks(name, Path(scratch))
            last_grading(name)
        (Path(scratch) / "agent").mkdir()
        waits(Path(scratch) / "agent")
