"""Two runs, paired by task."""

from fractions import Fraction
from typing import Literal

from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError
from mlagentbench.report import metrics
from mlagentbench.report.configurations import ConfigurationRate, configuration_rates, other_images
from mlagentbench.report.statistics import Interval, paired_interval, sign_flip_test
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


def compare(a: StoredRun, b: StoredRun, protocol: str) -> Comparison:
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
    first, second = titles([a, b])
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
    )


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
