"""Options and settings that were given, but that can have no effect on a run. None is dropped in silence."""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from bricklearn.config.request import Request
from bricklearn.config.wirings import SETTING, from_settings
from learner import catalogue, options
from robot.description import is_wheeled, sensors_of
from robot.documents import Plan
from robot.tasks.forage.task import ForageTask
from robot.tasks.task import RobotTask, Task
from sim.bodies.wheeled.mounts import LOOKING_DOWN

WHEELED_SETTINGS = (
    "robot.judge robot.wheel_mm robot.track_mm robot.wedged_after sim.lamp.* sim.sensors.* sim.track.* "
    "sim.randomise.* sim.arena.*_cm sim.arena.window_* sim.arena.obstacles sim.body.*_cm sim.body.*_deg "
    "sim.body.slip sim.body.imbalance sim.body.catch sim.floor.* sim.start.* sim.places"
)


def unused_settings(path: Path, written: list[str], plan: Plan, task: Task, request: Request) -> list[str]:
    """A line for each reason why some of the settings that are `written` in a file are not used."""
    lines, left = [], list(written)
    for patterns, reason in _exclusions(plan, task, request):
        if unused := [key for key in left if any(fnmatchcase(key, pattern) for pattern in patterns.split())]:
            lines.append(f"{path}: {reason}, so this is not used: {', '.join(unused)}.")
            left = [key for key in left if key not in unused]
    if "sim.places" in left:
        lines += (
            f"{path}: {line}" for line in unused_places(plan["settings"]["sim"], plan["robot"]["senses"])
        )
    return lines


def unused_places(sim: dict[str, Any], sensors: Collection[str]) -> Iterator[str]:
    for place in sim["places"]:
        if place["sensor"].lower() not in map(str.lower, sensors):
            yield (
                f"the task has no sensor called {place['sensor']!r}, so its place is not used. "
                f"It has: {', '.join(sensors) or 'none'}."
            )


def _exclusions(plan: Plan, task: Task, request: Request) -> Iterator[tuple[str, str]]:
    name = plan["task"]["name"]
    if not isinstance(task, RobotTask):
        yield "*", f"{name} has no robot in it"
        return
    settings = plan["settings"]["robot"]
    others = (f"robot.{key}" for key in ForageTask.own_settings if key not in task.own_settings)
    yield " ".join(others), f"{name} has its own actions, senses and reset"
    if request.commands:
        yield SETTING, "--commands is given"
    elif not from_settings(plan, task):
        yield SETTING, f"{name} has other motors"
    if plan["backend"] == "sim":
        personal = (f"robot.{key}" for key in ("judge", "reset") if settings[key] == "person")
        yield " ".join(personal), "nobody can reach a simulated robot"
        yield "robot.cable_wait_s", "a simulated robot has no cables"
    else:
        yield "sim.*", "this robot is not the simulator's"
    if plan["robot"].get("body") == "crawler":
        idle = [each for each in WHEELED_SETTINGS.split() if each != "sim.sensors.*"]
        yield " ".join([*idle, "sim.bench.*"]), f"the robot of {name} is a crawler"
        return
    yield "sim.crawler.*", f'{name} does not have BODY = "crawler"'
    if not is_wheeled(plan["robot"]["motors"]):
        yield WHEELED_SETTINGS, f"the robot of {name} has no wheels"
        return
    yield "sim.bench.*", f"the robot of {name} has wheels"
    if task.declared_wiring(plan):
        yield "robot.judge", "the wiring is declared"
    if all(sensor.kind not in LOOKING_DOWN for sensor in sensors_of(plan["robot"]["senses"])):
        yield "sim.track.*", f"{name} does not look at the floor"
    if plan["settings"]["sim"]["floor"]["map"].strip():
        yield "sim.arena.*_cm", "the map gives the arena its size"
    else:
        yield "sim.floor.tile_cm", "there is no map"


def unused_learner_options(text: str) -> list[str]:
    """A line for each option in a learner's text that another of its options makes idle."""
    name, given = options.parse(text)
    declared, chosen = catalogue.options_of(name), catalogue.resolve(text)["options"]
    return [
        f"{name}:{key} is not used with select={chosen['select']}. It is for select={wanted}."
        for key in given
        if (wanted := declared[key].selection) and chosen.get("select", wanted) != wanted
    ]
