"""Figures over any set of graded episodes."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from mlagentbench.records.base import Record
from mlagentbench.records.result import Parameters, Result
from mlagentbench.records.verdict import LABEL_NAMES, Protocols
from mlagentbench.report.statistics import (
    Interval,
    interval,
    mean_interval,
    pass_at_k,
    pass_hat_k,
    wilson,
)

PROTOCOLS = tuple(Protocols.model_fields)
_KS = (1, 2, 3, 4, 5, 8, 10, 16, 20, 32, 50, 64, 100)

Outcomes = dict[str, dict[int, bool]]
"""Each task's attempts, by their numbers."""


class Rate(Record):
    solved: int
    graded: int
    rate: float
    interval: Interval


class Passes(Record):
    """Over the `tasks` that have at least k graded attempts."""

    tasks: int
    pass_at_k: float
    interval: Interval
    pass_hat_k: float
    first_k: float
    """The share of them that one of the first k attempts solved, as ML-Bench counts Pass@k."""


class Spread(Record):
    mean: float
    median: float
    max: float


class Precision(Record):
    """Parameter Hit Precision."""

    per_parameter: float | None
    """All hits, over all the values that were asked for."""
    per_generation: float | None
    """The mean of each answer's share."""
    complete: int
    """The answers that hold every value."""
    answers: int


class Group(Record):
    """Some of a run's graded episodes."""

    graded: int
    protocols: dict[str, Rate | None]
    passes: dict[str, dict[int, Passes]]
    labels: dict[str, int]
    cost_per_episode_usd: float | None
    mean_steps: float


def group(graded: Sequence[Result]) -> Group:
    found, cost = {name: outcomes(graded, name) for name in PROTOCOLS}, total_cost(graded)
    labels = Counter(result.label for result in graded)
    return Group(
        graded=len(graded),
        protocols={name: rate(each) for name, each in found.items()},
        passes={name: passes(each) for name, each in found.items() if each},
        labels={label: labels[label] for label in LABEL_NAMES},
        cost_per_episode_usd=cost / len(graded) if graded and cost is not None else None,
        mean_steps=sum(result.steps for result in graded) / max(1, len(graded)),
    )


def groups(
    graded: Sequence[Result], names: Callable[[Result], Iterable[str | None]]
) -> dict[str, Group]:
    members = defaultdict(list)
    for result in graded:
        for name in filter(None, set(names(result))):
            members[name].append(result)
    return {name: group(members[name]) for name in sorted(members)}


def outcomes(graded: Sequence[Result], protocol: str) -> Outcomes:
    # Only passes are stopped early, so a rate over the other episodes would be too low.
    if protocol == "paper_agent" and any(
        r.protocols and r.protocols.paper_agent is None for r in graded
    ):
        return {}
    return outcomes_by(graded, lambda result: getattr(result.protocols, protocol, None))


def outcomes_by(graded: Iterable[Result], passed: Callable[[Result], bool | None]) -> Outcomes:
    found: Outcomes = defaultdict(dict)
    for result in graded:
        if (outcome := passed(result)) is not None:
            found[result.task][result.attempt] = outcome
    return dict(found)


def rate(found: Outcomes) -> Rate | None:
    if not (tasks := [(sum(attempts.values()), len(attempts)) for attempts in found.values()]):
        return None
    solved, graded = map(sum, zip(*tasks, strict=True))
    return Rate(solved=solved, graded=graded, rate=solved / graded, interval=interval(tasks))


def passes(found: Outcomes) -> dict[int, Passes]:
    kinds = Counter(
        tuple(attempts[number] for number in sorted(attempts)) for attempts in found.values()
    )
    most = max(map(len, kinds), default=0)
    return {k: _passes(kinds, k) for k in sorted({*_KS, most}) if 0 < k <= most}


def precision(answers: Sequence[Parameters]) -> Precision | None:
    shares = [answer.hit / answer.asked for answer in answers if answer.asked]
    hit, asked = sum(answer.hit for answer in answers), sum(answer.asked for answer in answers)
    made = Precision(
        per_parameter=hit / asked if asked else None,
        per_generation=statistics.fmean(shares) if shares else None,
        complete=sum(answer.hit == answer.asked for answer in answers),
        answers=len(answers),
    )
    return made if answers else None


def spread(values: Sequence[float]) -> Spread | None:
    if not values:
        return None
    return Spread(mean=statistics.fmean(values), median=statistics.median(values), max=max(values))


def total_cost(results: Sequence[Result]) -> float | None:
    costs = [result.cost_usd for result in results if result.cost_usd is not None]
    return round(math.fsum(costs), 12) if len(costs) == len(results) else None


def cost_interval(graded: Sequence[Result]) -> Interval | None:
    tasks = defaultdict(list)
    for result in graded:
        if result.cost_usd is None:
            return None
        tasks[result.task].append(result.cost_usd)
    return mean_interval([(math.fsum(costs), len(costs)) for costs in tasks.values()])


def _passes(kinds: Counter[tuple[bool, ...]], k: int) -> Passes:
    enough = {attempts: count for attempts, count in kinds.items() if len(attempts) >= k}
    tasks = sum(enough.values())

    def mean(value: Callable[[tuple[bool, ...]], float]) -> float:
        return math.fsum(count * value(attempts) for attempts, count in enough.items()) / tasks

    any_of = mean(lambda attempts: pass_at_k(sum(attempts), len(attempts), k))
    return Passes(
        tasks=tasks,
        pass_at_k=any_of,
        interval=wilson(any_of, tasks),
        pass_hat_k=mean(lambda attempts: pass_hat_k(sum(attempts), len(attempts), k)),
        first_k=mean(lambda attempts: any(attempts[:k])),
    )
