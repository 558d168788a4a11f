"""Finding out how a wheeled robot is wired."""

from learner.errors import BadInput
from robot.description import spell_wiring
from robot.session import Session, StoppableRobot
from robot.wheeled.commands import commands_of, wiring_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from robot.backends.seam import Robot
    from robot.documents import Wiring
    from robot.wheeled.judges import Judge

    MakeJudge = Callable[[Robot], Judge]

UNKNOWN = "This robot's wiring is not known. It has motors in ports {}."
HOW_TO_DECLARE = (
    "Declare it with --commands or the setting robot.wiring: each motor's port, and + or - for the way that "
    "drives it forward, as in left=B+,right=C+."
)
AS_STORED = (
    "This robot was found to be wired {}. "
    "If it has been rebuilt since, or left and right are the other way round, stop and give --commands."
)
OTHERWISE = "Going by the declared wiring, {}, although this robot was once found to be wired {}."


def find_wiring(
    session: Session, motors: "Sequence[str]", declared: "Wiring | None", own_judge: "MakeJudge | None" = None
) -> "Wiring":
    """As declared, or stored, or else learned: by the task's own judge, or from a person. Never assumed."""
    person, stored = session.person, session.plan.get("stored_wiring")
    if declared:
        if stored and sorted(stored.values()) != sorted(declared.values()):
            person.tell(OTHERWISE.format(spell_wiring(declared), spell_wiring(stored)))
        return _take(session, declared, "declared")
    if session.settings["judge"] == "person":
        if person.present:
            return _learn(session, motors, _person_judge(session))
        person.tell('Nobody is watching the robot, so robot.judge = "person" is set aside.')
    if own_judge:
        robot = StoppableRobot(session)
        return _learn(session, motors, session.retry_on_loose_cable(lambda: own_judge(robot)))
    if stored:
        person.tell(AS_STORED.format(spell_wiring(stored)))
        return _take(session, stored, "stored")
    unknown = UNKNOWN.format(", ".join(session.robot.ports)) + " " + HOW_TO_DECLARE
    if not person.present:
        raise BadInput(unknown + " Or leave out --yes, and say what you see as the robot tries its motors.")
    person.request(unknown + " Or give it room to try its motors now, and say what you see.")
    return _learn(session, motors, _person_judge(session))


def _take(session: Session, wiring: "Wiring", source: str) -> "Wiring":
    session.events.add("commands", commands=commands_of(wiring), source=source, pulses=0)
    return wiring


def _person_judge(session: Session) -> "Judge":
    from robot.wheeled.judges import PersonJudge

    return PersonJudge(StoppableRobot(session), session.person)


def _learn(session: Session, motors: "Sequence[str]", judge: "Judge") -> "Wiring":
    from robot.wheeled.command_learning import CommandSearch

    session.person.tell("Learning the commands.")
    wanted = ("hand", "move", "turn") if "hand" in motors else ("move", "turn")
    search = CommandSearch(judge, wanted, session.plan["seed"], session.events)
    commands = session.retry_on_loose_cable(search.run)
    session.events.add("commands", commands=commands, source=judge.source, pulses=judge.prober.pulses)
    return wiring_of(commands)
