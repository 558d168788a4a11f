"""From the TASK that a user types to a world, whatever its kind."""

import os
from typing import Any

from bricklearn.config.text_files import read_text
from learner import options
from learner.contracts import World
from learner.errors import BadInput, unknown
from learner.rng import WORLD, Random
from sim.worlds.catalogue import WORLDS, world_module

Task = dict[str, Any]  # "name" and "options"; a task file adds its "source", a map its "attachments"
Plan = dict[str, Any]  # docs/log-format.md lists its fields

GYM = "gym:"


def resolve_task(text: str) -> Task:
    """Check a TASK, and fill in its defaults."""
    text = text.strip()
    if text.lower().startswith(GYM):
        from sim.gym.world import resolve_gym

        return resolve_gym(text[len(GYM) :])
    if text.lower().endswith(".py"):
        from bricklearn.config.task_files import resolve_task_file

        return resolve_task_file(text)
    name, given = options.parse(text)
    if name in WORLDS:
        module = world_module(name)
        task: Task = {"name": name, "options": options.resolve(name, module.OPTIONS, given)}
        if hasattr(module, "attachments"):
            task["attachments"] = module.attachments(task["options"], read_text)
        return task
    from robot.tasks import BUILT_IN

    if name not in BUILT_IN:
        if os.path.isfile(text):
            raise BadInput(f"A task file's name ends in .py. If {text} is a map, write grid:map={text}")
        raise unknown("task", name, [*BUILT_IN, *WORLDS])
    return {"name": name, "options": options.resolve(name, {}, given)}


def is_gym(task: Task) -> bool:
    return task["name"].startswith(GYM)


def has_robot(task: Task) -> bool:
    return "source" in task or not (is_gym(task) or task["name"] in WORLDS)


def default_learner(task: Task) -> str:
    if has_robot(task):
        from robot.tasks import load_task

        return load_task(task).learner
    return "ps" if is_gym(task) else world_module(task["name"]).LEARNER


def make_world(task: Task, seed: int) -> World:
    """A world that has no robot in it."""
    if is_gym(task):
        from sim.gym.world import build_gym

        return build_gym(task, seed)
    arguments = task["options"] | task.get("attachments", {})
    return world_module(task["name"]).build(Random(seed, WORLD), **arguments)
