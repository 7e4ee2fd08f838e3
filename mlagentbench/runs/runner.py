"""Runs a plan's episodes in parallel, and stores each as it finishes."""

import platform
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import UTC, datetime
from importlib import metadata

import mlagentbench
from mlagentbench.grading import grader
from mlagentbench.models.meter import Budget, BudgetSpent
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Result, Run
from mlagentbench.records.task import Task
from mlagentbench.runs.episodes import Player
from mlagentbench.runs.store import Store, StoredRun, load_run
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.sandbox.spares import Spares
from mlagentbench.tasks.suites import Suite

Pending = tuple[Task, int]


def describe_run(player: Player, suite: Suite, tasks: Sequence[Task], repeats: int) -> Run:
    """Build the images, fetch the repositories and check the tasks, before anything is paid for."""
    provider, digests = player.provider, {}
    for task in tasks:
        if player.settings.privileges and not task.reference.strip():
            raise InputError(f"task {task.id} has no 'reference', which {player.agent.name} needs")
        player.grader.planner.check(task)
        fields = task.model_dump(
            exclude={"repo", "inputs", "image", "tags", "flags", "metadata"}, exclude_defaults=True
        )
        digests[task.id] = digest(fields, task.repo.name, provider.prepare(task).checkout.digest)
    return Run(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        suite=suite.name,
        suite_revision=suite.revision,
        repeats=repeats,
        settings=player.settings,
        versions={
            "mlagentbench": mlagentbench.__version__,
            "grader": grader.VERSION,
            "agent": player.agent.version,
            "python": platform.python_version(),
            "litellm": metadata.version("litellm"),
            provider.backend.name: provider.backend.version,
        },
        images={name: provider.base(name).key for name in map(provider.image_name, tasks)},
        tasks=digests,
        unenforced=tuple(provider.backend.unenforced),
    )


def pending(stored: StoredRun, tasks: Sequence[Task]) -> list[Pending]:
    """Every first attempt comes before any second, so a run cut short still covers the suite."""
    done = {(result.task, result.attempt) for result in stored.results if result.status == "graded"}
    attempts = range(1, stored.run.repeats + 1)
    return [(task, n) for n in attempts for task in tasks if (task.id, n) not in done]


def add_episode(player: Player, suite: Suite, task: Task, store: Store) -> Result:
    """Play the task's next attempt, in a new run or in one that is stored."""
    stored = load_run(store.path).results if (store.path / "run.json").exists() else []
    done = [
        result.attempt for result in stored if result.task == task.id and result.status == "graded"
    ]
    attempt = max(done, default=0) + 1
    with store.open(describe_run(player, suite, [task], attempt)):
        finished = player.play(task, attempt, Budget(None))
        store.save(finished.result, finished.trajectory, finished.grading)
    return finished.result


def run_episodes(
    player: Player,
    episodes: Sequence[Pending],
    store: Store,
    budget: Budget,
    workers: int,
    on_result: Callable[[Result], None],
) -> None:
    """Ctrl-C, or an error that every episode would meet, stops the others at once."""

    spares, failed = Spares(player.provider, workers), threading.Event()

    def start(number: int) -> Sandbox:
        sandbox = spares.take(number, episodes[number][0])
        # Only now, so that it doesn't slow the start of the one that is being waited for.
        if (following := number + workers) < len(episodes):
            spares.order(following, episodes[following][0])
        return sandbox

    def work(number: int) -> Result | None:
        if budget.exhausted or failed.is_set():
            return None
        try:
            finished = player.play(*episodes[number], budget, lambda: start(number))
            store.save(finished.result, finished.trajectory, finished.grading)
        except BudgetSpent:
            return None
        except BaseException:
            # At once, since this worker's next sandbox is ready before the main thread wakes.
            failed.set()
            raise
        return finished.result

    with spares, ThreadPoolExecutor(workers, thread_name_prefix="episode") as pool:
        try:
            for future in as_completed([pool.submit(work, n) for n in range(len(episodes))]):
                if result := future.result():
                    on_result(result)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            player.cancel()
            raise
