"""The wiring that a user declares, and the simulated body that is built to match it."""

from bricklearn.config.request import Request
from learner.errors import BadInput
from robot.description import parse_wiring, spell_wiring
from robot.documents import Plan, Wiring
from robot.tasks.task import RobotTask
from robot.wheeled.commands import MOTORS, STANDARD_WIRING, parse_wheeled_wiring

SETTING = "robot.wiring"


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


def read_setting(text: str) -> Wiring:
    """The setting serves every task, so its motors may have any names. They come back in lower case."""
    return parse_wiring(text, [part.partition("=")[0] for part in "".join(text.lower().split()).split(",")])


def from_settings(plan: Plan, task: RobotTask) -> Wiring | None:
    """What the settings say of the motors that this task knows, if anything."""
    kept = read_setting(plan["settings"]["robot"]["wiring"] or "")
    return {motor: kept[motor.lower()] for motor in task.wiring or MOTORS if motor.lower() in kept} or None


def wire(plan: Plan, task: RobotTask, request: Request) -> None:
    """Fill in a new plan's declared wiring, and how its simulated body is built."""
    built = read_wiring(task, request.wiring, "--wiring")
    declared, source = read_wiring(task, request.commands, "--commands"), "--commands"
    if declared is None:
        declared, source = from_settings(plan, task), SETTING
    if request.relearn and (declared or not task.learns_wiring):
        why = (
            f"{source} declares the wiring"
            if declared
            else f"{plan['task']['name']} does not learn its wiring"
        )
        raise BadInput(f"--relearn has nothing to learn: {why}.")
    plan["declared_wiring"], plan["relearn"] = declared, request.relearn
    check_declared(plan, task, source)
    body = plan["settings"]["sim"]["wiring"] = built or declared or _usual(task)
    plan["settings"]["sim"]["named_body"] = plan["robot"].get("body", "")
    if plan["backend"] != "sim" or (task.learns_wiring and not declared):
        return
    driven = declared or _usual(task)
    if any(body.get(motor, driven[motor]) != driven[motor] for motor in plan["robot"]["motors"]):
        raise BadInput(
            f"--wiring builds the body as {spell_wiring(body)}, but {source} says {spell_wiring(driven)}. "
            "Make them agree, or leave --wiring out."
            if declared
            else f"{plan['task']['name']} does not learn its wiring. Give --commands too, just the same."
        )
    if not task.wiring:  # we build this robot, so we know it
        plan["declared_wiring"] = driven


def check_declared(plan: Plan, task: RobotTask, source: str) -> None:
    """A declared wiring must have every motor that the task drives."""
    declared = plan["declared_wiring"]
    for motor in task.describe(plan["settings"]["robot"])["motors"]:
        if declared is not None and motor not in declared:
            raise BadInput(
                f"{source}: {plan['task']['name']} needs the {motor} too, as in {spell_wiring(_usual(task))}."
            )


def _usual(task: RobotTask) -> Wiring:
    return task.wiring or parse_wiring(STANDARD_WIRING, MOTORS)
