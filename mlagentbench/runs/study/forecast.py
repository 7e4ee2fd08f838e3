"""What is left of a study, and the most that it can cost. Nothing is built, run or written."""

from collections.abc import Sequence

from mlagentbench.records.base import Record
from mlagentbench.runs.fingerprint import resumable
from mlagentbench.runs.plan import Arm
from mlagentbench.runs.reader import load_run
from mlagentbench.runs.scheduler import pending
from mlagentbench.runs.writer import Store


class ArmForecast(Record):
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
    arms: list[ArmForecast]
    episodes: int
    to_run: int
    budget_usd: float | None
    spent_usd: float
    max_cost_usd: float | None
    """No call starts once this much more has been spent. None if there is no limit."""
    overshoot_usd: float | None
    """The most that the calls which cross a limit can add. None if that isn't known."""


def forecast(arms: Sequence[Arm], budget: float | None, workers: int, spent: float) -> Forecast:
    """`spent` is by runs other than these."""
    each = [_of(arm, budget) for arm in arms]
    spent += sum(arm.spent_usd for arm in each)
    paying = [arm for arm in each if arm.to_run and arm.max_cost_usd != 0]
    calls = [arm.dearest_call_usd for arm in paying]
    dearest = None if None in calls else max(filter(None, calls), default=0)
    # Each limit, with how many calls can cross it.
    limits: list[tuple[float, int]] = []
    to_pay_for = sum(arm.to_run for arm in paying)
    if all(arm.max_cost_usd is not None for arm in paying):
        limits.append((sum(arm.max_cost_usd or 0 for arm in paying), to_pay_for))
    if budget is not None:
        limits.append((max(0, budget - spent), min(workers, to_pay_for)))
    most, crossing = min(limits) if limits else (None, 0)
    return Forecast(
        arms=each,
        episodes=sum(arm.episodes for arm in each),
        to_run=sum(arm.to_run for arm in each),
        budget_usd=budget,
        spent_usd=spent,
        max_cost_usd=most and round(most, 9),
        overshoot_usd=None if most is None or dearest is None else crossing * dearest,
    )


def _of(arm: Arm, budget: float | None) -> ArmForecast:
    if budget is not None:
        arm.check_price()
    stored = load_run(arm.folder) if Store(arm.folder).stored() else None
    if stored:
        resumable(arm, stored.run)
    left, model, limit = len(pending(arm, stored)), arm.model, arm.options.max_cost
    if not model or (model.price and not any(dict(model.price).values())):
        limit = 0
    return ArmForecast(
        name=arm.folder.name,
        agent=arm.agent.name,
        model=arm.options.model,
        episodes=len(arm.tasks) * arm.options.repeats,
        to_run=left,
        spent_usd=stored.spending.total if stored else 0,
        max_cost_usd=None if limit is None else round(left * limit, 9),
        dearest_call_usd=model.dearest_call if model else 0,
    )
