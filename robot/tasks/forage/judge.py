"""The default judge of command learning, which needs nobody's help."""

from learner.errors import RunFailed
from robot.backends.seam import Robot
from robot.tasks.forage.approach import STEP_CM, Approach, glances, mean
from robot.tasks.forage.percepts import BUMPER, GLANCE_MS, LIGHT, PLACE, clear_change, deviation, has_hand
from robot.wheeled.commands import wiring_of
from robot.wheeled.drive import Drive
from robot.wheeled.judges import MOVED_DEGREES, Judge, alone, ports, reverse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.wheeled.judges import Output, Verdict

AIMS = 2  # after a miss, in each search but the first
TRIAL_CM = 10.0
LOOKS = 3  # for each level of light
CHECK_DEGREES = 60.0
CHECK_CM = 6.0  # from the bumper: where the food outshines any window, and there is room to spin


def crossed(output: "Output") -> "Output":
    """With its last port reversed, which makes a spin of driving straight, and the other way about."""
    return tuple(-sign if port == ports(output)[-1] else sign for port, sign in enumerate(output))


class SensorJudge(Judge):
    """The robot judges itself, from a place facing the food with its hand against the open stop.

    Only the hand is held one way and free the other. An output is Move if the robot can drive by it: the
    light grows until the bumper is pressed, and with one wheel reversed it fades to the sides.
    """

    source = "sensors"

    def __init__(self, robot: Robot, settings: "dict[str, Any]") -> None:
        super().__init__(robot)
        self.settings = settings
        self.food = settings["food"]
        self.aims = 0  # the first search trusts whoever set the robot down
        at_rest = [self.glance() for _ in range(10)]
        self.clear = clear_change(deviation(at_rest))
        self.at_place = mean(at_rest)
        self.spins = set()  # type: set[Output]  # those that lost the light at once
        self.dimmest, self.brightest = min(at_rest), max(at_rest)
        if robot.value(BUMPER):
            raise RunFailed("The bumper is pressed. {}.".format(PLACE.format(self.food)))

    def glance(self) -> float:
        self.prober.pulse((0, 0, 0), GLANCE_MS)
        return self.robot.value(LIGHT)

    def decide(self, command: str, output: "Output") -> "Verdict":
        if command == "hand":
            if self.is_one_way(output):
                return True, "it moves, and an end stop holds its reverse"
            return False, "it runs both ways, like a wheel"
        if command == "move":
            return self.decide_move(output)
        # No sense tells a robot from its mirror image, so a convention picks between the two spins.
        if output[ports(output)[0]] < 0:
            return False, "it spins, but Turn is the spin that gives its first port +"
        return True, "the wheels ran against each other, and the light faded to the sides"

    def is_one_way(self, output: "Output") -> bool:
        return 3 * self.travel(reverse(output)) < self.travel(output) >= MOVED_DEGREES

    def decide_move(self, output: "Output") -> "Verdict":
        commands = {"move": self.prober.by_port(output), "turn": self.prober.by_port(crossed(output))}
        drive = Drive(self.robot, wiring_of(commands), self.settings)
        approach = Approach(drive, self.clear, self.dimmest)
        try:
            if crossed(output) in self.spins and self.level(approach) < self.at_place - self.clear / 3:
                approach.aim()  # trying that spin has left it askew
            start = drive.odometer()
            objection = self.drive_by(approach)
            if objection:
                if not self.aims and abs(drive.odometer() - start) < 1.5 * STEP_CM:
                    self.spins.update((output, reverse(output)))
                approach.retrace()
            self.prober.settle()
        finally:
            self.prober.pulses += drive.pulses
        self.dimmest = min(self.dimmest, approach.aimer.dark, self.robot.value(LIGHT))
        self.brightest = max(self.brightest, approach.aimer.peak, approach.chase.light)
        return not objection, objection or "the light grew until the bumper was pressed"

    def drive_by(self, approach: Approach) -> str:
        """Act as if the output were Move. Return what shows that it is not, if anything does."""
        if self.aims and not self.comes_nearer(approach):
            return "the light did not grow"
        if not approach.reach(self.aims) and approach.growth() > 2.5 * self.clear:  # it only just missed
            approach.reach(1)
        if not self.robot.value(BUMPER):
            return "it did not lead to the bumper"
        if approach.growth() < 2.5 * self.clear:  # it may have met the food at a glance
            approach.go(-CHECK_CM)
            approach.aim()
            if not approach.reach(0) or approach.growth() < 2 * self.clear:
                return "it led to the bumper, but not clearly towards the light"
        approach.go(-CHECK_CM)
        if not self.fades_aside(approach):
            return "with one wheel reversed, the light did not fade to the sides"
        return ""

    def comes_nearer(self, approach: Approach) -> bool:
        """Whether the light, when faced, is brighter after a short drive. That needs no true aim."""
        approach.aim()
        before = self.level(approach)
        approach.go(TRIAL_CM)
        approach.aim()
        return self.level(approach) > before + self.clear / 4

    def fades_aside(self, approach: Approach) -> bool:
        """The two sides are added up, since a window may light one of them."""
        drive, ahead = approach.drive, self.level(approach)
        heading, lost = drive.heading(), 0.0
        approach.mark()
        for side in (CHECK_DEGREES, -CHECK_DEGREES):
            drive.go(0.0, heading + side - drive.heading())
            lost += ahead - self.level(approach)
        drive.arrive(*approach.trail.pop())
        return lost > 2 * self.clear

    def level(self, approach: Approach) -> float:
        return mean(glances(approach.drive, LOOKS))

    def reconsider(self, command: str) -> None:
        """The robot may have been askew, or misled by noise or a window: it looks for the light first."""
        if command == "hand" or self.motor_trouble():
            raise RunFailed(self.advice(command))
        self.aims, self.spins = AIMS, set()

    def motor_trouble(self) -> str:
        stopped, needs_hand = [], has_hand(self.settings)
        for port, name in enumerate(self.prober.ports):
            forward, back = alone(port, 1), alone(port, -1)
            if name not in self.robot.ports and not needs_hand:
                continue
            if max(self.travel(forward), self.travel(back)) < MOVED_DEGREES:
                return "Port {} did not move either way. Plug a motor into it, or free it.".format(name)
            if self.is_one_way(forward) or self.is_one_way(back):
                stopped.append(name)
        if len(stopped) > 1:
            return "Ports {} each ran only one way. Give the wheels room.".format(" and ".join(stopped))
        return (
            ""
            if stopped or not needs_hand
            else "No motor met an end stop. Open the hand fully, against its stop."
        )

    def advice(self, command: str) -> str:
        if self.brightest - self.dimmest <= 2.5 * self.clear:
            finding = "It saw no {0}: the light stayed between {1:.0f} and {2:.0f}. "
            finding += "Switch the {0} on and dim the room"
        else:
            finding = "The light ran from {1:.0f} to {2:.0f}, but no output led the bumper to the {0}. "
            finding += "Check that the {0} is on, and that both wheels turn freely"
        return "The robot could not learn {}. {}".format(
            command.title(),
            self.motor_trouble()
            or (finding + ". " + PLACE + ".").format(self.food, self.dimmest, self.brightest),
        )
