"""Runs the episodes that some runs still lack, in parallel, and stores each as it finishes."""

import contextlib
import importlib.util
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mlagentbench.host.parallel import default_workers, map_in_parallel
from mlagentbench.host.progress import console, if_slow
from mlagentbench.host.text import plain
from mlagentbench.models.meter import Budget, BudgetSpent
from mlagentbench.records.errors import HostError
from mlagentbench.records.result import Result, Run
from mlagentbench.runs.episode import PendingEpisode
from mlagentbench.runs.executors.base import Executor
from mlagentbench.runs.executors.local import LocalExecutor
from mlagentbench.runs.fingerprint import describe_run
from mlagentbench.runs.hashes import hashes_of
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.options import ScheduleOptions
from mlagentbench.runs.plan import HostInfo, RunPlan
from mlagentbench.runs.reader import StoredRun, is_run, load_run
from mlagentbench.runs.resuming import indented, resumed
from mlagentbench.runs.sources import store_sources
from mlagentbench.runs.writer import RunWriter

_ERRORS_IN_A_ROW = 5
_log = logging.getLogger(__name__)


class ErrorStreaks:
    """Stops a run after several infrastructure errors in a row."""

    def __init__(self) -> None:
        self._streaks: dict[RunPlan, list[str]] = {}
        self.failed_before: set[tuple[RunPlan, str, int]] = set()
        """These don't count again, or a few broken tasks would stop every resume."""

    def add(self, plan: RunPlan, result: Result) -> None:
        streak = self._streaks.setdefault(plan, [])
        if result.status == "graded" and not self.reason(plan):
            streak.clear()
        if (
            result.status == "error"
            and (plan, result.task, result.attempt) not in self.failed_before
        ):
            streak.append(str(result.error).partition("\n")[0])

    def reason(self, plan: RunPlan) -> str | None:
        if len(streak := self._streaks.get(plan, [])) < _ERRORS_IN_A_ROW:
            return None
        last = streak[-1].rstrip(".")
        return f"It stopped after {len(streak)} errors in a row, the last being: {last}. Mend that."


@dataclass(frozen=True)
class Scheduler:
    episodes: list[PendingEpisode]
    budget: Budget
    writers: dict[RunPlan, RunWriter]
    ledgers: dict[RunPlan, Ledger]
    executor: Executor
    runs: dict[RunPlan, Run]
    streaks: ErrorStreaks
    served_by: dict[RunPlan, set[str]]

    def run(self, on_result: Callable[[PendingEpisode, Result], None]) -> list[Result | None]:
        """Ctrl-C, or an error that every episode would meet, stops the others at once.

        An episode that the budget has no room for, or whose run has stopped, gives None.
        """

        def on_done(number: int, result: Result | None) -> None:
            if result:
                on_result(self.episodes[number], result)

        numbers, executor = range(len(self.episodes)), self.executor
        return map_in_parallel(self._run, numbers, executor.workers, executor.cancel, on_done)

    def _run(self, number: int) -> Result | None:
        episode, later = self.episodes[number], number + self.executor.workers
        plan, following = episode.plan, next(iter(self.episodes[later : later + 1]), None)
        if (self.budget.exhausted and plan.model) or self.streaks.reason(plan):
            return None
        writer = self.writers[plan]
        keep = (
            writer.incoming(episode.task.id, episode.attempt)
            if self.runs[plan].keep_files
            else None
        )
        try:
            output = self.executor.run(episode, following, self.ledgers[plan], keep)
        except BudgetSpent:
            return None
        result = output.result.model_copy(update={"configuration": self.runs[plan].configuration})
        writer.downloads.add(output.downloads, output.indexes)
        writer.save(result, output.trajectory, output.grading, keep)
        self.streaks.add(plan, result)
        (served := self.served_by[plan]).update(result.served_by)
        if plan.model and len(served) > 1:
            plan.model.warn_once(
                f"What serves {plan.model.name} has changed; the report lists how."
            )
        return result


