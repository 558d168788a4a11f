"""Matching an earlier run's percepts and actions to those of a task, by name."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bricklearn.tasks import difference_in_meaning
from learner.errors import BadInput
from robot.documents import Outline, TaskChoice

NAMES_SHOWN = 3


class Places(NamedTuple):
    """The new number of each old percept and action. Empty if none has moved, or they have no names."""

    percepts: Sequence[int]
    actions: Sequence[int]


def match(source: Path, old: TaskChoice, names: Mapping[str, Any], new: TaskChoice, world: Outline) -> Places:
    """`names` holds the `percept_names` and `action_names` of the old task, and `world` those of the new."""
    try:
        difference = difference_in_meaning(old, new)
    except BadInput as problem:
        raise BadInput(f'{source}, field "task": {problem}') from None
    if difference:
        raise BadInput(f"{source} holds a policy for {difference}.")
    return Places(
        _places(source, "percepts", names["percept_names"], world["percept_names"]),
        _places(source, "actions", names["action_names"], world["action_names"]),
    )


def _places(source: Path, kind: str, before: list[Any], now: list[str]) -> Sequence[int]:
    """The new number of each old name. Empty if nothing has moved, or there are no names to go by."""
    if before == now or not (before and now):
        return []
    before = list(map(str, before))
    places = {name: number for number, name in enumerate(now)}
    if sorted(before) == sorted(now) and len(places) == len(now):
        return [places[name] for name in before]
    lost, gained = sorted(set(before) - set(now)), sorted(set(now) - set(before))
    found = [
        f" Only {side} has {', '.join(map(repr, names[:NAMES_SHOWN]))}."
        for side, names in (("the policy", lost), ("the task", gained))
        if names
    ]
    raise BadInput(f"{source} holds a policy for other {kind} than this task's.{''.join(found)}")
