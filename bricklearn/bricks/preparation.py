"""`doctor` and `calibrate`, each for ev3dev and for stock firmware."""

import json
from typing import Any

from bricklearn.bricks import checkup
from bricklearn.bricks.checkup import Check
from bricklearn.bricks.classroom import Visit, visit_all
from bricklearn.bricks.stock import stock_robot
from bricklearn.config import calibrations
from bricklearn.terminal import TerminalPerson
from deploy import installation
from deploy.address import Address
from deploy.attached import AttachedProgram
from deploy.brick import HOME, PROGRAM, Brick, CardTrouble, shell_line
from deploy.bundle import our_program
from learner import storage
from learner.errors import BadInput, BricklearnError, RunFailed
from robot.documents import Plan
from robot.runs.plan import PLAN
from robot.tasks import load_robot_task

CALIBRATING = f"{HOME}/calibrating"


def examine(brick: str, plan: Plan, yes: bool) -> list[Check]:
    """It moves nothing, and leaves the current version current."""
    if robot := stock_robot(brick):
        try:
            return checkup.serial_checks(robot.survey(), plan)
        except RunFailed as error:
            return [Check("link", False, "none", str(error))]
    checks: list[Check] = []

    async def job(visit: Visit, brick: Brick) -> None:
        round_trip = await brick.round_trip()
        checks.append(Check("link", True, f"round trip {round_trip * 1000:.0f} ms"))
        staged = await installation.stage(brick, our_program(), visit.tell)
        facts = await brick.query(shell_line(staged.folder, *PROGRAM, "probe"))
        facts |= {"round_trip": round_trip, "busy": facts["busy"] or await brick.is_busy()}
        checks[:] = checkup.ev3dev_checks(facts, plan)

    (visit,) = visit_all([Address.parse(brick)], yes, job)
    if visit.stopped:
        raise KeyboardInterrupt
    return _with_failure(checks, visit.error) if visit.error else checks


def _with_failure(checks: list[Check], error: BricklearnError) -> list[Check]:
    if isinstance(error, BadInput):
        raise error
    if isinstance(error, CardTrouble):
        return [*checks, Check("disk", False, "cannot be written", str(error))]
    if checks and type(error) is RunFailed:
        return [*checks, Check("python", False, "cannot run the program", str(error))]
    return [Check("link", False, "none", str(error))]


def calibrate(brick: str, plan: Plan, yes: bool) -> dict[str, Any]:
    """Measure how the robot sees, and keep that for its later runs."""
    if robot := stock_robot(brick):
        task = load_robot_task(plan["task"])
        with TerminalPerson(yes) as person, task.open(robot, plan, person) as session:
            session.plan = calibrations.recalibrating(plan, robot.identity)
            measured = task.calibrate(session)
        return _kept(robot.identity, plan, measured)

    async def job(visit: Visit, brick: Brick) -> None:
        installed = await installation.switch_to(brick, our_program(), visit.tell)
        document = json.dumps(storage.stamp("plan", calibrations.recalibrating(plan, installed.identity)))
        await brick.write(f"{CALIBRATING}/{PLAN}", document.encode())
        ending = await AttachedProgram(brick, visit).run("calibrate", CALIBRATING)
        visit.stopped = ending.stopped
        if not ending.stopped:
            visit.result = _kept(installed.identity, plan, ending.result)

    (visit,) = visit_all([Address.parse(brick)], yes, job)
    if visit.error:
        raise visit.error
    if visit.stopped:
        raise KeyboardInterrupt
    return visit.result


def _kept(identity: str, plan: Plan, calibration: dict[str, Any]) -> dict[str, Any]:
    path = calibrations.keep(identity, plan, calibration)
    return {"identity": identity, "calibration": calibration, "file": str(path)}
