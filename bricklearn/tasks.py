"""From the TASK that a user types to a `Task`. Only this file tells the kinds of task apart."""

import os

from bricklearn.config.text_files import read_text
from learner import options
from learner.contracts import World
from learner.errors import BadInput, unknown
from learner.rng import WORLD, Random
from robot.documents import TaskChoice
from robot.tasks import BUILT_IN, load_robot_task
from robot.tasks.task import Task
from sim.worlds.catalogue import WORLDS, world_module

GYM = "gym:"


class WorldTask(Task):
    """One of the benchmark worlds."""

    def __init__(self, choice: TaskChoice) -> None:
        self.module = world_module(choice["name"])
        self.learner = self.module.LEARNER
        self.arguments = choice["options"] | choice.get("attachments", {})

    def build(self, seed: int) -> World:
        return self.module.build(Random(seed, WORLD), **self.arguments)


class GymTask(Task):
    def __init__(self, choice: TaskChoice) -> None:
        self.choice = choice

    def build(self, seed: int) -> World:
        from sim.gym.world import build_gym

        return build_gym(self.choice, seed)


def resolve_task(text: str) -> TaskChoice:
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
        choice: TaskChoice = {"name": name, "options": options.resolve(name, module.OPTIONS, given)}
        if hasattr(module, "attachments"):
            choice["attachments"] = module.attachments(choice["options"], read_text)
        return choice
    if name not in BUILT_IN:
        if os.path.isfile(text):
            raise BadInput(f"A task file's name ends in .py. If {text} is a map, write grid:map={text}")
        raise unknown("task", name, [*BUILT_IN, *WORLDS])
    return {"name": name, "options": options.resolve(name, {}, given)}


def checked_choice(choice: TaskChoice) -> TaskChoice:
    """A stored choice, which may have been edited, with defaults for the options that it lacks."""
    name = choice["name"]
    if name in WORLDS:
        module = world_module(name)
        if bool(choice.get("attachments")) != hasattr(module, "attachments"):
            raise BadInput('the field "task.attachments" does not fit the task.')
        return choice | {"options": options.resolve(name, module.OPTIONS, choice["options"])}
    if not ("source" in choice or name in BUILT_IN or name.startswith(GYM)):
        raise unknown("task", name, [*BUILT_IN, *WORLDS])
    return choice


def runs_users_code(choice: TaskChoice) -> bool:
    """Whether loading it would: a task file does, and so does `gym:MODULE:ID`."""
    return "source" in choice or choice["name"].count(":") > 1


def load_task(choice: TaskChoice) -> Task:
    if "source" in choice or choice["name"] in BUILT_IN:
        return load_robot_task(choice)
    return GymTask(choice) if choice["name"].startswith(GYM) else WorldTask(choice)


def make_world(choice: TaskChoice, seed: int) -> World:
    """A world that has no robot in it."""
    return load_task(choice).build(seed)
