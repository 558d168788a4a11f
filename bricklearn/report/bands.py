"""Learning curves with 95% intervals, from running totals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bricklearn.intervals import bootstrap, mean
from bricklearn.strict_json import rounded

Series = dict[str, Any]  # as web/common/chart.js draws it

BATCHES, WINDOW = 60, 10
FEWEST_STEPS = 2 * WINDOW


def numbers(values: Sequence[float] | np.ndarray) -> list[float]:
    return [rounded(value) for value in values]


def moving_rate(steps: Sequence[float], totals: Sequence[float], per: float) -> Series:
    """The gain per `per` actions, averaged over a moving window. Batch means give the interval."""
    edges = np.linspace(0, steps[-1], min(BATCHES, int(steps[-1])) + 1)
    rates = np.diff(np.interp(edges, steps, totals)) / np.diff(edges) * per
    return _band((edges[:-WINDOW] + edges[WINDOW:]) / 2, sliding_window_view(rates, WINDOW).T)


def mean_of(lines: Sequence[Series]) -> Series:
    """The mean of independent runs, where they all have values, with its interval."""
    start, end = max(line["x"][0] for line in lines), min(line["x"][-1] for line in lines)
    across = np.linspace(start, end, 100 if start < end else 0)
    return _band(across, np.array([np.interp(across, line["x"], line["y"]) for line in lines]))


def _band(across: np.ndarray, samples: np.ndarray) -> Series:
    """`samples` has a column for each place `across`."""
    means, low, high = bootstrap(samples, mean)
    return {"x": numbers(across), "y": numbers(means), "low": numbers(low), "high": numbers(high)}
