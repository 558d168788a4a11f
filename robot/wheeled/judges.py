"""Judges, which try an output on the robot and say whether it did what was asked. None knows the wiring."""

from robot.backends.seam import Robot
from robot.wheeled.probing import Prober

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.person import Person

    Output = tuple[int, ...]  # -1, 0 or +1 for each of the three ports that are probed

    Verdict = tuple[bool, str]  # and the reason for it

NUDGE_SPEED, NUDGE_MS = 20, 160  # under 2 cm of a wheel, or 50 degrees of the hand's motor
MOVED_DEGREES = 12  # more than the play in a held motor
PORTS_NEEDED = {"hand": 1, "move": 2, "turn": 2}


def reverse(output: "Output") -> "Output":
    return tuple(-sign for sign in output)


def ports(output: "Output") -> "list[int]":
    return [port for port in range(3) if output[port]]


def alone(port: int, sign: int) -> "Output":
    return tuple(sign if other == port else 0 for other in range(3))


class Judge:
    """Nudges each port once each way, and rules out what it can by that. A subclass decides the rest."""

    source = ""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.prober = Prober(robot)
        self.travels = {}  # type: dict[Output, int]
        self.accepted = {}  # type: dict[str, Output]

    def verdict(self, command: str, output: "Output") -> "Verdict":
        """Hand is sought first, if at all, and Move before Turn."""
        objection = self.objection(command, output)
        verdict = (False, objection) if objection else self.decide(command, output)
        if verdict[0]:
            self.accepted[command] = output
        return verdict

    def objection(self, command: str, output: "Output") -> str:
        driven, accepted = ports(output), self.accepted
        if len(driven) > PORTS_NEEDED[command]:
            return "it drives a needless port"
        if command != "hand" and "hand" in accepted and ports(accepted["hand"])[0] in driven:
            return "it works the hand"
        if len(driven) < PORTS_NEEDED[command]:
            return "only one wheel ran"
        if command == "turn" and driven != ports(accepted["move"]):
            return "it does not run both wheels"
        if command == "turn" and accepted["move"] in (output, reverse(output)):
            return "the wheels ran together"
        if any(self.travel(alone(port, output[port])) < MOVED_DEGREES for port in driven):
            return "a port that it drives did not move"
        return ""

    def travel(self, output: "Output") -> int:
        """How far a nudge turns the one port that this output drives."""
        if output not in self.travels:
            turned = self.prober.pulse([sign * NUDGE_SPEED for sign in output], NUDGE_MS)
            self.travels[output] = sum(sign * degrees for sign, degrees in zip(output, turned))
            self.prober.undo()
        return self.travels[output]

    def decide(self, command: str, output: "Output") -> "Verdict":
        raise NotImplementedError

    def reconsider(self, command: str) -> None:
        """No output passed. Get ready for a second search, or raise RunFailed if that would not help."""

    def advice(self, command: str) -> str:
        """What to change, when no search found the command."""
        raise NotImplementedError


class PersonJudge(Judge):
    """Somebody watches, and presses a button when the robot did what was asked."""

    source = "person"
    QUESTIONS = {
        "hand": "Did the hand close?",
        "move": "Did the robot drive straight forward?",
        "turn": "Did the robot spin to its right, on the spot?",
    }

    def __init__(self, robot: Robot, person: "Person") -> None:
        super().__init__(robot)
        self.person = person

    def decide(self, command: str, output: "Output") -> "Verdict":
        self.prober.pulse([sign * NUDGE_SPEED for sign in output], 2 * NUDGE_MS)
        agreed = self.person.ask(self.QUESTIONS[command])
        self.prober.undo()
        return agreed, "the person said " + ("yes" if agreed else "no")

    def reconsider(self, command: str) -> None:
        self.person.tell("Nothing was accepted. Watch once more.")

    def advice(self, command: str) -> str:
        return "Every answer was no. Open the hand, and check that the motors are plugged in."
