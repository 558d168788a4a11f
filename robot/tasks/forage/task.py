"""Setting a robot up to seek food: its wiring, and then how it sees."""

from learner.errors import RunFailed
from robot.backends.seam import STILL, Robot
from robot.session import Session, StoppableRobot
from robot.tasks.forage.monitor import FoodMonitor
from robot.tasks.forage.percepts import PLACE
from robot.tasks.forage.world import Forage
from robot.tasks.task import RobotTask
from robot.wheeled.commands import MOTORS, commands_of, spell
from robot.wheeled.drive import Drive
from robot.wheeled.setup import find_wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.documents import Calibration, Description, Setup, Wiring
    from robot.person import Person
    from robot.wheeled.commands import Commands
    from robot.wheeled.judges import Judge


class ForageTask(RobotTask):
    learns_wiring = calibrates = True
    own_settings = ("food", "reset", "pulse_ms", "move_speed", "hand_speed", "food_wait_s")

    def describe(self, settings: "dict[str, Any]") -> "Description":
        light = "ambient" if settings["food"] == "lamp" else "beacon"
        return {"motors": list(MOTORS), "senses": {"light": light, "touch": "touch"}}

    def rule_names(self) -> "tuple[tuple[str, ...], tuple[str, ...]]":
        return Forage.percept_names, Forage.action_names

    def set_up(self, session: Session) -> "Setup":
        stored = session.plan["stored_calibration"]
        wiring = self.find_wiring(session)
        if stored and stored["food"] == session.settings["food"]:
            if session.plan["declared_wiring"]:
                compare_declared(commands_of(wiring), stored["commands"], session.person)
            elif not (session.settings["judge"] == "person" and session.person.present):
                check_hand(commands_of(wiring), stored["commands"])
            calibration = stored
        else:
            calibration = self.measure(session, wiring)
        session.events.add("calibration", calibration=calibration, stored=calibration is stored)
        return {"wiring": wiring, "calibration": calibration}

    def calibrate(self, session: Session) -> "Calibration":
        if session.person.present:
            place = PLACE.format(session.settings["food"])
            session.person.request(place + ". Open its hand fully, and light the room as for a run.")
            session.robot.pulse(STILL, 0)
        return self.measure(session, self.find_wiring(session))

    def find_wiring(self, session: Session) -> "Wiring":
        def judge(robot: Robot) -> "Judge":
            from robot.tasks.forage.judge import SensorJudge

            return SensorJudge(robot, session.settings["food"])

        return find_wiring(session, MOTORS, self.declared_wiring(session.plan), judge)

    def measure(self, session: Session, wiring: "Wiring") -> "Calibration":
        from robot.tasks.forage.calibration import Calibrator

        drive, was_declared = (
            Drive(StoppableRobot(session), wiring, session.settings),
            session.plan["declared_wiring"],
        )
        calibrator = Calibrator(drive, session.settings["food"], session.person, bool(was_declared))
        return dict(session.retry_on_loose_cable(calibrator.run), commands=commands_of(wiring))

    def world(self, session: Session, setup: "Setup") -> Forage:
        return Forage(session, setup)

    def monitor(self, session: Session, world: Forage) -> FoodMonitor:
        return FoodMonitor(session, world)


def compare_declared(declared: "Commands", remembered: "Commands", person: "Person") -> None:
    """With nothing to learn or measure, a mistyped wiring would show only as a lesson without food."""
    for name in ("move", "hand"):
        if declared[name] != remembered[name]:
            person.tell(
                "--commands makes {} {}, but it was {} when this robot was calibrated. Unless it has been "
                "rewired, it will find no food.".format(
                    name.title(), spell(declared[name]), spell(remembered[name])
                )
            )


def check_hand(found: "Commands", remembered: "Commands") -> None:
    """A hand left shut against its other stop feels just like an open one that closes the other way."""
    if found["hand"] == {port: -sign for port, sign in remembered["hand"].items()}:
        raise RunFailed(
            "The hand seems to be shut: it runs the other way than when this robot was calibrated. "
            "Open it fully and start again or, if it has been rebuilt, calibrate again."
        )


TASK = ForageTask()
