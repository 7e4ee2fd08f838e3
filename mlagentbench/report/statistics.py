"""Intervals for success rates."""

import math
from collections.abc import Sequence
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(rate: float, size: float) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    shrink = 1 + _Z**2 / size
    centre = (rate + _Z**2 / (2 * size)) / shrink
    half = _Z * math.sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2)) / shrink
    return (0.0 if rate == 0 else centre - half), (1.0 if rate == 1 else centre + half)


def interval(tasks: Sequence[tuple[int, int]]) -> tuple[float, float]:
    """A 95% interval from each task's (solved, attempts).

    Attempts at one task are alike, so they count for less than as many tasks would. This is
    Wilson's interval at the sample size that the variance between tasks implies.
    """
    total = sum(attempts for _, attempts in tasks)
    rate, count = sum(solved for solved, _ in tasks) / total, len(tasks)
    if total == count or count == 1 or rate in (0, 1):
        return wilson(rate, count)
    spread = sum((solved - rate * attempts) ** 2 for solved, attempts in tasks)
    variance = count / (count - 1) * spread / total**2
    effective = rate * (1 - rate) / variance if variance else total
    return wilson(rate, min(max(effective, count), total))
