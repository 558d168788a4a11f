"""Plans: what a run is asked to do, checked in full before anything moves."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bricklearn.tasks import Plan, Task, default_learner, has_robot, resolve_task
from learner import catalogue, policy
from learner.errors import BadInput
from robot.log_reader import open_log
from robot.run import EVENTS, LOG, PLAN, POLICY, load_plan, save_plan

DEFAULT_ACTIONS = 1000
RUNS = Path("runs")
LOCK = ".lock"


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
    start = _starting_policy(request.start, task) if request.start else None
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
    from bricklearn.settings import check_wiring, load_settings
    from robot.commands import parse_wiring

    settings = load_settings(request.config, request.wiring)
    if not has_robot(task):
        if backend != "sim" or request.wiring or request.commands:
            raise BadInput(f"{task['name']} has no robot in it: leave out the options that are about one.")
        return {}
    declared = parse_wiring(request.commands, "--commands") if request.commands else None
    check_wiring(task, settings, declared)
    return {"settings": settings, "declared": declared, "calibration": None}


def _starting_policy(source: Path, task: Task) -> dict[str, Any]:
    start = policy.load(str(source / POLICY if source.is_dir() else source))
    if start["task"]["name"] != task["name"]:
        raise BadInput(f"{source} holds a policy for {start['task']['name']!r}, not for {task['name']!r}.")
    return start


def new_run(plan: Plan, out: Path | None) -> Path:
    """Make a folder that holds the plan: `out`, or the next free one in ./runs."""
    if out:
        refuse_taken(out)
    folder = writable_folder(out, plan["task"]["name"])
    with _refusing_disk(folder):
        save_plan(str(folder), plan)
    return folder


def refuse_taken(out: Path) -> None:
    if any((out / name).exists() for name in (PLAN, LOG, POLICY)):
        raise BadInput(f"{out} already holds a run. Add --resume to continue it, or choose another --out.")


def discard_unstarted(folder: Path) -> None:
    """Take back `new_run`, if nothing has been logged since, so that the corrected command can be run."""
    if not (folder / LOG).exists():
        for name in (PLAN, EVENTS, LOCK):
            (folder / name).unlink(missing_ok=True)
        for empty in (folder, RUNS) if folder.parent == RUNS else (folder,):
            with suppress(OSError):
                empty.rmdir()


def writable_folder(out: Path | None, name: str) -> Path:
    """Make `out`, or else the first free folder among ./runs/NAME-1, NAME-2 and so on."""
    with _refusing_disk(out or RUNS):
        (out or RUNS).mkdir(parents=True, exist_ok=True)
        stem, number = re.sub(r"[^\w-]+", "-", name)[:60], 0
        while not out:
            number += 1
            with suppress(FileExistsError):
                (RUNS / f"{stem}-{number}").mkdir()
                out = RUNS / f"{stem}-{number}"
    return out


@contextmanager
def _refusing_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write to {folder}: {error.strerror}.") from None


def recent_runs(parent: Path = RUNS) -> list[Path]:
    """The runs in a folder, the one written to last first."""
    return sorted(
        (path.parent for path in parent.glob(f"*/{PLAN}")),
        key=lambda folder: max(path.stat().st_mtime_ns for path in folder.glob("*.json*")),
        reverse=True,
    )


def latest_run(task: str | None = None) -> Path:
    name = task and resolve_task(task)["name"]
    for folder in recent_runs():
        if name in (None, load_plan(str(folder))["task"]["name"]):
            return folder
    raise BadInput(f"There is no {task + ' ' if task else ''}run in ./{RUNS}. Name its folder with --out.")


def resumed_plan(request: Request, folder: Path) -> Plan:
    """The plan of an earlier run. Only --actions, the total to reach, may differ from what it began with."""
    plan = load_plan(str(folder))
    task = plan["task"]
    robot_part = (
        _robot_part(request, task, plan["backend"])
        if request.config or request.wiring or request.commands
        else {}
    )
    given = {
        "task": request.task and resolve_task(request.task),
        "learner": request.learner and catalogue.resolve(request.learner),
        "seed": request.seed,
        "settings": robot_part.get("settings") if request.config or request.wiring else None,
        "declared": robot_part.get("declared"),
        "start": request.start and _starting_policy(request.start, task),
    }
    for field, value in given.items():
        if value is not None and value != plan.get(field):
            name = {"declared": "commands", "start": "policy to start from"}.get(field, field)
            raise BadInput(
                f"{folder} began with another choice of {name}, which --resume cannot change. Leave it out."
            )
    if request.actions:
        done = sum(1 for _ in open_log(str(folder)).lines()) if (folder / LOG).exists() else 0
        if request.actions < done:
            raise BadInput(f"{folder} has {done:,} actions already, and --actions is the total to reach.")
        plan["actions"] = request.actions
    return plan


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Hold a run's folder, so that no second process writes into it and a viewer can tell it is live."""
    from filelock import FileLock, Timeout

    with _refusing_disk(folder):
        try:
            held = FileLock(folder / LOCK, timeout=0.5).acquire()  # a viewer holds it for an instant
        except Timeout:
            raise BadInput(f"{folder} is being written by another bricklearn. Stop that one first.") from None
    with held:
        yield


def is_live(folder: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        if (folder / LOCK).exists():
            with FileLock(folder / LOCK, timeout=0):
                pass
    except Timeout:
        return True
    except OSError:
        pass
    return False
