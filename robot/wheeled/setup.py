"""Finding out how a wheeled robot is wired."""

from robot.description import parse_wiring
from robot.session import Session, StoppableRobot
from robot.wheeled.commands import MOTORS, STANDARD_WIRING, commands_of, wiring_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from robot.backends.seam import Robot
    from robot.documents import Wiring
    from robot.wheeled.judges import Judge

    MakeJudge = Callable[[Robot], Judge]


def find_wiring(
    session: Session, motors: "Sequence[str]", declared: "Wiring | None", own_judge: "MakeJudge | None" = None
) -> "Wiring":
    """As declared; else learned, from a person or by the task's own judge; else the standard wiring."""
    make_judge = None if declared else _person_judge(session) or own_judge
    if make_judge:
        return _learn(session, motors, make_judge(StoppableRobot(session)))
    if not declared:
        session.person.tell(
            "Taking the wiring to be {}. If it is not, give --commands.".format(STANDARD_WIRING)
        )
    given = declared or parse_wiring(STANDARD_WIRING, MOTORS)
    wiring = {motor: given[motor] for motor in motors}
    source = "declared" if declared else "standard"
    session.events.add("commands", commands=commands_of(wiring), source=source, pulses=0)
    return wiring


def _person_judge(session: Session) -> "MakeJudge | None":
    if session.settings["judge"] != "person":
        return None
    if not session.person.present:
        session.person.tell('Nobody is watching the robot, so robot.judge = "person" is set aside.')
        return None
    from robot.wheeled.judges import PersonJudge

    return lambda robot: PersonJudge(robot, session.person)


def _learn(session: Session, motors: "Sequence[str]", judge: "Judge") -> "Wiring":
    from robot.wheeled.command_learning import CommandSearch

    session.person.tell("Learning the commands.")
    wanted = ("hand", "move", "turn") if "hand" in motors else ("move", "turn")
    search = CommandSearch(judge, wanted, session.plan["seed"], session.events)
    commands = session.retry_on_loose_cable(search.run)
    session.events.add("commands", commands=commands, source=judge.source, pulses=judge.prober.pulses)
    return wiring_of(commands)
