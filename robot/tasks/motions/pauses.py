"""What a motion needs of the session: heeding a stop, and waiting for a person."""

from learner.errors import RunFailed
from robot.backends.seam import CALL_HZ, MAX_PULSE_MS, STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.session import Session

CALL_MS = 300
LOOK_MS = 50
PATIENCE_SECONDS = 120


class Pauses:
    """Compiled code runs only in the simulator, and sees only the class's methods, which ask nobody."""

    def __init__(self, session: "Session", chores: "list[str]") -> None:
        self.robot = session.robot
        vars(self).update(
            heed_stop=session.heed_stop, await_person=lambda chore: _await_person(session, chores[chore])
        )

    def heed_stop(self) -> None:
        pass

    def await_person(self, chore: int) -> None:
        pass

    def ask(self, chore: int) -> None:
        self.robot.beep(CALL_HZ, CALL_MS)
        self.await_person(chore)
        self.robot.pulse(STILL, MAX_PULSE_MS)  # for the hands to leave it


def _await_person(session: "Session", chore: str) -> None:
    """Under --yes only the brick's button can answer. Going on without it would teach a wrong start."""
    robot, person = session.robot, session.person
    if person.present:
        person.request(chore)
    elif not robot.is_button_down():
        robot.release()
        person.tell("{} Then press the brick's middle button.".format(chore))
        deadline = robot.seconds + PATIENCE_SECONDS
        while not robot.is_button_down():
            if robot.seconds > deadline:
                raise RunFailed(
                    "This task needs a person between episodes, and nobody came within {} s. "
                    "Use --resume when somebody can stay with the robot.".format(PATIENCE_SECONDS)
                )
            session.heed_stop()
            robot.pulse(STILL, LOOK_MS)
