import pytest

from mlagentbench.report.statistics import interval


def test_one_attempt_a_task_gives_wilsons_interval():
    assert interval([(1, 1)] * 29 + [(0, 1)] * 39) == pytest.approx((0.316, 0.545), abs=0.0005)


def test_repeats_that_always_agree_add_nothing():
    assert interval([(5, 5)] * 29 + [(0, 5)] * 39) == pytest.approx(
        interval([(1, 1)] * 29 + [(0, 1)] * 39)
    )


def test_repeats_that_differ_narrow_the_interval():
    low, high = interval([(2, 5)] * 34 + [(3, 5)] * 34)
    assert 0.44 < low < 0.5 < high < 0.56
