"""Our sandboxes beside SWE-ReX, mini-swe-agent and the bare floor, in one run, on one image.

The subjects take turns in each round, so that a slow spell of the machine falls on all of them.
"""

import functools
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from benchmarks import subjects
from benchmarks.subjects import Run
from mlagentbench import IPython, Task
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.tasks.suite import load_suite

ROUNDS = 9
BACKENDS = ("bwrap", "docker")
PEERS = ("mini-swe-agent", "SWE-ReX")
START, LARGE, STEP, OUTPUT, CELL = "reset", "reset, 500 MB", "bash step", "7 MB", "IPython cell"

Open = Callable[[], AbstractContextManager[Run]]
Times = dict[tuple[str, str], list[float]]


def timed(run: Run, code: str, ending: str, times: int = 1) -> list[float]:
    found = []
    for _ in range(times):
        started = time.perf_counter()
        output = run(code)
        found.append(time.perf_counter() - started)
        assert output.rstrip().endswith(ending), output[-200:]
    return found


def measure_shell(name: str, subject: Open, times: Times, *, large_output: bool) -> None:
    started = time.perf_counter()
    with subject() as run:
        timed(run, "echo hi", "hi")
        times[START, name].append(time.perf_counter() - started)
        times[STEP, name] += timed(run, "echo hi", "hi", 10 if name in PEERS else 200)
        if large_output:
            times[OUTPUT, name] += timed(run, "seq 1000000", "1000000")


def measure_start(name: str, subject: Open, times: Times) -> None:
    started = time.perf_counter()
    with subject() as run:
        timed(run, "echo hi", "hi")
        times[LARGE, name].append(time.perf_counter() - started)


def measure_kernel(name: str, subject: Open, times: Times) -> None:
    with subject() as run:
        timed(run, "print(6 * 7)", "42", 5)
        times[CELL, name] += timed(run, "print(6 * 7)", "42", 50)


def large_task(folder: Path) -> Task:
    """The tiny task, with 5,000 more files of 100 KB."""
    task = load_suite(subjects.TINY).get("train")
    shutil.copytree(task.repo.path, folder / "repo")
    for number in range(5000):
        (folder / f"repo/data/{number % 50}").mkdir(parents=True, exist_ok=True)
        (folder / f"repo/data/{number % 50}/{number}.bin").write_bytes(os.urandom(100_000))
    return task.model_copy(update={"repo": task.repo.model_copy(update={"path": folder / "repo"})})


def measure(large: Task) -> dict[tuple[str, str], float]:
    images = {
        name: SandboxFactory(SandboxOptions(sandbox=name)).base(subjects.IMAGE) for name in BACKENDS
    }
    envs = {name: subjects.make_environment(name) for name in BACKENDS}
    shells: dict[str, Open] = {
        **{name: functools.partial(subjects.ours, env) for name, env in envs.items()},
        "mini-swe-agent": functools.partial(subjects.mini_swe_agent, images["docker"].parts[0]),
        "SWE-ReX": functools.partial(subjects.swe_rex, images["docker"].parts[0]),
        "floor": functools.partial(subjects.bare_shell, images["bwrap"].parts),
    }
    times: Times = defaultdict(list)
    # The first round builds and warms everything, and is thrown away.
    for number in range(ROUNDS + 1):
        for name, subject in shells.items():
            measure_shell(name, subject, times, large_output=number % 3 == 1)
        for name, env in envs.items():
            measure_start(name, functools.partial(subjects.ours, env, large), times)
        if number % 3 == 1:
            for name, env in envs.items():
                measure_kernel(name, functools.partial(subjects.ours, env, action=IPython), times)
            measure_kernel("floor", subjects.bare_kernel, times)
        if not number:
            times.clear()
            os.sync()
    return {key: statistics.median(found) * 1000 for key, found in times.items()}


def report(ms: dict[tuple[str, str], float]) -> None:
    names = (*BACKENDS, *PEERS, "floor")
    print(f"| median, ms | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for row in (STEP, START, LARGE, OUTPUT, CELL):
        cells = [
            f"{ms[row, n]:,.{2 * (ms[row, n] < 10)}f}" if (row, n) in ms else "" for n in names
        ]
        print(f"| {row} | {' | '.join(cells)} |")
    peer = {row: min(ms[row, name] for name in PEERS) for row in (STEP, START)}
    ratios: dict[str, Callable[[str], float]] = {
        "a bash step: times faster than the faster peer": lambda n: peer[STEP] / ms[STEP, n],
        "reset: times faster than the faster peer": lambda n: peer[START] / ms[START, n],
        "reset: time with 500 MB, over time with a tiny one": lambda n: ms[LARGE, n] / ms[START, n],
        "7 MB: times faster than SWE-ReX": lambda n: ms[OUTPUT, "SWE-ReX"] / ms[OUTPUT, n],
        "a cell: time over a bare kernel's": lambda n: ms[CELL, n] / ms[CELL, "floor"],
    }
    print(f"\n| ratio | {' | '.join(BACKENDS)} |\n|---|--:|--:|")
    for title, ratio in ratios.items():
        print(f"| {title} | {' | '.join(f'{ratio(name):.3g}' for name in BACKENDS)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report(measure(large_task(Path(scratch))))
