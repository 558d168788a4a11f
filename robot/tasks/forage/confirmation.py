"""Checking in a few pulses that a known robot is still wired as its calibration says."""

from robot.backends.seam import MAX_PULSE_MS
from robot.description import ports_of
from robot.session import Session, StoppableRobot
from robot.tasks.forage.approach import Approach, glances, mean
from robot.tasks.forage.percepts import BUMPER, Eye, has_hand
from robot.wheeled.commands import wiring_of
from robot.wheeled.drive import Drive
from robot.wheeled.judges import MOVED_DEGREES, PersonJudge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.documents import Calibration, Wiring

CHECK_CM, CHECK_DEGREES = 9.0, 90.0


def confirmed_wiring(session: Session, stored: "Calibration") -> "Wiring | None":
    """From its place, facing the food. None if the commands must be learned again."""
    wiring = wiring_of(stored["commands"])
    if ("hand" in wiring) != has_hand(session.settings):
        return None
    if any(port not in session.robot.ports for port in ports_of(wiring)):
        return None
    drive = Drive(StoppableRobot(session), wiring, session.settings)
    if not (wheels_agree(drive, Eye(stored)) and (drive.hand < 0 or hand_agrees(drive, session))):
        session.person.tell("The stored commands did not do as expected.")
        return None
    session.events.add("commands", commands=stored["commands"], source="stored", pulses=drive.pulses)
    return wiring


def wheels_agree(drive: Drive, eye: Eye) -> bool:
    """Move brightens the food, and Turn loses it."""
    if drive.robot.value(BUMPER):
        return False
    approach = Approach(drive, eye.clear, eye.dark)
    before = mean(glances(drive, 2)) - eye.dark
    approach.mark()
    drive.toward(CHECK_CM, 0.0)
    nearer = mean(glances(drive, 2)) - eye.dark
    agree = nearer > max(before + eye.clear, eye.left_below)
    if agree:
        approach.mark()
        drive.toward(0.0, CHECK_DEGREES)
        agree = mean(glances(drive, 1)) - eye.dark < nearer / 2
    approach.retrace()
    return agree


def hand_agrees(drive: Drive, session: Session) -> bool:
    """It opens and closes. One that was shut feels like one rebuilt the other way, so it asks."""

    def moves(way: int) -> bool:
        drive.pulse(0, 0, way * session.settings["hand_speed"], MAX_PULSE_MS)
        return way * drive.motors.turned(drive.hand) >= MOVED_DEGREES

    was_shut = moves(-1)
    if not moves(1):
        return False
    if was_shut and not session.person.present:
        session.person.tell("Opening the hand, which was left shut. If it has been rebuilt, calibrate again.")
    elif was_shut and not session.person.ask(PersonJudge.QUESTIONS["hand"]):
        return False
    return moves(-1)
