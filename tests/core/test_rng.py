import statistics
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.rng import BODY, LEARNER, MAX_SEED, WORLD, Random


@given(st.integers(0, MAX_SEED), st.integers(1, 10**6))
def test_draws_stay_in_range(seed, count):
    rng = Random(seed)
    assert 0 <= rng.below(count) < count
    assert 0 <= rng.random() < 1
    assert abs(rng.gauss(0, 1)) < 3.46


def test_neighbouring_seeds_and_streams_are_unrelated():
    firsts = {
        stream: [Random(seed, stream).random() for seed in range(4000)] for stream in (LEARNER, WORLD, BODY)
    }
    assert abs(statistics.correlation(firsts[LEARNER], firsts[WORLD])) < 0.05
    assert abs(statistics.correlation(firsts[BODY][1:], firsts[BODY][:-1])) < 0.05
    assert statistics.fmean(firsts[WORLD]) == pytest.approx(0.5, abs=0.02)


def test_successive_draws_fill_a_grid_evenly():
    rng = Random(0)
    cells = Counter((rng.below(5), rng.below(5)) for _ in range(25_000))
    assert sum((count - 1000) ** 2 / 1000 for count in cells.values()) < 52  # chi-squared, p = 0.001


def test_gauss_has_the_mean_and_deviation_asked_for():
    rng = Random(0)
    draws = [rng.gauss(10, 2) for _ in range(20_000)]
    assert (statistics.fmean(draws), statistics.stdev(draws)) == pytest.approx((10, 2), abs=0.05)
