"""Plans: what a run is asked to do, checked in full before anything moves."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bricklearn.tasks import Plan, Task, default_learner, has_robot, resolve_task
from learner import catalogue, policy
from learner.errors import BadInput
from robot.runs.run import POLICY
from robot.wheeled.commands import STANDARD_WIRING, parse_wiring

DEFAULT_ACTIONS = 1000


@dataclass(frozen=True)
class Request:
    """The options that `train` and `deploy` share. None is "not given", which matters when resuming."""

    task: str | None = None
    learner: str | None = None
    actions: int | None = None
    seed: int | None = None
    config: Path | None = None
    wiring: str | None = None
    commands: str | None = None
    start: Path | None = None


def make_plan(request: Request, backend: str = "sim") -> Plan:
    task = resolve_task(request.task or "forage")
    start = starting_policy(request.start, task) if request.start else None
    plan = {
        "task": task,
        "seed": request.seed or 0,
        "actions": request.actions or DEFAULT_ACTIONS,
        "backend": backend,
        "start": start,
        **_robot_part(request, task, backend),
    }
    return with_learner(plan, request.learner or (start["learner"] if start else default_learner(task)))


def with_learner(plan: Plan, choice: str | dict[str, Any]) -> Plan:
    learner, start = catalogue.resolve(choice), plan["start"]
    if start and learner["name"] != start["learner"]["name"]:
        raise BadInput(
            f"The policy in --from was learned by {start['learner']['name']!r}, not {learner['name']!r}. "
            "Leave out --learner."
        )
    return plan | {"learner": learner}


def _robot_part(request: Request, task: Task, backend: str) -> dict[str, Any]:
    from bricklearn.settings import load_settings

    settings = load_settings(request.config, request.wiring)
    if not has_robot(task):
        if backend != "sim" or request.wiring or request.commands:
            raise BadInput(f"{task['name']} has no robot in it: leave out the options that are about one.")
        return {}
    declared = parse_wiring(request.commands, "--commands") if request.commands else None
    check_wiring(task, settings["sim"]["wiring"], declared)
    return {"settings": settings, "declared": declared, "calibration": None}


def check_wiring(task: Task, built: dict[str, Any], declared: dict[str, Any] | None) -> None:
    """Refuse a body that the task could never drive. Only `forage` does not take its wiring on trust."""
    from robot.tasks import load_task

    standard = parse_wiring(STANDARD_WIRING, "")
    if not declared and task["name"] != "forage" and any(built[motor] != standard[motor] for motor in built):
        raise BadInput(
            f"{task['name']} does not learn its wiring. Give --commands too, the same as --wiring."
        )
    if declared and len(declared) < load_task(task).motors:
        raise BadInput(f"--commands: {task['name']} needs the hand too, as in {STANDARD_WIRING}.")


def starting_policy(source: Path, task: Task) -> dict[str, Any]:
    start = policy.load(str(source / POLICY if os.path.isdir(source) else source))
    if start["task"]["name"] != task["name"]:
        raise BadInput(f"{source} holds a policy for {start['task']['name']!r}, not for {task['name']!r}.")
    return start
