"""Estimators, intervals and tests. docs/statistics.md gives the reasons for each.

The task is the unit throughout: attempts at one task are alike, so they are not independent.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist

Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)
_MOST_ADDITIONS = 10**8


def wilson(rate: float, size: float) -> Interval:
    """The 95% Wilson score interval."""
    shrink = 1 + _Z**2 / size
    centre = (rate + _Z**2 / (2 * size)) / shrink
    half = _Z * math.sqrt(max(0, rate * (1 - rate)) / size + _Z**2 / (4 * size**2)) / shrink
    return (0.0 if rate == 0 else centre - half), (1.0 if rate == 1 else centre + half)


def interval(tasks: Sequence[tuple[int, int]]) -> Interval:
    """A 95% interval from each task's (solved, attempts).

    This is Wilson's, at the sample size that the variance between tasks implies, with Korn and
    Graubard's correction for few tasks. That size lies between the tasks' number and the attempts'.
    """
    total = sum(attempts for _, attempts in tasks)
    rate, count = sum(solved for solved, _ in tasks) / total, len(tasks)
    # Kish's size: as many as the tasks, if they have equal attempts, and otherwise fewer.
    fewest = total**2 / sum(attempts**2 for _, attempts in tasks)
    if total == count or count == 1 or rate in (0, 1):
        return wilson(rate, fewest)
    variance = _clustered_variance(tasks)
    effective = min(rate * (1 - rate) / variance, total) if variance else total
    return wilson(rate, max(effective * (_Z / _t(count - 1)) ** 2, fewest))


def mean_interval(tasks: Sequence[tuple[float, int]]) -> Interval | None:
    """For an amount that can't be negative."""
    return (found := t_interval(tasks)) and (max(0.0, found[0]), found[1])


def t_interval(tasks: Sequence[tuple[float, int]]) -> Interval | None:
    """A 95% t interval for the mean of an amount, from each task's (sum, attempts)."""
    if len(tasks) < 2:
        return None
    mean = math.fsum(amount for amount, _ in tasks) / sum(attempts for _, attempts in tasks)
    variance = _clustered_variance(tasks)
    half = _t(len(tasks) - 1) * math.sqrt(variance) if variance else 0
    return mean - half, mean + half


def pass_at_k(solved: int, attempts: int, k: int) -> float:
    """The chance that any of k attempts succeeds, estimated without bias."""
    return 1 - math.comb(attempts - solved, k) / math.comb(attempts, k)


def pass_hat_k(solved: int, attempts: int, k: int) -> float:
    """The chance that all of k attempts succeed, estimated without bias."""
    return math.comb(solved, k) / math.comb(attempts, k)


def paired_interval(differences: Sequence[Fraction]) -> Interval:
    """A 95% interval for the mean of differences in rate, one a task.

    One gain and one loss are added first. For single attempts, that is Bonett and Price's interval.
    """
    values = [*map(float, differences), 1, -1]
    mean = sum(values) / len(values)
    half = _Z * math.sqrt(sum((value - mean) ** 2 for value in values)) / len(values)
    return max(-1.0, mean - half), min(1.0, mean + half)


def sign_flip_test(differences: Sequence[Fraction]) -> tuple[float, bool]:
    """The two-sided p-value of the paired permutation test, and whether it is exact.

    Where every difference is 0, 1 or -1, this is McNemar's exact test.
    """
    import numpy
    from scipy.stats import binom

    scale = math.lcm(*(difference.denominator for difference in differences))
    whole = [int(difference * scale) for difference in differences if difference]
    if not sum(whole):
        return 1.0, True
    sizes = Counter(map(abs, whole))
    lesser = min(sum(n for n in whole if n > 0), -sum(n for n in whole if n < 0))
    if len(sizes) == 1:
        return min(1.0, 2 * float(binom.cdf(lesser // abs(whole[0]), len(whole), 0.5))), True
    if len(whole) * lesser > _MOST_ADDITIONS:
        return math.erfc(abs(sum(whole)) / math.sqrt(2 * sum(n * n for n in whole))), False
    # The chance of each total of the positive differences, as far as the one that was seen.
    chances = numpy.zeros(lesser + 1)
    chances[0] = 1
    for size in sizes.elements():
        chances[size:] += chances[:-size].copy()
        chances /= 2
    return min(1.0, 2 * float(chances.sum())), True


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is held, however they depend."""
    adjusted, largest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = largest = max(largest, min(1, (len(p_values) - rank) * p_values[place]))
    return adjusted


def frontier(points: Sequence[tuple[float, float]]) -> list[bool]:
    """For each (cost, rate): whether no other is as cheap and as good, and better in one way.

    A run that solves nothing is never on it.
    """
    return [
        rate > 0 and not any(c <= cost and r >= rate and (c, r) != (cost, rate) for c, r in points)
        for cost, rate in points
    ]


def _clustered_variance(tasks: Sequence[tuple[float, int]]) -> float:
    total, count = sum(attempts for _, attempts in tasks), len(tasks)
    mean = math.fsum(amount for amount, _ in tasks) / total
    spread = math.fsum((amount - mean * attempts) ** 2 for amount, attempts in tasks)
    return count / (count - 1) * spread / total**2


def _t(freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
