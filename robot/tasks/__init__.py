"""Robot tasks by name. A module offers TASK or is written as a task file, and loads only when asked for."""

from learner.errors import unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.tasks.base import RobotTask

BUILT_IN = {
    "forage": "robot.tasks.forage.world",
    "line": "robot.tasks.line",
    "wander": "robot.tasks.wander",
}

_loaded = {}  # type: dict[str, RobotTask]  # compiled code is tied to a task's classes, so each is made once


def load_task(task: "dict[str, Any]") -> "RobotTask":
    name = task["name"]
    if "source" in task:
        from robot.tasks.task_file import TaskFile

        return TaskFile(name, task["source"])
    if name not in BUILT_IN:
        raise unknown("robot task", name, BUILT_IN)
    if name not in _loaded:
        names = vars(__import__(BUILT_IN[name], fromlist=["TASK"]))
        if "TASK" in names:
            return names["TASK"]
        from robot.tasks.scripted import ScriptedTask

        _loaded[name] = ScriptedTask(names)
    return _loaded[name]
