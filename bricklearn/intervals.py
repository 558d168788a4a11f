"""Scores over seeds, summed up as Agarwal and colleagues (2021) advise."""

from typing import NamedTuple

import numpy as np

RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def interquartile_mean(scores: np.ndarray) -> np.ndarray:
    """The mean of the middle half, along the first axis."""
    quarter = len(scores) // 4
    return np.sort(scores, axis=0)[quarter : len(scores) - quarter].mean(axis=0)


def estimate(scores: np.ndarray) -> Estimate:
    """The interquartile mean, with a 95% percentile bootstrap interval that is the same on every call.

    SciPy's bootstrap gives the same, but takes longer to import than most comparisons take to run.
    """
    picks = np.random.default_rng(0).integers
    resampled = [interquartile_mean(scores[picks(len(scores), size=len(scores))]) for _ in range(RESAMPLES)]
    return Estimate(float(interquartile_mean(scores)), *np.percentile(resampled, (2.5, 97.5)).tolist())
