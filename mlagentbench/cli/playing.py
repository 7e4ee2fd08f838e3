"""What `run`, `study` and `score` do once they know their arms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from mlagentbench.cli import options
from mlagentbench.cli.progress import RunProgress
from mlagentbench.host.progress import console
from mlagentbench.models.meter import Budget
from mlagentbench.records.errors import HostError, InputError, suggestion
from mlagentbench.report.formatting import dollars, some
from mlagentbench.report.summary import Summary, summarise
from mlagentbench.report.terminal.episodes import plain
from mlagentbench.report.terminal.runs import leaderboard, summary_table
from mlagentbench.runs import scheduler
from mlagentbench.runs.executors.base import Executor
from mlagentbench.runs.executors.local import LocalExecutor
from mlagentbench.runs.plan import RunPlan
from mlagentbench.runs.reader import load_run

_EXECUTORS = ("local", "ray")


def make_executor(name: str | None, workers: int | None) -> Executor:
    if name in (None, "local"):
        return LocalExecutor(options.default_workers(workers))
    if name not in _EXECUTORS:
        raise InputError(f"unknown executor '{name}'. {suggestion(name, _EXECUTORS)}")
    try:
        from mlagentbench.runs.executors.ray.executor import RayExecutor
    except ModuleNotFoundError as error:
        if error.name != "ray":
            raise
        raise HostError("--executor ray needs the `ray` extra: pip install '.[ray]'") from None
    return RayExecutor(workers)


@dataclass(frozen=True)
class Played:
    summaries: list[Summary]
    budget: Budget
    beyond: list[str]
    """What its runs were begun with, and this command has left out."""


def play(
    arms: Sequence[RunPlan], executor: Executor, limit: float | None, spent: float = 0
) -> Played:
    """Ctrl-C ends this early, and what has finished is summed up as ever."""
    suites = ", ".join(dict.fromkeys(arm.suite.name for arm in arms))
    title = f"{f'{len(arms)} arms' if arms[1:] else arms[0].agent.name} on {suites}"
    with scheduler.opened(arms, executor, limit, spent) as work:
        backends = ", ".join(sorted({run.settings.sandbox for run in work.runs.values()}))
        try:
            with RunProgress(f"{title}, in {backends}", work) as watch:
                work.carry_out(watch.on_result)
        except KeyboardInterrupt:
            console.print("Interrupted.")
    beyond: list[str] = []
    for arm, run in work.runs.items():
        beyond += [f"{run.repeats} repeats"] * (run.repeats > arm.options.repeats)
        beyond += sorted(run.tasks.keys() - {task.id for task in arm.tasks})
    summaries = summarise([load_run(arm.folder) for arm in arms])
    return Played(summaries, work.budget, list(dict.fromkeys(beyond)))


def conclude(
    played: Played, folder: Path, again: str, json: dict[str, object] | None = None
) -> None:
    """`again` says how to resume. With `json`, that and the runs are printed in place of a table."""
    summaries, shown = played.summaries, options.output() if json is None else console
    if json is None:
        shown.print("", (leaderboard if summaries[1:] else summary_table)(summaries), sep="\n")
    else:
        options.print_json(json | {"runs": [one.model_dump(mode="json") for one in summaries]})
    shown.print(plain(f"Results are in {folder}"), soft_wrap=True)
    if all(summary.complete for summary in summaries):
        return
    advice = f"To finish, {again}"
    if played.budget.exhausted:
        limit = dollars(played.budget.limit)
        advice = f"The budget of {limit} is spent. To go on, raise it and {again}"
    elif played.beyond:
        advice = (
            f"It was begun with more than this: {some(played.beyond)}. Put that back, and {again}"
        )
    shown.print(plain(advice), soft_wrap=True)
    raise typer.Exit(1)
