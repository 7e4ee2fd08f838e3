"""Plays the episodes that some arms still lack, in parallel, and stores each as it finishes."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from mlagentbench.models.meter import Budget, BudgetSpent
from mlagentbench.records.result import Result, Run
from mlagentbench.runs.executors.base import Executor, Job
from mlagentbench.runs.executors.local import LocalExecutor
from mlagentbench.runs.fingerprint import resumed
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import Arm
from mlagentbench.runs.reader import StoredRun, is_run, load_run
from mlagentbench.runs.writer import Store


@dataclass(frozen=True)
class Work:
    jobs: list[Job]
    budget: Budget
    ledgers: dict[Arm, Ledger]
    executor: Executor
    runs: dict[Arm, Run]

    def carry_out(self, on_result: Callable[[Job, Result], None]) -> None:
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
                futures = {pool.submit(work, n): job for n, job in enumerate(self.jobs)}
                for future in as_completed(futures):
                    job = futures.pop(future)
                    if result := future.result():
                        on_result(job, result)
            except BaseException:
                failed.set()
                pool.shutdown(wait=False, cancel_futures=True)
                self.executor.cancel()
                raise

    def _play(self, number: int) -> Result | None:
        job, later = self.jobs[number], number + self.executor.workers
        if self.budget.exhausted and job.arm.model:
            return None
        store, following = Store(job.arm.folder), next(iter(self.jobs[later : later + 1]), None)
        keep = store.incoming(job.task.id, job.attempt) if self.runs[job.arm].keep_files else None
        try:
            finished = self.executor.play(job, following, self.ledgers[job.arm], keep)
        except BudgetSpent:
            return None
        store.save(finished.result, finished.trajectory, finished.grading, keep)
        return finished.result


@contextlib.contextmanager
def opened(
    arms: Sequence[Arm], executor: Executor, limit: float | None, spent: float = 0
) -> Iterator[Work]:
    """Start each arm's run, or take up the stored one. `spent` is by runs other than these."""
    with contextlib.ExitStack() as stack:
        stack.callback(executor.close)
        for arm in arms:
            Store(arm.folder).stored()
            if limit is not None:
                arm.check_price()
            arm.check_tasks()
        runs = {arm: arm.describe(executor.equip(arm)) for arm in arms}
        # Those that exist go first, so that nothing new is made if one of them is refused.
        for arm in sorted(arms, key=lambda arm: not is_run(arm.folder)):
            stack.enter_context(Store(arm.folder).writing())
            if before := Store(arm.folder).stored():
                runs[arm] = resumed(before, runs[arm], arm.folder)
        for arm, run in runs.items():
            Store(arm.folder).keep(run, "run.json")
        stored = {arm: load_run(arm.folder) for arm in arms}
        budget = Budget(limit, spent + sum(run.spending.total for run in stored.values()))
        jobs = interleaved([pending(arm, run) for arm, run in stored.items()])
        stored.clear()
        ledgers = {arm: Ledger(arm.folder, budget) for arm in arms}
        yield Work(jobs, budget, ledgers, executor, runs)


def pending(arm: Arm, stored: StoredRun | None) -> list[Job]:
    done = {(result.task, result.attempt) for result in stored.graded} if stored else set()
    attempts = range(1, arm.options.repeats + 1)
    return [Job(arm, task, n) for n in attempts for task in arm.tasks if (task.id, n) not in done]


def interleaved(queues: Sequence[list[Job]]) -> list[Job]:
    """Every arm tries a task before any goes on, and every task is tried before any is repeated.

    So a study that is cut short has covered the suite, and its arms can still be paired.
    """
    places: dict[str, int] = {}
    for arm in (queue[0].arm for queue in queues if queue):
        for task in arm.tasks:
            places.setdefault(task.id, len(places))
    jobs = [job for queue in queues for job in queue]
    return sorted(jobs, key=lambda job: (job.attempt, places[job.task.id]))


def add_episode(arm: Arm) -> Result:
    """Play the next attempt at the arm's one task, in a new run or in one that is stored."""
    graded = load_run(arm.folder).graded if is_run(arm.folder) else []
    attempts = [result.attempt for result in graded if result.task == arm.tasks[0].id]
    repeats = max(attempts, default=0) + 1
    arm, results = replace(arm, options=arm.options.model_copy(update={"repeats": repeats})), []
    with opened([arm], LocalExecutor(1), None) as work:
        replace(work, jobs=work.jobs[:1]).carry_out(lambda _, result: results.append(result))
    return results[0]
