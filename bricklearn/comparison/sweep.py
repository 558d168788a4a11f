"""Lists of option values: `q:alpha=0.1,0.3,gamma=0.9` stands for two learners."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

from learner.catalogue import resolve
from learner.errors import BadInput

MAX_LEARNERS = 1000


def expand(named: Sequence[Any]) -> list[Any]:
    """Every learner that the texts and classes stand for. A text without lists stays as typed."""
    learners = [learner for each in named for learner in (_expand(each) if isinstance(each, str) else [each])]
    _check_count(len(learners))
    return learners


def label(learner: Any) -> str:
    """A class, or a `partial` of one, is spelt like a name with options."""
    if isinstance(learner, str):
        return learner
    given = learner.keywords if isinstance(learner, partial) else {}
    options = ",".join(f"{key}={value}" for key, value in given.items())
    return f"{resolve(learner)['name']}:{options}".removesuffix(":")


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
