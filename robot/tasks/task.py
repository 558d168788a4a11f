"""What every task offers, and what a robot's task adds to that."""

from robot.backends.seam import Robot
from robot.description import ports_of
from robot.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from learner.contracts import World
    from robot.documents import Calibration, Description, Plan, Setup, Wiring
    from robot.events import Events
    from robot.monitor import Monitor
    from robot.person import Person
    from robot.world import RobotWorld


class Task:
    """Something to learn. Whatever differs from task to task is asked of it, never guessed from its name."""

    learner = "ps"  # the one that suits it

    def build(self, seed: int) -> "World":
        """Its world, if it needs no robot."""
        raise NotImplementedError


class RobotTask(Task):
    """A job for a robot: `open` it on one, `set_up`, and then learn in its `world` under its `monitor`."""

    wiring = None  # type: Wiring | None  # if the task itself says which port each motor is in
    learns_wiring = False  # by its own senses, with nobody's help
    calibrates = False
    simulator = {}  # type: dict[str, Any]  # its own defaults for the [sim] settings, such as a floor
    own_settings = ()  # type: tuple[str, ...]  # of [robot], those that it heeds and other tasks do not

    def describe(self, settings: "dict[str, Any]") -> "Description":
        """The robot that it needs, given the [robot] settings."""
        raise NotImplementedError

    def rule_names(self) -> "tuple[Sequence[str], Sequence[str]]":
        """Those of its percepts, and those of its actions."""
        raise NotImplementedError

    def declared_wiring(self, plan: "Plan") -> "Wiring | None":
        """Of the motors that it drives: as the user gave it, or else as the task does."""
        given = plan["declared_wiring"] or self.wiring
        motors = self.describe(plan["settings"]["robot"])["motors"]
        return {motor: given[motor] for motor in motors} if given else None

    def needs(self, plan: "Plan") -> "tuple[dict[str, str], str | int]":
        """The senses and motors that `Robot.open` must find."""
        description = self.describe(plan["settings"]["robot"])
        motors, known = description["motors"], self.declared_wiring(plan) or plan.get("stored_wiring")
        return description["senses"], ports_of(known) if known else len(motors)

    def open(
        self,
        robot: Robot,
        plan: "Plan",
        person: "Person | None" = None,
        events: "Events | None" = None,
        stop_file: str = "",
    ) -> Session:
        """The one way to begin work on a robot. Use the session in a `with` block, or `close` it."""
        try:
            robot.open(*self.needs(plan))
        except BaseException:
            robot.close()
            raise
        return Session(robot, plan, person, events, stop_file)

    def set_up(self, session: Session) -> "Setup":
        """Find out all that must be known of the robot before it can learn."""
        raise NotImplementedError

    def calibrate(self, session: Session) -> "Calibration":
        """If the task `calibrates`: measure afresh, with the person's help, for later runs to use."""
        raise NotImplementedError

    def world(self, session: Session, setup: "Setup") -> "RobotWorld":
        raise NotImplementedError

    def monitor(self, session: Session, world: "Any") -> "Monitor":
        """`world` is one of this task's own."""
        raise NotImplementedError
