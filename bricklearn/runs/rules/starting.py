"""`--from`: carrying rules into a new run, each to the percept and action that it was learned for."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bricklearn.runs.rules.learned import policy_of
from bricklearn.runs.rules.reordering import reorder
from bricklearn.tasks import difference_in_meaning, is_task_file, outline_of
from learner import catalogue, policy
from learner.contracts import Learner
from learner.errors import BadInput
from robot.documents import Outline, TaskChoice
from robot.runs.log_reader import open_log
from robot.runs.plan import LOG, POLICY

Policy = dict[str, Any]

NAMES_SHOWN = 3


def starting_policy(source: Path, task: TaskChoice) -> Policy:
    """The rules of a run or a policy file, numbered as this task numbers its percepts and actions."""
    start, world = _read(source), outline_of(task)
    try:
        difference = difference_in_meaning(start["task"], task)
    except BadInput as problem:
        raise BadInput(f'{source}, field "task": {problem}') from None
    if difference:
        raise BadInput(f"{source} holds a policy for {difference}.")
    if not start["percept_names"] and (is_task_file(task) or is_task_file(start["task"])):
        _check_same_source(source, start, task)
    percepts = _places(source, "percepts", start["percept_names"], world["percept_names"])
    actions = _places(source, "actions", start["action_names"], world["action_names"])
    taught = _restored(start, start["learner"], world)
    if percepts or actions:
        percepts, actions = percepts or range(taught.percepts), actions or range(taught.actions)
        start["tables"] = reorder(taught, percepts, actions)
        if not _knows_the_same(taught, _restored(start, start["learner"], world), percepts, actions):
            raise BadInput(
                f"{source} has its percepts or actions in another order, which "
                f"{start['learner']['name']!r} cannot follow. Put them in the order that they had."
            )
    return start | {"task": task} | {key: world[key] for key in ("percept_names", "action_names")}


def check_learner(start: Policy, choice: dict[str, Any], task: TaskChoice) -> None:
    """Refuse a learner that would not take over what the policy knows."""
    name, world = start["learner"]["name"], outline_of(task)
    if choice["name"] != name:
        raise BadInput(
            f"The policy in --from was learned by {name!r}, not {choice['name']!r}. Leave out --learner."
        )
    before, now = (
        catalogue.resolve(each, world["actions"])["options"] for each in (start["learner"], choice)
    )
    if changed := ",".join(f"{key}={now[key]}".lower() for key in now if now[key] != before[key]):
        taught, heir = _restored(start, start["learner"], world), _restored(start, choice, world)
        if not _knows_the_same(taught, heir, range(taught.percepts), range(taught.actions)):
            raise BadInput(
                f"{name}:{changed} would not use the rules in --from. Leave out those options, or --from."
            )


def _read(source: Path) -> Policy:
    """A run's policy or log stands for the run."""
    folder = source.parent if source.name in (LOG, POLICY) else source
    if (folder / LOG).is_file():
        return policy.check(policy_of(open_log(str(folder))), str(folder))
    return policy.load(str(source / POLICY if source.is_dir() else source))


def _check_same_source(source: Path, start: Policy, task: TaskChoice) -> None:
    if "source" not in task or start["task"].get("source") != task["source"]:
        raise BadInput(
            f"{source} does not name its percepts and actions, so its rules cannot be matched to those of "
            f"{task['name']}. Give --from the folder of its run, whose log names them."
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


def _restored(start: Policy, choice: dict[str, Any], world: Outline) -> Learner:
    learner = catalogue.make_learner(choice, world["percepts"], world["actions"], 0, world["agents"])
    policy.restore(learner, start)
    return learner


def _knows_the_same(old: Learner, new: Learner, percepts: Sequence[int], actions: Sequence[int]) -> bool:
    return all(
        old.strength(percept, action) == new.strength(percepts[percept], actions[action])
        for percept, action in itertools.product(range(old.percepts), range(old.actions))
    )
