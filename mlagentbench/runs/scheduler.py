"""Plays the episodes that some arms still lack, in parallel, and stores each as it finishes."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from mlagentbench.models.meter import Budget, BudgetSpent
from mlagentbench.records.result import Result, Run
from mlagentbench.runs.executors.base import Executor, PendingEpisode
from mlagentbench.runs.executors.local import LocalExecutor
from mlagentbench.runs.fingerprint import resumed
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import RunPlan
from mlagentbench.runs.reader import StoredRun, is_run, load_run
from mlagentbench.runs.writer import RunWriter


@dataclass(frozen=True)
class Work:
    episodes: list[PendingEpisode]
    budget: Budget
    ledgers: dict[RunPlan, Ledger]
    executor: Executor
    runs: dict[RunPlan, Run]

    def carry_out(self, on_result: Callable[[PendingEpisode, Result], None]) -> None:
        """Ctrl-C, or an error that every episode would meet, stops the others at once."""
        failed = threading.Event()

        def work(number: int) -> Result | None:
            try:
                return None if failed.is_set() else self._play(number)
            except BaseException:
                # At once, since this worker's next sandbox is ready before the main thread wakes.
                failed.set()
                raise

        with ThreadPoolExecutor(self.executor.workers, thread_name_prefix="episode") as pool:
            try:
                futures = {pool.submit(work, n): episode for n, episode in enumerate(self.episodes)}
                for future in as_completed(futures):
                    episode = futures.pop(future)
                    if result := future.result():
                        on_result(episode, result)
            except BaseException:
                failed.set()
                pool.shutdown(wait=False, cancel_futures=True)
                self.executor.cancel()
                raise

    def _play(self, number: int) -> Result | None:
        episode, later = self.episodes[number], number + self.executor.workers
        if self.budget.exhausted and episode.plan.model:
            return None
        store, following = (
            RunWriter(episode.plan.folder),
            next(iter(self.episodes[later : later + 1]), None),
        )
        keep = (
            store.incoming(episode.task.id, episode.attempt)
            if self.runs[episode.plan].keep_files
            else None
        )
        try:
            finished = self.executor.play(episode, following, self.ledgers[episode.plan], keep)
        except BudgetSpent:
            return None
        store.save(finished.result, finished.trajectory, finished.grading, keep)
        return finished.result


@contextlib.contextmanager
def opened(
    arms: Sequence[RunPlan], executor: Executor, limit: float | None, spent: float = 0
) -> Iterator[Work]:
    """Start each plan's run, or take up the stored one. `spent` is by runs other than these."""
    with contextlib.ExitStack() as stack:
        stack.callback(executor.close)
        for plan in arms:
            RunWriter(plan.folder).stored()
            if limit is not None:
                plan.check_price()
            plan.check_tasks()
        runs = {plan: plan.describe(executor.equip(plan)) for plan in arms}
        # Those that exist go first, so that nothing new is made if one of them is refused.
        for plan in sorted(arms, key=lambda plan: not is_run(plan.folder)):
            stack.enter_context(RunWriter(plan.folder).writing())
            if before := RunWriter(plan.folder).stored():
                runs[plan] = resumed(before, runs[plan], plan.folder)
        for plan, run in runs.items():
            RunWriter(plan.folder).write_record(run, "run.json")
        stored = {plan: load_run(plan.folder) for plan in arms}
        budget = Budget(limit, spent + sum(run.spending.total for run in stored.values()))
        episodes = interleaved([pending(plan, run) for plan, run in stored.items()])
        stored.clear()
        ledgers = {plan: Ledger(plan.folder, budget) for plan in arms}
        yield Work(episodes, budget, ledgers, executor, runs)


def pending(plan: RunPlan, stored: StoredRun | None) -> list[PendingEpisode]:
    done = {(result.task, result.attempt) for result in stored.graded} if stored else set()
    attempts = range(1, plan.options.repeats + 1)
    return [
        PendingEpisode(plan, task, n)
        for n in attempts
        for task in plan.tasks
        if (task.id, n) not in done
    ]


def interleaved(queues: Sequence[list[PendingEpisode]]) -> list[PendingEpisode]:
    """Every plan tries a task before any goes on, and every task is tried before any is repeated.

    So a study that is cut short has covered the suite, and its arms can still be paired.
    """
    places: dict[str, int] = {}
    for plan in (queue[0].plan for queue in queues if queue):
        for task in plan.tasks:
            places.setdefault(task.id, len(places))
    episodes = [episode for queue in queues for episode in queue]
    return sorted(episodes, key=lambda episode: (episode.attempt, places[episode.task.id]))


def add_episode(plan: RunPlan) -> Result:
    """Play the next attempt at the plan's one task, in a new run or in one that is stored."""
    graded = load_run(plan.folder).graded if is_run(plan.folder) else []
    attempts = [result.attempt for result in graded if result.task == plan.tasks[0].id]
    repeats = max(attempts, default=0) + 1
    plan, results = replace(plan, options=plan.options.model_copy(update={"repeats": repeats})), []
    with opened([plan], LocalExecutor(1), None) as work:
        replace(work, episodes=work.episodes[:1]).carry_out(
            lambda _, result: results.append(result)
        )
    return results[0]
