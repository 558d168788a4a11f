"""The default judge of command learning, which needs nobody's help."""

from learner.errors import RunFailed
from robot.judges import MOVED_DEGREES, Judge, alone, ports, reverse
from robot.percepts import PLACE
from robot.seam import PORTS, Robot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.commands import Output
    from robot.judges import Verdict

# Degrees of each wheel. The first are short, since undoing a long spin would lose the lamp.
STRIDES = (70, 80, 100, 120)
NO_SPIN_LASTS = 250  # a spin of about 120 degrees: no sensor keeps a lamp in view so long
HOPE = 450  # how far to go without the light changing: about 22 cm
FARTHEST = 2000
SWEEP_STEP, SWEEP_STEPS = 50, 4  # to each side; a step of one wheel pivots the robot about 12 degrees
REACHED, LOST, BUMPED, UNCHANGED = (
    "the light grew until the bumper was pressed",
    "the light faded",
    "it was stopped, but not in brighter light",
    "the light did not clearly change",
)


class SensorJudge(Judge):
    """The robot judges itself, from a place facing the lamp with its hand against the open stop.

    Only the hand is held one way and free the other. Only Move brings the bumper to a brightening lamp:
    brightening alone would not do, since backing away can bring a lamp from the edge of the view to its
    middle. Turn runs Move's wheels against each other, and loses the lamp whichever way it runs.
    """

    source = "sensors"

    def __init__(self, robot: Robot, food: str) -> None:
        super().__init__(robot)
        self.food = food
        self.endings = {}  # type: dict[Output, str]
        self.readings = [self.prober.glance() for _ in range(5)]
        self.clear = max(3.5, 1.5 * (max(self.readings) - min(self.readings)) - 1.5)  # a change, past noise
        if robot.touch:
            raise RunFailed("The bumper is pressed. {}.".format(PLACE.format(food)))

    def decide(self, command: str, output: "Output") -> "Verdict":
        if command == "hand":
            if self.is_one_way(output):
                return True, "it moves, and an end stop holds its reverse"
            return False, "it runs both ways, like a wheel"
        ending = self.ending(output)
        if command == "move":
            return ending == REACHED, ending
        if ending != LOST or self.ending(reverse(output)) != LOST:
            return False, "the light did not fade both ways"
        # No sense tells a robot from its mirror image, so a convention picks between the two spins.
        if output[ports(output)[0]] < 0:
            return False, "it spins, but Turn is the spin that gives its first port +"
        return True, "the wheels ran against each other, and the light faded"

    def is_one_way(self, output: "Output") -> bool:
        return 3 * self.travel(reverse(output)) < self.travel(output) >= MOVED_DEGREES

    def ending(self, output: "Output") -> str:
        if output not in self.endings:
            self.endings[output] = self.follow(output)
            self.prober.undo()
        return self.endings[output]

    def follow(self, output: "Output") -> str:
        """Keep running the wheels this way until the senses show where it leads."""
        robot, clear = self.robot, self.clear
        start = (robot.light + self.prober.glance()) / 2
        strides = gone = 0
        brightened = False
        while gone < (FARTHEST if brightened else HOPE):
            stride, before = STRIDES[min(strides, len(STRIDES) - 1)], robot.encoders[ports(output)[0]]
            self.prober.turn([sign * stride for sign in output])
            self.readings.append(robot.light)
            strides, gone = strides + 1, gone + stride
            held = abs(robot.encoders[ports(output)[0]] - before) < MOVED_DEGREES
            change = robot.light - start
            if held or (robot.touch and gone >= NO_SPIN_LASTS):
                return REACHED if robot.touch and change > clear else BUMPED
            if change < (clear / 3 if brightened else -clear):
                return LOST
            brightened = brightened or change > clear
        return UNCHANGED

    def reconsider(self, command: str) -> None:
        """The robot may have started askew, or been left so by undoing: sweep, and face the light."""
        if command == "hand" or self.motor_trouble():
            raise RunFailed(self.advice(command))
        wheel = alone((ports(self.accepted["hand"])[0] + 1) % 3, SWEEP_STEP)
        self.prober.turn([-SWEEP_STEPS * part for part in wheel])
        seen = [self.robot.light]
        for _ in range(2 * SWEEP_STEPS):
            self.prober.turn(wheel)
            seen.append(self.robot.light)
        self.readings += seen
        half = (min(seen) + max(seen)) / 2
        weights = [max(light - half, 1e-9) for light in seen]
        brightest = sum(step * weight for step, weight in enumerate(weights)) / sum(weights)
        self.prober.turn([(brightest - 2 * SWEEP_STEPS) * part for part in wheel])
        if max(seen) - min(seen) <= self.clear:
            raise RunFailed(self.advice(command))
        self.prober.settle()
        self.endings = {output: ending for output, ending in self.endings.items() if ending == REACHED}

    def motor_trouble(self) -> str:
        stopped = []
        for port, name in enumerate(PORTS):
            forward, back = alone(port, 1), alone(port, -1)
            if max(self.travel(forward), self.travel(back)) < MOVED_DEGREES:
                return "Port {} did not move either way. Plug a motor into it, or free it.".format(name)
            if self.is_one_way(forward) or self.is_one_way(back):
                stopped.append(name)
        if len(stopped) > 1:
            return "Ports {} each ran only one way. Give the wheels room.".format(" and ".join(stopped))
        return "" if stopped else "No motor met an end stop. Open the hand fully, against its stop."

    def advice(self, command: str) -> str:
        low, high = min(self.readings), max(self.readings)
        if high - low <= 2 * self.clear:
            finding = (
                "It saw no {0}: the light stayed between {1} and {2}. Switch the {0} on and dim the room"
            )
        else:
            finding = "The light ran from {1} to {2}, but no output led the bumper to the {0}"
        return "The robot could not learn {}. {}".format(
            command.title(),
            self.motor_trouble() or (finding + ". " + PLACE + ".").format(self.food, low, high),
        )
