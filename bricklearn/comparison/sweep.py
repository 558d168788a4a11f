"""Lists of option values: `q:alpha=0.1,0.3,gamma=0.9` stands for two learners."""

import math
from itertools import product

from learner.errors import BadInput

MAX_LEARNERS = 1000


def expand(texts: list[str]) -> list[str]:
    """Every learner that the texts stand for. One without lists keeps its text as typed."""
    learners = [learner for text in texts for learner in _expand(text)]
    _check_count(len(learners))
    return learners


def _expand(text: str) -> list[str]:
    name, _, rest = text.partition(":")
    options: list[list[str]] = []
    for part in filter(None, map(str.strip, rest.split(","))):
        if "=" in part or not options:
            options.append([part])
        else:
            options[-1].append(f"{options[-1][0].partition('=')[0]}={part}")
    count = math.prod(map(len, options))
    _check_count(count)
    return [text] if count == 1 else [f"{name}:{','.join(choice)}" for choice in product(*options)]


def _check_count(count: int) -> None:
    if count > MAX_LEARNERS:
        raise BadInput(f"That sweep has {count:,} learners, and the limit is {MAX_LEARNERS:,}.")
