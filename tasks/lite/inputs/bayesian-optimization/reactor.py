"""A made-up simulator of a batch reaction."""

import math


def batch_yield(temperature: float, minutes: float) -> float:
    """The yield in percent, at a temperature in degrees Celsius."""
    formed = 1 - math.exp(-minutes * 0.08 * math.exp((temperature - 90) / 25))
    left = math.exp(-minutes * 0.004 * math.exp((temperature - 90) / 12))
    return 100 * formed * left
