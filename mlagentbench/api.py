"""The Python API, which the commands of the same names call. docs/api.md is its reference."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from mlagentbench.agent.loader import AgentFunction
from mlagentbench.grading.grader import Grader
from mlagentbench.host.progress import console
from mlagentbench.host.text import plain
from mlagentbench.host.text_files import read_text
from mlagentbench.models.prices import parse_price
from mlagentbench.records.base import validate
from mlagentbench.records.errors import (
    InfrastructureError,
    InputError,
    NotRunnable,
    SandboxWrecked,
    check_choice,
)
from mlagentbench.records.task import Task
from mlagentbench.report.formatting import dollars, some
from mlagentbench.report.returned import ForecastReport, GradeReport, RunReport, StudyReport
from mlagentbench.report.summary import summarise
from mlagentbench.report.terminal.progress import RunProgress
from mlagentbench.runs.options import RunRequest, ScheduleOptions, pairs, respelled
from mlagentbench.runs.plan import RunPlan, new_run_folder, plan_run
from mlagentbench.runs.reader import load_run
from mlagentbench.runs.scheduler import Scheduler, open_runs
from mlagentbench.runs.study.file import load_study
from mlagentbench.runs.study.forecast import forecast
from mlagentbench.runs.writer import locked
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import NameOrPath, SandboxOptions
from mlagentbench.suites.open import open_suite

PathOrText = str | os.PathLike[str]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. The sandboxes have ended, and `reports` has what was stored until then."""

    def __init__(self, reports: StudyReport) -> None:
        super().__init__(reports)
        self.reports = reports

    def __str__(self) -> str:
        stored = self.reports if len(self.reports) > 1 else self.reports[0]
        return f"the finished episodes are in {stored.folder}"


class _HostKeywords(TypedDict, total=False):
    sandbox: str | None
    network: str | None
    repo_mirrors: PathOrText | Sequence[PathOrText] | None
    offline: bool | None
    replay: PathOrText | None
    fast_installs: bool | None


class _SandboxKeywords(_HostKeywords, total=False):
    image: PathOrText | None
    allow_hosts: str | Sequence[str] | None


class _StudyKeywords(_HostKeywords, total=False):
    out: PathOrText | None
    workers: int | None
    budget: float | None
    executor: str | None
    keep_files: bool | None
    allow_changes: bool | None
    wait_for_gpus: bool | None


class _RunKeywords(_SandboxKeywords, _StudyKeywords, total=False):
    tasks: PathOrText
    task: str | Sequence[str] | None
    repeats: int
    agent_options: Mapping[str, Any] | None
    context: str | None
    model: str | None
    model_args: Mapping[str, Any] | None
    base_url: str | None
    price: str | Sequence[float] | None
    seed: int | None
    gateway_allow: str | Sequence[str] | None
    preset: str | None
    max_steps: int | None
    max_cost: float | None
    gpus: int | None


class _GradeRequest(SandboxOptions):
    tasks: NameOrPath = "starter"
    task: str | None = None


def run(agent: PathOrText | AgentFunction = "react", **options: Unpack[_RunKeywords]) -> RunReport:
    """Run an agent on a suite, and grade each episode. The same `out` again resumes the run.

    `agent` is a built-in name, a folder, `module:function`, or a function of an Episode.
    The keywords are the options of `mlagentbench run`. Raises InputError if one is wrong.
    """
    function = agent if callable(agent) else None
    given = _given({**options, "agent": "" if function else agent})
    for name in ("agent_option", "model_arg"):
        given[f"{name}s"] = pairs(f"--{name.replace('_', '-')}", given.get(f"{name}s"))
    if (context := given.get("context")) is not None:
        if agent == "react":
            raise InputError("--context is for one-shot answers; add --agent one-shot")
        given["agent_options"]["context"] = context
    if isinstance(price := given.get("price"), str):
        given["price"] = parse_price(price)
    asked = validate(RunRequest, given, "run")
    if given.get("task") is not None and not asked.task:
        raise InputError("run: task: the list is empty. To run every task, leave the keyword out.")
    folder = asked.out or new_run_folder(
        asked.agent or getattr(agent, "__name__", "function").strip("<>"), asked.model
    )
    return execute([plan_run(asked, folder, open_suite(asked.tasks), function)], asked)[0]


