"""What is left of a study, and the most that it can cost. Nothing is built, run or written."""

from pathlib import Path

from pydantic import Field

from mlagentbench.host.parallel import default_workers
from mlagentbench.records.base import Record
from mlagentbench.runs.options import ScheduleOptions
from mlagentbench.runs.plan import RunPlan
from mlagentbench.runs.reader import load_run
from mlagentbench.runs.resuming import check_resumable
from mlagentbench.runs.scheduler import pending
from mlagentbench.runs.study.file import Study
from mlagentbench.runs.writer import RunWriter


class RunForecast(Record):
    name: str
    agent: str
    model: str | None
    episodes: int
    to_run: int
    spent_usd: float
    max_cost_usd: float | None
    """The limits of the episodes that are left, added up. None if they have none."""
    dearest_call_usd: float | None


class Forecast(Record):
    folder: Path = Field(exclude=True)
    arms: list[RunForecast]
    episodes: int
    to_run: int
    budget_usd: float | None
    spent_usd: float
    max_cost_usd: float | None
    """No call starts once this much more has been spent. None if there is no limit."""
    overshoot_usd: float | None
    """The most that the calls which cross a limit can add. None if that isn't known."""


def forecast(study: Study) -> Forecast:
    budget, workers = study.schedule.budget, default_workers(study.schedule.workers)
    each = [_of(plan, study.schedule) for plan in study.plans]
    spent = study.former_spending + sum(plan.spent_usd for plan in each)
    paying = [plan for plan in each if plan.to_run and plan.max_cost_usd != 0]
    calls = [plan.dearest_call_usd for plan in paying]
    dearest = None if None in calls else max(filter(None, calls), default=0)
    # Each limit, with how many calls can cross it.
    limits: list[tuple[float, int]] = []
    to_pay_for = sum(plan.to_run for plan in paying)
    if all(plan.max_cost_usd is not None for plan in paying):
        limits.append((sum(plan.max_cost_usd or 0 for plan in paying), to_pay_for))
    if budget is not None:
        limits.append((max(0, budget - spent), min(workers, to_pay_for)))
    most, crossing = min(limits) if limits else (None, 0)
    return Forecast(
        folder=study.folder,
        arms=each,
        episodes=sum(plan.episodes for plan in each),
        to_run=sum(plan.to_run for plan in each),
        budget_usd=budget,
        spent_usd=spent,
        max_cost_usd=most and round(most, 9),
        overshoot_usd=None if most is None or dearest is None else crossing * dearest,
    )


def _of(plan: RunPlan, schedule: ScheduleOptions) -> RunForecast:
    if schedule.budget is not None:
        plan.check_price()
    stored = load_run(plan.folder) if RunWriter(plan.folder).stored() else None
    if stored:
        check_resumable(plan, stored.run, allow_changes=schedule.allow_changes)
    left, model, limit = len(pending(plan, stored)), plan.model, plan.options.max_cost
    if not model or (model.price and not any(dict(model.price).values())):
        limit = 0
    return RunForecast(
        name=plan.folder.name,
        agent=plan.agent.name,
        model=plan.options.model,
        episodes=len(plan.tasks) * plan.options.repeats,
        to_run=left,
        spent_usd=stored.spending.total if stored else 0,
        max_cost_usd=None if limit is None else round(left * limit, 9),
        dearest_call_usd=model.dearest_call if model else 0,
    )
