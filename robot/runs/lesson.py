"""A robot's whole run, the same on every backend: open, set up, learn, and always stop the motors."""

import os

from robot.backends.seam import Robot
from robot.person import Person
from robot.runs.log_writer import Events
from robot.runs.run import STOP, Run
from robot.tasks import load_task
from robot.tasks.forage.percepts import PLACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class WatchingPerson(Person):
    """Hears the news, but cannot reach the robot: a world that repeats exactly is one that nobody touches."""

    def __init__(self, person: Person) -> None:
        self.person = person

    def tell(self, message: str) -> None:
        self.person.tell(message)

    def request(self, chore: str) -> None:
        pass


class Stoppable:
    """A robot that heeds a run's stop file outside the learner's loop: in setting up, and in pauses."""

    def __init__(self, robot: Robot, stop_file: str) -> None:
        self.robot = robot
        self.stop_file = stop_file

    def __getattr__(self, name: str) -> "Any":
        if name in ("pulse", "reconnect") and os.path.exists(self.stop_file):
            raise KeyboardInterrupt
        return getattr(self.robot, name)


def teach(robot: Robot, run: Run) -> None:
    """Carry out the run's plan with this robot, from wherever the run had got to."""
    plan, task = run.plan, load_task(run.plan["task"])
    person = WatchingPerson(run.person) if run.repeatable else run.person
    stoppable = Stoppable(robot, run.path(STOP))  # type: Any
    try:
        robot.open(task.senses(plan["settings"]["robot"]), task.motors)
        if run.past is None:
            setup = task.set_up(stoppable, plan, person, run.events)
        elif run.repeatable:  # the body must come to the same place, with the same random numbers behind it
            setup = task.set_up(robot, plan, Person(), Events())
        else:
            setup = run.past.header
        world = task.world(robot, plan, setup, plan["seed"])
        run.train(world, setup, task.monitor(world, stoppable, plan, person, run.events))
        world.finish()
    finally:
        robot.close()


def calibrate(robot: Robot, plan: "dict[str, Any]", person: Person, events: Events) -> "dict[str, Any]":
    """Open the robot, find its commands unless the plan declares them, measure how it sees, and close it."""
    task, settings = load_task({"name": "forage"}), plan["settings"]["robot"]
    try:
        robot.open(task.senses(settings), task.motors)
        if person.present:
            person.request(
                PLACE.format(settings["food"]) + ". Open its hand fully, and light the room as for a run."
            )
            robot.pulse(0, 0, 0, 0)
        return task.set_up(robot, dict(plan, calibration=None), person, events)["calibration"]
    finally:
        robot.close()