@contextlib.contextmanager
def open_runs(
    plans: Sequence[RunPlan], schedule: ScheduleOptions, spent: float = 0
) -> Iterator[Scheduler]:
    """Start each plan's run, or take up the stored one. `spent` is by runs other than these."""
    writers = {plan: RunWriter(plan.folder) for plan in plans}
    with contextlib.ExitStack() as stack:
        executor = stack.enter_context(contextlib.closing(_make_executor(schedule)))
        with if_slow("Reading the tasks' repositories"):
            for plan in plans:
                writers[plan].stored()
                if schedule.budget is not None:
                    plan.check_price()
                plan.check_tasks()
        with if_slow("Preparing the sandboxes"):
            hosts = {plan: executor.prepare(plan) for plan in plans}
            runs = {plan: describe_run(plan, host) for plan, host in hosts.items()}
        _warn_of_unenforced(hosts)
        hashes = {plan: hashes_of(plan, run) for plan, run in runs.items()}
        changed = []
        # Those that exist go first, so that nothing new is made if one of them is refused.
        for plan in sorted(plans, key=lambda plan: not is_run(writers[plan].path)):
            stack.enter_context(writers[plan].writing())
            if before := writers[plan].stored():
                runs[plan] = resumed(plan, before, runs[plan], allow_changes=schedule.allow_changes)
                changed += [plan] * (runs[plan].configuration > before.configuration)
        episodes, streaks, served_by = [], ErrorStreaks(), {}
        for plan, run in runs.items():
            writers[plan].write_record(run, "run.json")
            writers[plan].add_hashes(hashes[plan])
            store_sources(plan, writers[plan].path)
            if plan in changed:
                changes = indented(run.earlier_configurations[-1].changes)
                said = f"{plan.folder} goes on under configuration {run.configuration}:{changes}"
                console.print(plain(said, "yellow"), soft_wrap=True)
            stored = load_run(writers[plan].path)
            episodes += pending(plan, stored)
            streaks.failed_before |= {(plan, r.task, r.attempt) for r in stored.results if r.error}
            served_by[plan] = {name for result in stored.results for name in result.served_by}
            spent += stored.spending.total
        budget = Budget(schedule.budget, spent)
        ledgers = {plan: Ledger(writers[plan].path, budget) for plan in plans}
        yield Scheduler(
            _interleaved(episodes), budget, writers, ledgers, executor, runs, streaks, served_by
        )


def _warn_of_unenforced(hosts: Mapping[RunPlan, HostInfo]) -> None:
    remedies = {
        limit: remedy
        for plan, host in hosts.items()
        for limit, remedy in host.remedies.items()
        if any(getattr(task.limits, limit) for task in plan.tasks)
    }
    if remedies:
        why = ". ".join(dict.fromkeys(remedies.values()))
        _log.warning("This host can't enforce %s: %s.", " or ".join(remedies), why)


def pending(plan: RunPlan, stored: StoredRun | None) -> list[PendingEpisode]:
    done = {(result.task, result.attempt) for result in stored.graded} if stored else set()
    attempts = range(1, plan.options.repeats + 1)
    return [
        PendingEpisode(plan, task, n)
        for n in attempts
        for task in plan.tasks
        if (task.id, n) not in done
    ]


def add_episode(plan: RunPlan, *, allow_changes: bool = False) -> Result:
    """Run the next attempt at the plan's one task, in a new run or in one that is stored."""
    graded = load_run(plan.folder).graded if is_run(plan.folder) else []
    attempts = [result.attempt for result in graded if result.task == plan.tasks[0].id]
    options = plan.options.model_copy(update={"repeats": max(attempts, default=0) + 1})
    schedule = ScheduleOptions(workers=1, allow_changes=allow_changes)
    with open_runs([replace(plan, options=options)], schedule) as scheduler:
        [result] = replace(scheduler, episodes=scheduler.episodes[:1]).run(lambda *_: None)
    assert result
    return result


def _interleaved(episodes: list[PendingEpisode]) -> list[PendingEpisode]:
    """Every run tries a task before any goes on, and every task is tried before any is repeated.

    So a study that is cut short has covered the suite, and its runs can still be paired.
    """
    plans = dict.fromkeys(episode.plan for episode in episodes)
    tasks = dict.fromkeys(task.id for plan in plans for task in plan.tasks)
    places = {task: place for place, task in enumerate(tasks)}
    return sorted(episodes, key=lambda episode: (episode.attempt, places[episode.task.id]))


def _make_executor(schedule: ScheduleOptions) -> Executor:
    if schedule.executor == "local":
        return LocalExecutor(
            default_workers(schedule.workers), wait_for_gpus=schedule.wait_for_gpus
        )
    if not importlib.util.find_spec("ray"):
        raise HostError("--executor ray needs the `ray` extra: pip install '.[ray]'")
    from mlagentbench.runs.executors.ray.executor import RayExecutor

    return RayExecutor(schedule.workers)
