"""A run or a calibration, from the lock to the last word on the screen."""

import _thread
import signal
import sys

from learner.errors import BricklearnError, RunFailed
from robot.brick import lock
from robot.brick.attendant import Attendant
from robot.brick.laptop import AttachedLaptop, Laptop
from robot.brick.panel import Panel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
LINK_LOST = "The link to the laptop was lost. Check the cable or the network, then use --resume."


class Session:
    def __init__(self, attached: bool, present: bool) -> None:
        self.panel = Panel()
        self.attached = attached
        self.laptop = AttachedLaptop(_thread.interrupt_main) if attached else Laptop()
        self.person = Attendant(self.panel, self.laptop, present)
        self.ending = False

    def conduct(self, job: str, folder: str = lock.HOME) -> int:
        """Do the job, which is run, calibrate or menu, and return the exit status."""
        result, reason, message, status = None, "finished", "", 0
        try:
            try:
                self._start(folder)
                result = self._work(job, folder)
            finally:
                self.ending = True
        except KeyboardInterrupt:
            reason, status = "stopped", 1
        except BricklearnError as error:
            reason, message, status = "failed", str(error), error.exit_status
        except Exception as error:
            reason, message, status = "failed", "{}: {}".format(type(error).__name__, error), 1
        self.laptop.send("end", status=status, reason=reason, message=message, result=result)
        if message and not self.attached:
            try:
                print(message, file=sys.stderr)
            except OSError:  # whoever started a detached run has long gone
                pass
        self.panel.show(self.person.score, message or reason.capitalize() + ".")
        if self.panel.colour:
            self.panel.light("RED" if message else "GREEN")
            if job == "menu" and reason != "stopped":
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                self.person.await_reader()
        return status

    def _start(self, folder: str) -> None:
        for number in ENDINGS:
            signal.signal(number, self._interrupt)
        self.laptop.attend()
        lock.claim(folder)
        self.person.tell("Starting.")

    def _interrupt(self, *_: object) -> None:
        """Only the first time, so that nothing cuts the stopping and saving short."""
        if not self.ending:
            self.ending = True
            raise RunFailed(LINK_LOST) if self.laptop.lost else KeyboardInterrupt

    def _work(self, job: str, folder: str) -> "dict[str, Any] | None":
        # These take seconds on a brick, so they come after the lock and the first word.
        from robot import lesson
        from robot.ev3dev_robot import Ev3devRobot
        from robot.log import Events
        from robot.run import Run, load_plan

        self.panel.light("GREEN")
        if job == "calibrate":
            return lesson.calibrate(Ev3devRobot(), load_plan(folder), self.person, Events())
        if job == "menu":
            from robot.brick.menu import choose_folder

            folder = choose_folder(self.person)
        with Run(folder, self.person) as run:
            lesson.teach(Ev3devRobot(), run)
        return None
