"""The time to grade each reference of `starter`, as a ratio to another checkout's in the same run.

git worktree add /tmp/before COMMIT && python -m benchmarks.grading /tmp/before
"""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 15


def serve() -> None:
    """Grade each task that is named on standard input, with the checkout on PYTHONPATH."""
    from mlagentbench.grading.grader import Grader
    from mlagentbench.sandbox.factory import SandboxFactory
    from mlagentbench.sandbox.options import SandboxOptions
    from mlagentbench.suites.open import open_suite

    grader = Grader(SandboxFactory(SandboxOptions(sandbox="bwrap", network="registries")))
    tasks = open_suite("starter").tasks
    print(*tasks, flush=True)
    for line in sys.stdin:
        task, started = tasks[line.strip()], time.monotonic()
        assert grader.grade_script(task, task.reference_script).verdict.success
        print(time.monotonic() - started, flush=True)


def main(before: str) -> None:
    with contextlib.ExitStack() as stack:
        sides = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", __file__],
                    env={**os.environ, "PYTHONPATH": str(checkout)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for checkout in (before, Path(__file__).parents[1])
        ]

        def ask(side: subprocess.Popen[str], task: str | None) -> str:
            assert side.stdin and side.stdout
            if task:
                print(task, file=side.stdin, flush=True)
            return side.stdout.readline()

        [names] = {ask(side, None) for side in sides}
        for task in names.split():
            # The first round fills the caches, and is shown apart.
            first, *rounds = [[float(ask(side, task)) for side in sides] for _ in range(ROUNDS + 1)]
            old, new = (statistics.median(times) for times in zip(*rounds, strict=True))
            ratio = statistics.median(after / earlier for earlier, after in rounds)
            print(
                f"{task}: {old:.3f} s, now {new:.3f} s, {ratio:.2f} times; first {first[1]:.1f} s"
            )


if __name__ == "__main__":
    main(sys.argv[1]) if sys.argv[1:] else serve()
