"""Fast installs beside plain pip, uv and a bare copy, in one run. The subjects take turns.

Name `packages` or `lite` to measure only that part.
"""

import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import mlagentbench
from benchmarks.subjects import TINY
from mlagentbench import Bash
from mlagentbench.records.result import Result
from mlagentbench.runs.reader import load_run
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.suites.open import open_suite
from mlagentbench.tasks.suite import load_suite

ROUNDS = 3
FIVE, TORCH = "numpy scipy pandas scikit-learn matplotlib", "torch==2.13.0"
WORK = (("bwrap", FIVE), ("docker", FIVE), ("bwrap", TORCH))
PLAIN, FAST, COPY, UV = "plain pip, local wheels", "fast", "copying the tree", "uv, warm"
SITE = "/opt/conda/lib/python3.11/site-packages"


def timed(sandbox: Sandbox, command: str) -> float:
    sandbox.run(Bash("sync"), 600)
    started = time.perf_counter()
    result = sandbox.run(Bash(command), 1800)
    assert result.exit_code == 0, result.output
    return time.perf_counter() - started


def measure(backend: str, packages: str) -> dict[str, float]:
    task, times = load_suite(TINY).get("train"), defaultdict(list)
    fast, plain = (
        SandboxFactory(SandboxOptions(sandbox=backend, network="registries", fast_installs=on))
        for on in (True, False)
    )
    works = f"pip check && python -c 'import {'torch' if packages == TORCH else 'sklearn.svm'}'"
    with fast.start(task) as sandbox:
        timed(sandbox, f"pip install {packages}")
    for _ in range(ROUNDS):
        with fast.start(task) as sandbox:
            times[FAST].append(timed(sandbox, f"pip install {packages}"))
            timed(sandbox, works)
        with plain.start(task) as sandbox:
            local = f"--no-index --find-links /wheels {packages}"
            timed(sandbox, f"pip download --dest /wheels {packages}; ls {SITE} > /before")
            times[PLAIN].append(timed(sandbox, f"pip install {local}"))
            new = f"cd {SITE}; mkdir /copy; cp -a $(ls | grep -vxFf /before) /copy"
            times[COPY].append(timed(sandbox, new))
            timed(sandbox, f"uv pip install --target /first {local}")
            times[UV].append(timed(sandbox, f"uv pip install --target /second {local}"))
    return {name: statistics.median(times[name]) for name in (PLAIN, FAST, COPY, UV)}


def packages() -> None:
    print(f"| median, s | {PLAIN} | {FAST} | {COPY} | {UV} | times faster |\n|---|{'--:|' * 5}")
    for backend, names in WORK:
        seconds = measure(backend, names)
        cells = " | ".join(f"{value:.2f}" for value in seconds.values())
        print(
            f"| {names}, {backend} | {cells} | {seconds[PLAIN] / seconds[FAST]:.1f} |", flush=True
        )


def solve_lite(tasks: list[str] | None, *, fast: bool) -> tuple[float, list[Result]]:
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        mlagentbench.run(
            "oracle",
            tasks="lite",
            task=tasks,
            sandbox="bwrap",
            network="registries",
            fast_installs=fast,
            workers=2,
            out=out,
        )
        return time.perf_counter() - started, load_run(Path(out)).results


def lite() -> None:
    one_for_each_set_up = {task.setup: task.id for task in open_suite("lite").tasks.values()}
    solve_lite(list(one_for_each_set_up.values()), fast=True)
    runs = {"fast": solve_lite(None, fast=True), "plain": solve_lite(None, fast=False)}
    print(
        "\n| oracle on lite | s | solved | in actions, s | in grading, s |\n|---|--:|--:|--:|--:|"
    )
    for name, (seconds, results) in runs.items():
        solved = sum(bool(result.success) for result in results)
        actions = sum(result.seconds.actions for result in results)
        grading = sum(result.seconds.grading for result in results)
        print(
            f"| {name} | {seconds:.0f} | {solved} of {len(results)} | {actions:.0f} | {grading:.0f} |"
        )
    print(f"\nTimes faster: {runs['plain'][0] / runs['fast'][0]:.2f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("packages", "lite"):
        {"packages": packages, "lite": lite}[part]()
