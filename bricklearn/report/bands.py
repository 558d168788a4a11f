"""Learning curves with 95% intervals, from running totals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bricklearn.strict_json import rounded

Series = dict[str, Any]  # as web/chart.js draws it

BATCHES, WINDOW = 60, 10
FEWEST_STEPS = 2 * WINDOW


def numbers(values: Sequence[float] | np.ndarray) -> list[float]:
    return [rounded(value) for value in values]


def moving_rate(steps: Sequence[float], totals: Sequence[float], per: float) -> Series:
    """The gain per `per` actions, averaged over a moving window. Batch means give the interval."""
    edges = np.linspace(0, steps[-1], min(BATCHES, int(steps[-1])) + 1)
    rates = np.diff(np.interp(edges, steps, totals)) / np.diff(edges) * per
    windows = sliding_window_view(rates, WINDOW)
    means = windows.mean(axis=1)
    margins = _margins(windows.T)
    return _band((edges[:-WINDOW] + edges[WINDOW:]) / 2, means, margins, never_negative=rates.min() >= 0)


def mean_of(lines: Sequence[Series]) -> Series:
    """The mean of independent runs, where they all have values, with Student's interval."""
    start, end = max(line["x"][0] for line in lines), min(line["x"][-1] for line in lines)
    across = np.linspace(start, end, 100 if start < end else 0)
    values = np.array([np.interp(across, line["x"], line["y"]) for line in lines])
    margins = _margins(values)
    return _band(across, values.mean(axis=0), margins, never_negative=values.min(initial=0) >= 0)


def student_t(freedom: int) -> float:
    """The two-sided 95% point. With t = sqrt(freedom) * tan(a), the density is cos(a) ** (freedom - 1)."""
    edges = np.linspace(0, np.pi / 2, 2001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return float(np.sqrt(freedom) * np.tan(np.interp(0.95, mass / mass[-1], edges[1:])))


def _margins(samples: np.ndarray) -> np.ndarray:
    """Half the width of the interval for each column's mean."""
    return student_t(len(samples) - 1) * samples.std(axis=0, ddof=1) / np.sqrt(len(samples))


def _band(across: np.ndarray, means: np.ndarray, margins: np.ndarray, never_negative: bool) -> Series:
    low = np.maximum(means - margins, 0) if never_negative else means - margins
    return {"x": numbers(across), "y": numbers(means), "low": numbers(low), "high": numbers(means + margins)}
