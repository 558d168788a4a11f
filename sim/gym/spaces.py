"""Numbers the observations of a Gymnasium space, so that a table can hold them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from learner.errors import BadInput

BINNING = ("bins", "low", "high")
MAX_PERCEPTS = 10**7
GIVE_THE_RANGE = "Give the range with low= and high=, each one number or several with / between them"
UNBOUNDED = 1e30  # Gymnasium's environments write "no limit" as infinity, or as the largest float32


@dataclass(frozen=True)
class Numbering:
    """`number` gives each observation one of `count` numbers, or raises ValueError if it is out of range."""

    count: int
    number: Callable[[Any], int]

    def __post_init__(self) -> None:
        if self.count > MAX_PERCEPTS:
            raise BadInput(
                f"it has more than {MAX_PERCEPTS:,} different observations, which is the limit. "
                "The numbers of a Box can be cut into fewer with bins=, where 1 ignores a number"
            )


def number_observations(space: Space[Any], binning: Mapping[str, Any]) -> Numbering:
    """`binning` holds the options `bins`, `low` and `high`. They run over the numbers of every Box in it."""
    boxes = list(_boxes(space))
    if binning and not boxes:
        raise BadInput(f"its observations are discrete already, so leave out {' and '.join(binning)}")
    return _numbering(space, _box_numbers(boxes, binning))


def _boxes(space: Space[Any]) -> Iterator[spaces.Box]:
    match space:
        case spaces.Box():
            yield space
        case spaces.Tuple() | spaces.OneOf() | spaces.Dict():
            for part in space.values() if isinstance(space, spaces.Dict) else space.spaces:
                yield from _boxes(part)


def _numbering(space: Space[Any], box_numbers: Iterator[Numbering]) -> Numbering:
    match space:
        case spaces.Discrete():
            return _whole(int(space.n), int(space.start))
        case spaces.MultiDiscrete():
            return _combined(list(map(_whole, _flat(space.nvec), _flat(space.start))), _flat)
        case spaces.MultiBinary():
            return _combined([_whole(2, 0)] * math.prod(space.shape), _flat)
        case spaces.Box():
            return _combined(list(islice(box_numbers, space.low.size)), _flat)
        case spaces.Tuple():
            return _combined([_numbering(part, box_numbers) for part in space], list)
        case spaces.Dict():
            parts = [_numbering(part, box_numbers) for part in space.values()]
            return _combined(parts, lambda seen: [seen[key] for key in space])
        case spaces.OneOf():
            return _either([_numbering(part, box_numbers) for part in space.spaces])
        case spaces.Text():
            return _text(space)
    raise BadInput(f"it observes a {type(space).__name__}, and a table needs a limited set of observations")


def _flat(observation: Any) -> list[Any]:
    return np.ravel(observation).tolist()


def _whole(count: int, start: int) -> Numbering:
    def number(value: Any) -> int:
        if not start <= value < start + count:
            raise ValueError(f"it observed {value}, outside its own range of {start} to {start + count - 1}")
        if (whole := int(value)) != value:
            raise ValueError(f"it observed {value}, where its own space has only whole numbers")
        return whole - start

    return Numbering(count, number)


def _combined(parts: list[Numbering], split: Callable[[Any], list[Any]]) -> Numbering:
    """The parts are the digits of one number, the first the most significant."""

    def number(observation: Any) -> int:
        total, values = 0, split(observation)
        if len(values) != len(parts):
            raise ValueError(f"it observed {len(values)} value(s), where its own space has {len(parts)}")
        for part, value in zip(parts, values, strict=True):
            total = total * part.count + part.number(value)
        return total

    count = 1
    for part in parts:
        count = Numbering(count * part.count, number).count
    return Numbering(count, number)


def _either(parts: list[Numbering]) -> Numbering:
    """An observation is the index of a part, and a value of that part."""
    firsts, which = [0, *accumulate(part.count for part in parts)], _whole(len(parts), 0).number
    return Numbering(firsts[-1], lambda seen: firsts[which(seen[0])] + parts[seen[0]].number(seen[1]))


def _text(space: spaces.Text) -> Numbering:
    letters = sorted(space.character_set)
    letter, lengths = Numbering(len(letters), letters.index), range(space.min_length, space.max_length + 1)
    words = _either([_combined([letter] * length, list) for length in lengths])
    return Numbering(words.count, lambda seen: words.number((len(seen) - space.min_length, seen)))


def _box_numbers(boxes: list[spaces.Box], binning: Mapping[str, Any]) -> Iterator[Numbering]:
    """Whole numbers need no bins: each value has its own."""
    are_whole = [box.low.dtype.kind != "f" for box in boxes for _ in range(box.low.size)]
    given = {option: _per_number(option, binning[option], len(are_whole)) for option in binning}
    lows = given.get("low") or [
        low for box in boxes for low in _bounds(box.low, box.bounded_below, -math.inf)
    ]
    highs = given.get("high") or [
        high for box in boxes for high in _bounds(box.high, box.bounded_above, math.inf)
    ]
    for position, (is_whole, low, high) in enumerate(zip(are_whole, lows, highs, strict=True)):
        if "bins" in given:
            yield _bins(position, given["bins"][position], low, high)
        elif not is_whole:
            raise BadInput(
                "it observes a Box of real numbers, and a table needs discrete observations. "
                "Cut each number into bins with the option bins, as in gym:MountainCar-v0:bins=6"
            )
        elif math.isinf(high - low):
            raise BadInput(f"number {position + 1} of its observation has no limit. {GIVE_THE_RANGE}")
        elif given:
            yield _bins(position, float(high - low + 1), low - 0.5, high + 0.5)
        else:
            yield _whole(int(high) - int(low) + 1, int(low))


def _bounds(bounds: np.ndarray, are_set: np.ndarray, otherwise: float) -> list[float]:
    """A Box of whole numbers keeps the largest that it can in place of infinity."""
    return _flat(np.where(are_set, bounds, otherwise))


def _per_number(option: str, given: Any, size: int) -> list[float]:
    try:
        values = [float(value) for value in (given if isinstance(given, list) else str(given).split("/"))]
    except (ValueError, TypeError, OverflowError):
        values = []
    if len(values) not in (1, size) or not values:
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
            f"into bins. {GIVE_THE_RANGE}"
        )
    last, scale = int(bins) - 1, bins / (high - low)

    def number(value: float) -> int:
        if math.isnan(value):
            raise ValueError(f"number {position + 1} of its observation is nan")
        return int(min(max((value - low) * scale, 0), last))

    return Numbering(last + 1, number)
