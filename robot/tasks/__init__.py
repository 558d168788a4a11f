"""Robot tasks by name. Each module offers TASK, a `RobotTask`, and loads only when asked for."""

from learner.errors import unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.tasks.base import RobotTask

BUILT_IN = {
    "forage": "robot.tasks.forage",
}


def load_task(task: "dict[str, Any]") -> "RobotTask":
    if task["name"] not in BUILT_IN:
        raise unknown("robot task", task["name"], BUILT_IN)
    return __import__(BUILT_IN[task["name"]], fromlist=["TASK"]).TASK
