"""Plans: what a run is asked to do, checked in full before anything moves."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bricklearn.tasks import load_task, resolve_task
from learner import catalogue, policy
from learner.errors import BadInput
from robot.description import parse_wiring, spell_wiring
from robot.documents import Backend, Plan, Settings, TaskChoice, Wiring
from robot.runs.plan import POLICY
from robot.tasks.task import RobotTask
from robot.wheeled.commands import MOTORS, STANDARD_WIRING, parse_wheeled_wiring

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


def make_plan(request: Request, backend: Backend = "sim") -> Plan:
    from bricklearn.settings import load_settings

    choice = resolve_task(request.task or "forage")
    task = load_task(choice)
    start = starting_policy(request.start, choice) if request.start else None
    plan: Plan = {
        "task": choice,
        "learner": catalogue.resolve(start["learner"] if start else task.learner),
        "seed": request.seed or 0,
        "budget": request.actions or DEFAULT_ACTIONS,
        "backend": backend,
        "start": start,
    }
    settings = load_settings(request.config)
    if isinstance(task, RobotTask):
        plan = _with_robot(plan, task, settings, request)
    elif backend != "sim" or request.wiring or request.commands:
        raise BadInput(f"{choice['name']} has no robot in it: leave out the options that are about one.")
    return with_learner(plan, request.learner) if request.learner else plan


def with_learner(plan: Plan, choice: str | dict[str, Any]) -> Plan:
    learner, start = catalogue.resolve(choice), plan["start"]
    if start and learner["name"] != start["learner"]["name"]:
        raise BadInput(
            f"The policy in --from was learned by {start['learner']['name']!r}, not {learner['name']!r}. "
            "Leave out --learner."
        )
    return plan | {"learner": learner}


def _with_robot(plan: Plan, task: RobotTask, settings: Settings, request: Request) -> Plan:
    built = read_wiring(task, request.wiring, "--wiring")
    settings["sim"]["wiring"] = built or task.wiring or settings["sim"]["wiring"]
    plan = plan | {
        "robot": task.describe(settings["robot"]),
        "settings": settings,
        "declared_wiring": read_wiring(task, request.commands, "--commands"),
        "stored_calibration": None,
    }
    check_wiring(plan, task)
    return plan


def read_wiring(task: RobotTask, text: str | None, option: str) -> Wiring | None:
    """The value of an option that wires this task's motors."""
    if text is None:
        return None
    if not task.wiring:
        return parse_wheeled_wiring(text, option)
    try:
        return parse_wiring(text, list(task.wiring))
    except BadInput as problem:
        raise BadInput(f"{option}: {problem}") from None


def check_wiring(plan: Plan, task: RobotTask) -> None:
    """Refuse a body that the task could never drive."""
    name, built, declared = plan["task"]["name"], plan["settings"]["sim"]["wiring"], plan["declared_wiring"]
    usual = task.wiring or parse_wiring(STANDARD_WIRING, MOTORS)
    if not (declared or task.learns_wiring) and any(built[motor] != usual.get(motor) for motor in built):
        raise BadInput(f"{name} does not learn its wiring. Give --commands too, the same as --wiring.")
    for motor in task.describe(plan["settings"]["robot"])["motors"]:
        if declared and motor not in declared:
            raise BadInput(f"--commands: {name} needs the {motor} too, as in {spell_wiring(usual)}.")


def starting_policy(source: Path, task: TaskChoice) -> dict[str, Any]:
    start = policy.load(str(source / POLICY if os.path.isdir(source) else source))
    if start["task"]["name"] != task["name"]:
        raise BadInput(f"{source} holds a policy for {start['task']['name']!r}, not for {task['name']!r}.")
    return start
