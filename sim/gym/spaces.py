"""Numbers the observations of a Gymnasium space, so that a table can hold them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from learner.errors import BadInput

BINNING = ("bins", "low", "high")
MAX_PERCEPTS = 10**7
UNBOUNDED = 1e30  # Gymnasium's environments write "no limit" as infinity, or as the largest float32


@dataclass(frozen=True)
class Numbering:
    """`number` gives each observation one of `count` numbers, or raises ValueError if it is out of range."""

    count: int
    number: Callable[[Any], int]


def number_observations(space: Space[Any], binning: Mapping[str, Any]) -> Numbering:
    """`binning` holds the options `bins`, `low` and `high`, which only a Box may have."""
    if isinstance(space, spaces.Box) and "bins" in binning:
        return _binned(space, binning)
    numbering = _discrete(space)
    if binning:
        raise BadInput(f"its observations are discrete already, so leave out {' and '.join(binning)}")
    return numbering


def _discrete(space: Space[Any]) -> Numbering:
    match space:
        case spaces.Discrete():
            return _whole(int(space.n), int(space.start))
        case spaces.MultiDiscrete():
            ranges = zip(space.nvec.ravel().tolist(), space.start.ravel().tolist(), strict=True)
            return _combined([_whole(*each) for each in ranges], _flat)
        case spaces.MultiBinary():
            return _combined([_whole(2, 0)] * math.prod(space.shape), _flat)
        case spaces.Tuple():
            return _combined([_discrete(part) for part in space], tuple)
        case spaces.Dict():
            keys = list(space)
            return _combined([_discrete(space[key]) for key in keys], lambda seen: map(seen.get, keys))
        case spaces.Box():
            raise BadInput(
                f"it observes a Box of shape {space.shape}, and a table needs discrete observations. "
                "If that Box is all it observes, cut each number into bins by adding :bins=6 to the task"
            )
    raise BadInput(f"it observes a {type(space).__name__}, and a table needs discrete observations")


def _flat(observation: Any) -> list[Any]:
    return np.ravel(observation).tolist()


def _whole(count: int, start: int) -> Numbering:
    def number(value: Any) -> int:
        index = int(value) - start
        if not 0 <= index < count:
            raise ValueError(f"it observed {value}, outside its own range of {start} to {start + count - 1}")
        return index

    return _limited(count, number)


def _combined(parts: list[Numbering], split: Callable[[Any], Any]) -> Numbering:
    """The parts are the digits of one number, the first the most significant."""

    def number(observation: Any) -> int:
        total = 0
        for part, value in zip(parts, split(observation), strict=True):
            total = total * part.count + part.number(value)
        return total

    count = 1
    for part in parts:
        count = _limited(count * part.count, number).count
    return Numbering(count, number)


def _limited(count: int, number: Callable[[Any], int]) -> Numbering:
    if count > MAX_PERCEPTS:
        raise BadInput(f"it has more than {MAX_PERCEPTS:,} different observations, which is the limit")
    return Numbering(count, number)


def _binned(box: spaces.Box, binning: Mapping[str, Any]) -> Numbering:
    size = math.prod(box.shape)
    counts = _per_number("bins", binning["bins"], size)
    lows = _per_number("low", binning["low"], size) if "low" in binning else _flat(box.low)
    highs = _per_number("high", binning["high"], size) if "high" in binning else _flat(box.high)
    return _combined([_bins(*each) for each in zip(range(size), counts, lows, highs, strict=True)], _flat)


def _per_number(option: str, given: Any, size: int) -> list[float]:
    try:
        values = [float(value) for value in str(given).split("/")]
    except ValueError:
        values = []
    if len(values) not in (1, size):
        raise BadInput(f"{option} must be one number, or {size} with / between them, not {given!r}")
    return values * (size // len(values))


def _bins(position: int, bins: float, low: float, high: float) -> Numbering:
    if not (bins >= 1 and bins.is_integer()):
        raise BadInput(f"bins must be whole numbers from 1, not {bins:g}")
    if bins == 1:
        return Numbering(1, lambda _: 0)
    if not -UNBOUNDED < low < high < UNBOUNDED:
        raise BadInput(
            f"number {position + 1} of its observation runs from {low:g} to {high:g}, which cannot be cut "
            "into bins. Give the range with low= and high=, each one number or several with / between them"
        )
    last, scale = int(bins) - 1, bins / (high - low)
    return _limited(last + 1, lambda value: int(min(max((value - low) * scale, 0), last)))