@overload
def run_study(
    file: PathOrText, *, dry_run: Literal[False] = False, **options: Unpack[_StudyKeywords]
) -> StudyReport: ...


@overload
def run_study(
    file: PathOrText, *, dry_run: Literal[True], **options: Unpack[_StudyKeywords]
) -> ForecastReport: ...


def run_study(
    file: PathOrText, *, dry_run: bool = False, **options: Unpack[_StudyKeywords]
) -> StudyReport | ForecastReport:
    """Run the grid in a study's file. The same call again resumes it.

    The keywords are the options of `mlagentbench study`, and win over the file's.
    With `dry_run`, nothing runs, and the plan is returned with the most that it can cost.
    """
    given = _given(options)
    for name in given:
        check_choice("option", name, _StudyKeywords.__optional_keys__)
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"a study is the path of a YAML file, not {type(file).__name__}")
    study = load_study(Path(os.path.expanduser(file)), validate(RunRequest, given, "study"))
    if study.former:
        names = some([folder.name for folder in study.former])
        console.print(
            plain(f"No longer in the file, but still in the budget and in reports: {names}")
        )
    if dry_run:
        return ForecastReport(**dict(forecast(study)))
    with locked(study.folder):
        return execute(study.plans, study.schedule, study.former_spending)


def grade(
    script: PathOrText,
    *,
    task: str | Task | None = None,
    tasks: PathOrText = "starter",
    **options: Unpack[_SandboxKeywords],
) -> GradeReport:
    """Grade the text of a run.sh, or the file at a Path, in a new sandbox after the task's `setup`.

    `task` is an id in `tasks`, or a Task. The keywords are the options of `mlagentbench grade`.
    """
    named = None if isinstance(task, Task) else task
    asked = validate(_GradeRequest, _given({**options, "tasks": tasks, "task": named}), "grade")
    chosen = task if isinstance(task, Task) else open_suite(asked.tasks).one(asked.task)
    if not isinstance(script, str | os.PathLike):
        raise InputError(f"a script is text or a Path, not {type(script).__name__}")
    text = script if isinstance(script, str) else read_text(Path(script))
    grader = Grader(SandboxFactory(asked))
    try:
        grading = grader.grade_script(chosen, text)
    except (NotRunnable, SandboxWrecked) as error:
        raise InfrastructureError(str(error)) from None
    return GradeReport(**dict(grading.verdict), log=grading.log)


def execute(plans: Sequence[RunPlan], schedule: ScheduleOptions, spent: float = 0) -> StudyReport:
    """Run what the plans still lack, showing progress. `spent` is by runs other than these."""
    interrupted = False
    with open_runs(plans, schedule, spent) as scheduler:
        try:
            with RunProgress(scheduler) as progress:
                scheduler.run(progress.on_result)
        except KeyboardInterrupt:
            console.print("Interrupted.")
            interrupted = True
    folders = {plan: writer.path for plan, writer in scheduler.writers.items()}
    # A report names each run as the caller did.
    stored = [replace(load_run(folders[plan]), path=plan.folder) for plan in plans]
    reports = StudyReport(
        RunReport(
            **dict(summary),
            folder=folders[plan],
            results=run.results,
            obstacle=None if run.complete else _obstacle(plan, scheduler),
        )
        for plan, run, summary in zip(plans, stored, summarise(stored), strict=True)
    )
    if interrupted:
        raise Interrupted(reports)
    return reports


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords under one spelling, with the commands' default for mirrors."""
    given: dict[str, Any] = respelled(dict(options))
    if given.get("repo_mirrors") is None and (named := os.environ.get("MLAGENTBENCH_REPO_MIRROR")):
        given["repo_mirrors"] = list(filter(None, named.split(":")))
    return given


def _obstacle(plan: RunPlan, scheduler: Scheduler) -> str | None:
    if stopped := scheduler.streaks.reason(plan):
        return stopped
    if scheduler.budget.exhausted:
        return f"The budget of {dollars(scheduler.budget.limit)} is spent. To go on, raise it."
    run = scheduler.runs[plan]
    left_out = [f"{run.repeats} repeats"] * (run.repeats > plan.options.repeats)
    left_out += sorted(run.tasks.keys() - {task.id for task in plan.tasks})
    return (
        f"It was begun with more than this: {some(left_out)}. Put that back." if left_out else None
    )
