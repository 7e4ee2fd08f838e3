import itertools
import random
from fractions import Fraction

import numpy
import pytest
from scipy import stats

from mlagentbench.report import statistics
from mlagentbench.report.statistics import (
    frontier,
    interval,
    mean_interval,
    paired_interval,
    pass_at_k,
    pass_hat_k,
    sign_flip_test,
)

TRIALS = 1500


def singles(solved, size):
    return [(1, 1)] * solved + [(0, 1)] * (size - solved)


def flips(gained, lost, same=0):
    return [Fraction(1)] * gained + [Fraction(-1)] * lost + [Fraction(0)] * same


def coverage(draw, truth):
    generator = numpy.random.default_rng(0)
    return numpy.mean(
        [low <= truth <= high for low, high in (draw(generator) for _ in range(TRIALS))]
    )


def test_29_of_68():
    assert interval(singles(29, 68)) == pytest.approx((0.316, 0.545), abs=0.0005)


@pytest.mark.parametrize("size", [1, 2, 7, 68])
def test_one_attempt_a_task_gives_scipys_wilson_interval(size):
    for solved in range(size + 1):
        theirs = stats.binomtest(solved, size).proportion_ci(method="wilson")
        assert interval(singles(solved, size)) == pytest.approx(tuple(theirs))


def test_repeats_that_always_agree_add_nothing():
    assert interval([(5, 5)] * 29 + [(0, 5)] * 39) == pytest.approx(interval(singles(29, 68)))


def test_repeats_that_differ_narrow_the_interval():
    low, high = interval([(2, 5)] * 34 + [(3, 5)] * 34)
    assert 0.44 < low < 0.5 < high < 0.56


@pytest.mark.parametrize(("tasks", "repeats"), [(6, 5), (20, 3), (68, 1), (68, 5)])
@pytest.mark.parametrize("shape", [(0.2, 0.3), (0.3, 2.7), (2, 2), (40, 10)], ids=str)
def test_the_rates_interval_covers_the_truth(tasks, repeats, shape):
    """Each task's own chance is from a beta distribution of that shape."""

    def draw(generator):
        solved = generator.binomial(repeats, generator.beta(*shape, tasks))
        return interval([(int(number), repeats) for number in solved])

    # With few tasks that are much alike, it errs on the wide side.
    assert 0.93 <= coverage(draw, shape[0] / sum(shape)) <= (0.97 if tasks == 68 else 0.999)


def test_without_clustering_it_would_not():
    def draw(generator):
        return interval(singles(generator.binomial(5, generator.beta(0.2, 0.3, 68)).sum(), 340))

    assert coverage(draw, 0.4) < 0.75


def test_the_interval_of_a_mean_is_scipys_for_single_attempts():
    costs = [0.31, 0.52, 0.11, 0.93, 0.48]
    theirs = stats.ttest_1samp(costs, 0).confidence_interval()
    assert mean_interval([(cost, 1) for cost in costs]) == pytest.approx(tuple(theirs))
    assert mean_interval([(3 * cost, 3) for cost in costs]) == pytest.approx(tuple(theirs))
    assert mean_interval([(1.5, 3)]) is None


def test_the_costs_interval_covers_the_truth():
    def draw(generator):
        costs = generator.gamma(4, generator.gamma(2, 0.5, (68, 1)) / 4, (68, 3))
        return mean_interval([(total, 3) for total in costs.sum(axis=1).tolist()])

    assert 0.925 <= coverage(draw, 1) <= 0.965


@pytest.mark.parametrize("solved", range(6))
@pytest.mark.parametrize("k", [1, 2, 5])
def test_pass_at_k_is_the_mean_over_every_choice_of_k_attempts(solved, k):
    choices = list(itertools.combinations([True] * solved + [False] * (5 - solved), k))
    assert pass_at_k(solved, 5, k) == pytest.approx(sum(map(any, choices)) / len(choices))
    assert pass_hat_k(solved, 5, k) == pytest.approx(sum(map(all, choices)) / len(choices))


def test_both_estimates_are_unbiased():
    chances = stats.binom.pmf(range(9), 8, 0.3)
    assert chances @ [pass_at_k(n, 8, 3) for n in range(9)] == pytest.approx(1 - 0.7**3)
    assert chances @ [pass_hat_k(n, 8, 3) for n in range(9)] == pytest.approx(0.3**3)


def test_the_paired_interval_of_a_worked_example():
    """Fagerland, Lydersen and Laake (2014): 21 children, of whom one changed one way and seven the other."""
    assert paired_interval(flips(1, 7, 13)) == pytest.approx((-0.508, -0.013), abs=0.0005)


@pytest.mark.parametrize(("tasks", "repeats"), [(10, 1), (68, 1), (20, 5), (68, 3)])
@pytest.mark.parametrize("gain", [0, 0.3])
def test_the_paired_interval_covers_the_truth(tasks, repeats, gain):
    def draw(generator):
        chances = generator.beta(0.4, 0.6, tasks)
        a, b = generator.binomial(repeats, [chances, chances + gain * (1 - chances)]).tolist()
        return paired_interval([(y - x) / repeats for x, y in zip(a, b, strict=True)])

    assert coverage(draw, gain * 0.6) >= 0.93


@pytest.mark.parametrize(("gained", "lost"), [(1, 7), (12, 3), (0, 1), (4, 4), (600, 520)])
def test_single_attempts_get_mcnemars_exact_test(gained, lost):
    theirs = stats.binomtest(gained, gained + lost).pvalue
    assert sign_flip_test(flips(gained, lost, 9)) == (pytest.approx(theirs), True)


@pytest.mark.parametrize("seed", range(8))
def test_repeats_get_scipys_exact_permutation_test(seed):
    draw = random.Random(seed)
    differences = [Fraction(draw.randint(-2, 3), draw.choice([3, 4])) for _ in range(11)]
    sample = [[int(12 * difference) for difference in differences]]
    theirs = stats.permutation_test(sample, numpy.sum, permutation_type="samples")
    assert sign_flip_test(differences) == (pytest.approx(theirs.pvalue), True)


def test_a_test_too_large_to_be_exact_says_so_and_is_close(monkeypatch):
    draw = random.Random(0)
    differences = [Fraction(draw.randint(-5, 6), 6) for _ in range(300)]
    exact, _ = sign_flip_test(differences)
    monkeypatch.setattr(statistics, "_MOST_ADDITIONS", 10)
    assert sign_flip_test(differences) == (pytest.approx(exact, rel=0.1), False)


def test_the_frontier_keeps_ties_and_drops_what_is_beaten():
    points = [(1, 0.2), (2, 0.5), (2, 0.5), (2, 0.4), (3, 0.5), (9, 0.6), (1.5, 0.1)]
    assert frontier(points) == [True, True, True, False, False, True, False]
