"""95% intervals by the bootstrap, and scores summed up as Agarwal and colleagues (2021) advise."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
MOST_AT_ONCE = 10**6  # resampled numbers


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def interquartile_mean(scores: np.ndarray) -> np.ndarray:
    """The mean of the middle half, along the first axis."""
    quarter = len(scores) // 4
    return np.sort(scores, axis=0)[quarter : len(scores) - quarter].mean(axis=0)


def mean(scores: np.ndarray) -> np.ndarray:
    return scores.mean(axis=0)


def estimate(scores: np.ndarray) -> Estimate:
    """The interquartile mean, with its interval."""
    return Estimate(*map(float, bootstrap(scores, interquartile_mean)))


def bootstrap(
    samples: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A statistic along the first axis, and the ends of its interval, which are the same on every call.

    The percentiles of few samples lie too close: those of two hold the truth only half the time. So they
    are widened by about the ratio of Student's interval to theirs (Hesterberg, 2015), which for n samples
    is near n / (n - 1.8). Samples that are never negative give no negative end.

    SciPy has a bootstrap, but takes longer to import than most comparisons take to run.
    """
    count, picks = len(samples), np.random.default_rng(0).integers
    batches = np.array_split(range(RESAMPLES), min(1 + RESAMPLES * samples.size // MOST_AT_ONCE, RESAMPLES))
    resampled = np.concatenate(
        [statistic(samples[picks(count, size=(count, len(each)))]) for each in batches]
    )
    value, widening = statistic(samples), count / (count - 1.8) if count > 1 else 0
    low, high = value + widening * (np.percentile(resampled, (2.5, 97.5), axis=0) - value)
    return value, np.maximum(low, 0) if samples.min(initial=0) >= 0 else low, high
