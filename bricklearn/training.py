"""One logged run, driven from the laptop: in the simulator, or over a serial link."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bricklearn.runs import folders
from bricklearn.runs.drafts import disk_errors
from bricklearn.runs.simulated import SimulatedRun
from bricklearn.runs.summary import summarise
from bricklearn.tasks import Plan, has_robot, make_world
from learner.errors import BadInput, BricklearnError, RunFailed
from robot.backends.seam import Robot
from robot.person import Person
from robot.runs.run import LOG, Run, save_plan

QUICK_REPORT = 50_000  # steps that a stopped run still takes the time to report on


def train(
    plan: Plan, out: Path | None, person: Person, *, resume: bool = False, port: str = ""
) -> dict[str, Any]:
    """Carry out a plan, in the simulator or else on the brick at `port`. Report on it, and sum it up."""
    from bricklearn.report import write_report

    if out and not resume:
        folders.refuse_taken(out)
    if port:
        plan = _bound_to_brick(plan, port)
    folder = out if out and resume else folders.new_run(plan, out)
    try:
        with folders.writing(folder):
            if resume:
                with disk_errors(folder):
                    save_plan(str(folder), plan)
            run = Run(str(folder), person) if port else SimulatedRun(folder, person)
            stopped = _is_stopped(lambda: _conduct_over_serial(run, port) if port else conduct(run))
    except BricklearnError as error:
        if not resume:
            folders.discard_unstarted(folder)
        if isinstance(error, BadInput):
            raise
        where = f"serial:{port}: " if port and port not in str(error) else ""
        kept = f"\nThe run is kept in {folder}, and --resume continues it." if (folder / LOG).exists() else ""
        raise RunFailed(f"{where}{error}{kept}") from None

    logged_whole = run.trial and run.trial.steps == run.events.step
    summary = summarise(folder, run.trial if logged_whole else None)
    if (folder / LOG).exists() and not (stopped and summary["actions"] > QUICK_REPORT):
        stopped |= _is_stopped(lambda: write_report([folder]))
    return summary | {"stopped": stopped}


def _is_stopped(job: Callable[[], object]) -> bool:
    """Do the job, and say whether Ctrl-C cut it short."""
    try:
        job()
    except KeyboardInterrupt:
        return True
    return False


def _bound_to_brick(plan: Plan, port: str) -> Plan:
    from bricklearn.config import calibrations
    from robot.backends.stock.robot import SerialRobot

    return calibrations.bind(plan, SerialRobot(port).survey()["identity"])


def _conduct_over_serial(run: Run, port: str) -> None:
    from bricklearn.config import calibrations
    from robot.backends.stock.robot import SerialRobot

    try:
        conduct(run, SerialRobot(port))
    finally:
        calibrations.keep_from_run(Path(run.folder))


def conduct(run: Run, robot: Robot | None = None) -> None:
    """Carry a run out. A task with a robot gets this one, or else a simulated one."""
    with run:
        if not has_robot(run.plan["task"]):
            run.train(make_world(run.plan["task"], run.plan["seed"]), {})
            return
        from robot.runs.lesson import teach
        from sim.robot import make_robot

        teach(robot or make_robot(run.plan["settings"]["sim"], run.plan["seed"]), run)
