"""One logged run, driven from the laptop: in the simulator, or on a brick with stock firmware."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bricklearn.runs import folders, simulated
from bricklearn.runs.drafts import disk_errors
from bricklearn.runs.summary import summarise
from learner.errors import BadInput, BricklearnError, RunFailed
from robot.documents import Plan
from robot.person import Person
from robot.runs.plan import LOG, save_plan
from robot.runs.run import Run

if TYPE_CHECKING:
    from robot.backends.stock.robot import StockRobot

QUICK_REPORT = 50_000  # steps that a stopped run still takes the time to report on


def train(
    plan: Plan, out: Path | None, person: Person, *, resume: bool = False, robot: "StockRobot | None" = None
) -> dict[str, Any]:
    """Carry out a plan, on this robot or else in the simulator. Report on it, and sum it up."""
    from bricklearn.report import write_report

    if out and not resume:
        folders.refuse_taken(out)
    if robot:
        from bricklearn.config import calibrations

        plan = calibrations.bind(plan, robot.survey()["identity"], person.present)
    was_there = bool(out and out.exists())
    folder = out if out and resume else folders.new_run(plan, out)
    try:
        with folders.writing(folder):
            if resume:
                with disk_errors(folder):
                    save_plan(str(folder), plan)
            run = Run(str(folder), person) if robot else simulated.simulated_run(folder, person)
            stopped = _is_stopped(lambda: _learn_on(robot, run) if robot else _learn_simulated(run))
    except BricklearnError as error:
        if not resume:
            if isinstance(error, BadInput):  # resuming would meet the same mistake
                folders.discard_stepless_log(folder)
            folders.discard_unstarted(folder, keep_folder=was_there)
        error.run = str(folder) if (folder / LOG).exists() else ""
        if isinstance(error, BadInput):
            raise
        where = f"{robot.transport.name}: " if robot and robot.transport.name not in str(error) else ""
        kept = f"\nThe run is kept in {folder}, and --resume continues it." if error.run else ""
        raise RunFailed(f"{where}{error}{kept}", run=error.run) from None
    logged_whole = run.is_learning and run.trial.steps == run.events.step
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


def _learn_simulated(run: Run) -> None:
    with run:
        simulated.start(run, simulated.robot_for(run))
        simulated.learn(run)


def _learn_on(robot: "StockRobot", run: Run) -> None:
    from bricklearn.config import calibrations

    try:
        with run:
            run.start_on(robot)
            run.learn()
    finally:
        calibrations.keep_from_run(Path(run.folder), is_news=run.past is None)
