"""Runs, paired by task."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError
from mlagentbench.report import metrics
from mlagentbench.report.configurations import ConfigurationRate, configuration_rates, other_images
from mlagentbench.report.statistics import (
    Interval,
    holm,
    paired_interval,
    sign_flip_test,
    t_interval,
)
from mlagentbench.report.summary import titles
from mlagentbench.runs.reader import StoredRun


class Side(Record):
    """Over the shared tasks, each of which weighs the same."""

    run: str
    title: str
    complete: bool
    privileges: tuple[str, ...]
    success_rate: float
    cost_per_episode_usd: float | None
    crashed: int
    """Episodes in which the agent crashed."""
    unpaired: list[str]
    """Its graded tasks that the other run lacks."""
    configurations: list[ConfigurationRate]
    stand_ins: int = 0


class Flip(Record):
    task: str
    a: tuple[int, int]
    b: tuple[int, int]
    """Solved, and attempts."""


class Comparison(Record):
    """The difference is b's rate less a's."""

    protocol: str
    a: Side
    b: Side
    shared_tasks: int
    difference: float
    interval: Interval
    p_value: float
    test: Literal["exact McNemar", "exact sign-flip", "approximate sign-flip"]
    gained: list[Flip]
    lost: list[Flip]
    other_requests: list[str]
    """Left out, since the two runs have different tasks under these ids."""
    other_checks: list[str]
    """Paired, though their checks, set-ups or limits differ."""
    other_images: list[str]
    """Those that the two runs had in different versions."""
    cost_difference_usd: float | None = None
    """For an episode, with each task weighing the same."""
    cost_interval: Interval | None = None


class Pair(Comparison):
    adjusted_p_value: float


class Comparisons(Record):
    protocol: str
    correction: Literal["Holm"] = "Holm"
    pairs: list[Pair]
    left_out: list[str]
    """Why each other pair could not be tested."""


def compare_many(
    runs: Sequence[StoredRun],
    protocol: str,
    *,
    against_first: bool = False,
    names: Sequence[str] = (),
) -> Comparisons:
    """Every pair, with p-values that are corrected for their number."""
    named = list(zip(runs, names or titles(runs), strict=True))
    pairs = itertools.combinations(named, 2)
    found, left_out = [], []
    for (a, first), (b, second) in itertools.islice(
        pairs, len(runs) - 1 if against_first else None
    ):
        try:
            found.append(compare(a, b, protocol, (first, second)))
        except InputError as error:
            left_out.append(str(error))
    adjusted = zip(found, holm([one.p_value for one in found]), strict=True)
    tested = [Pair(**dict(one), adjusted_p_value=p) for one, p in adjusted]
    return Comparisons(protocol=protocol, pairs=tested, left_out=left_out)


def compare(a: StoredRun, b: StoredRun, protocol: str, names: Sequence[str] = ()) -> Comparison:
    before, after = (metrics.outcomes(stored.graded, protocol) for stored in (a, b))
    both = [task for task in before if task in after]
    requests = [stored.digests(stored.run.request_of) for stored in (a, b)]
    checks = [stored.digests(stored.run.task_of) for stored in (a, b)]
    other = [task for task in both if requests[0][task] != requests[1][task]]
    if not (shared := sorted(set(both) - set(other))):
        why = "; those with the same ids have other requests or repositories" * bool(other)
        raise InputError(f"{a.path} and {b.path} share no task with a {protocol} verdict{why}")
    pairs = [Flip(task=task, a=_tally(before[task]), b=_tally(after[task])) for task in shared]
    differences = [Fraction(*pair.b) - Fraction(*pair.a) for pair in pairs]
    p_value, exact = sign_flip_test(differences)
    single = all(pair.a[1] == pair.b[1] == 1 for pair in pairs)
    first, second = names or titles([a, b])
    costs = _cost_differences(a, b, shared)
    sides = _side(a, first, before, shared), _side(b, second, after, shared)
    return Comparison(
        protocol=protocol,
        a=sides[0],
        b=sides[1],
        shared_tasks=len(shared),
        difference=float(sum(differences) / len(shared)),
        interval=paired_interval(differences),
        p_value=p_value,
        test="exact McNemar" if single else "exact sign-flip" if exact else "approximate sign-flip",
        gained=[pair for pair, change in zip(pairs, differences, strict=True) if change > 0],
        lost=[pair for pair, change in zip(pairs, differences, strict=True) if change < 0],
        other_requests=other,
        other_checks=[task for task in shared if checks[0][task] != checks[1][task]],
        other_images=other_images(side.configurations for side in sides),
        cost_difference_usd=statistics.fmean(costs) if costs else None,
        cost_interval=t_interval([(cost, 1) for cost in costs]),
    )


def _cost_differences(a: StoredRun, b: StoredRun, shared: list[str]) -> list[float]:
    """None at all if any cost is unknown."""
    means, wanted = [], set(shared)
    for stored in (a, b):
        costs = defaultdict(list)
        for result in (result for result in stored.graded if result.task in wanted):
            if result.cost_usd is None:
                return []
            costs[result.task].append(result.cost_usd)
        means.append({task: statistics.fmean(own) for task, own in costs.items()})
    return [means[1][task] - means[0][task] for task in shared]


def _tally(attempts: dict[int, bool]) -> tuple[int, int]:
    return sum(attempts.values()), len(attempts)


def _side(stored: StoredRun, title: str, found: metrics.Outcomes, shared: list[str]) -> Side:
    paired = set(shared)
    episodes = [result for result in stored.graded if result.task in paired]
    cost = metrics.total_cost(episodes)
    return Side(
        run=str(stored.path),
        title=title,
        complete=stored.complete,
        privileges=stored.run.settings.privileges,
        success_rate=float(sum(Fraction(*_tally(found[task])) for task in shared) / len(shared)),
        cost_per_episode_usd=None if cost is None else cost / len(episodes),
        crashed=sum(result.ended_by == "agent_crash" for result in episodes),
        unpaired=[task for task in found if task not in paired],
        configurations=configuration_rates(stored.run, episodes),
        stand_ins=len(set(stored.run.stand_ins).intersection(shared)),
    )
