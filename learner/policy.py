"""What a learner knows, as a document that can be saved and carried to another run."""

import math
from array import array

from learner import storage
from learner.catalogue import resolve
from learner.contracts import Learner
from learner.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

LARGEST = 1e300  # entry of a table: learning on from there cannot overflow
FIELDS = {
    "task": dict,
    "learner": dict,
    "percepts": int,
    "actions": int,
    "percept_names": list,
    "action_names": list,
    "steps": int,
    "tables": dict,
}


def snapshot(
    learner: Learner,
    task: "Mapping[str, Any]",
    choice: "Mapping[str, Any]",
    steps: int,
    world: "Mapping[str, Any] | None" = None,
) -> "dict[str, Any]":
    """`task` and `choice` name the task and the learner. `world`, as in a log's header, names the rules."""
    document = live_snapshot(learner, task, choice, steps, world)
    return dict(document, tables={name: table.tolist() for name, table in document["tables"].items()})


def live_snapshot(
    learner: Learner,
    task: "Mapping[str, Any]",
    choice: "Mapping[str, Any]",
    steps: int,
    world: "Mapping[str, Any] | None",
) -> "dict[str, Any]":
    """For saving at once. Its tables are the learner's own arrays, since lists are four times the size."""
    content = {
        "task": dict(task),
        "learner": dict(choice),
        "percepts": learner.percepts,
        "actions": learner.actions,
        "percept_names": world["percept_names"] if world else [],
        "action_names": world["action_names"] if world else [],
        "steps": steps,
        "tables": learner.memory(),
    }
    return storage.stamp("policy", content)


def load(path: str) -> "dict[str, Any]":
    return check(storage.load(path, "policy"), path)


def check(policy: "Any", source: str) -> "dict[str, Any]":
    """The policy, marked with the `source` that messages blame. `restore` checks its tables."""
    for field, kind in FIELDS.items():
        if not (isinstance(policy, dict) and isinstance(policy.get(field), kind)):
            raise BadInput('{}: the field "{}" is missing or wrong.'.format(source, field))
    if type(policy["steps"]) is not int or not 0 <= policy["steps"] < 2**63:
        raise BadInput('{}: the field "steps" should be a whole number from 0.'.format(source))
    for field in ("task", "learner"):
        if not (
            isinstance(policy[field].get("name"), str) and isinstance(policy[field].get("options"), dict)
        ):
            raise BadInput('{}: the field "{}" needs a "name" and "options".'.format(source, field))
    try:
        resolve(policy["learner"])
    except BadInput as problem:
        raise BadInput('{}, field "learner": {}'.format(source, problem)) from None
    return dict(policy, source=source)


def restore(learner: Learner, policy: "dict[str, Any]") -> None:
    """Fill the learner's tables. They are checked here, so that an error names the table at fault."""
    source = policy.get("source", "The policy")
    if (policy["percepts"], policy["actions"]) != (learner.percepts, learner.actions):
        raise BadInput(
            "{} has {} percepts and {} actions, but this task has {} and {}.".format(
                source, policy["percepts"], policy["actions"], learner.percepts, learner.actions
            )
        )
    for name, table in learner.memory().items():
        if name not in policy["tables"]:
            raise BadInput(
                '{} has no table "{}". Was it made by a learner with other options?'.format(source, name)
            )
        try:
            saved = array(table.typecode, policy["tables"][name])
        except (TypeError, OverflowError):
            saved = None
        if saved is None or len(saved) != len(table) or not all(map(math.isfinite, saved)):
            raise BadInput('{}: the table "{}" should hold {} numbers.'.format(source, name, len(table)))
        low, high = learner.bounds(name.rpartition("/")[2])
        low, high = max(low, -LARGEST), min(high, LARGEST)
        if saved and not low <= min(saved) <= max(saved) <= high:
            raise BadInput('{}: the table "{}" should lie from {} to {}.'.format(source, name, low, high))
        table[:] = saved
