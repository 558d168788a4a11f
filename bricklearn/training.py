"""One logged run, driven from the laptop: in the simulator, or over a serial link."""

from pathlib import Path
from typing import Any

from bricklearn import run_folders
from bricklearn.simulated_run import SimulatedRun
from bricklearn.summary import summarise
from bricklearn.tasks import Plan, has_robot, make_world
from learner.errors import BadInput, RunFailed
from robot.person import Person
from robot.run import LOG, Run, save_plan
from robot.seam import Robot

QUICK_REPORT = 50_000  # steps that a stopped run still takes the time to report on


def train(
    plan: Plan, out: Path | None, person: Person, *, resume: bool = False, port: str = ""
) -> dict[str, Any]:
    """Carry out a plan, in the simulator or else on the brick at `port`. Report on it, and sum it up."""
    from bricklearn.report import write_report

    if port:
        from bricklearn.bricks import calibrations
        from robot.serial_robot import SerialRobot

        if out and not resume:
            run_folders.refuse_taken(out)
        plan = calibrations.bind(plan, SerialRobot(port).survey()["identity"])
    folder = out if out and resume else run_folders.new_run(plan, out)
    stopped = False
    try:
        with run_folders.writing(folder):
            if resume:
                save_plan(str(folder), plan)
            run = Run(str(folder), person) if port else SimulatedRun(folder, person)
            try:
                conduct(run, SerialRobot(port) if port else None)
            except KeyboardInterrupt:
                stopped = True
            finally:
                if port:
                    calibrations.keep_from_run(folder)
    except BadInput:
        if not resume:
            run_folders.discard_unstarted(folder)
        raise
    except RunFailed as failure:
        where = f"serial:{port}: " if port and port not in str(failure) else ""
        raise RunFailed(
            f"{where}{failure}\nThe run is kept in {folder}, and --resume continues it."
        ) from None

    logged_whole = run.trial and run.trial.steps == run.events.step
    summary = summarise(folder, run.trial if logged_whole else None) | {"stopped": stopped}
    if (folder / LOG).exists() and not (stopped and summary["actions"] > QUICK_REPORT):
        write_report([folder])
    return summary


def conduct(run: Run, robot: Robot | None = None) -> None:
    """Carry a run out. A task with a robot gets this one, or else a simulated one."""
    with run:
        if not has_robot(run.plan["task"]):
            run.train(make_world(run.plan["task"], run.plan["seed"]), {})
            return
        from robot.lesson import teach
        from sim.robot import make_robot

        teach(robot or make_robot(run.plan["settings"]["sim"], run.plan["seed"]), run)
