"""The default judge of command learning, which needs nobody's help."""

from learner.errors import RunFailed
from robot.judges import MOVED_DEGREES, Judge, alone, ports, reverse
from robot.percepts import PLACE
from robot.probing import deviation
from robot.seam import PORTS, Robot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.commands import Output
    from robot.judges import Verdict

# In degrees of each wheel. On the usual robot, 20 of them are a centimetre forward, or a spin of 10 degrees.
STRIDES = (70, 80, 100, 120)  # the last repeats
NO_SPIN_LASTS = 250  # no sensor keeps a lamp in view through so long a spin
HOPE = 450  # how far to go while the light does not clearly grow
FARTHEST = 2000
SWEEP_STEP = 25
LEAST_CLEAR = 3.5  # counts of light


class Course:
    """Where running the wheels one way led."""

    def __init__(self) -> None:
        self.spins = False  # the light fell away soon, and on both sides of a peak
        self.dark = 0.0  # the light beside that peak
        self.kept_light = 0  # the light after longer than a spin could keep it, if it had not faded by then
        self.touched = False  # after that


class SensorJudge(Judge):
    """The robot judges itself, from a place facing the lamp with its hand against the open stop.

    Only the hand is held one way and free the other. A spin loses the lamp soon, whichever way it runs. Move
    keeps the lamp in view and ends at the bumper. Brightening would not do in the bumper's stead, since
    backing away brightens a lamp that was at the edge of the view.
    """

    source = "sensors"

    def __init__(self, robot: Robot, food: str) -> None:
        super().__init__(robot)
        self.food = food
        self.courses = {}  # type: dict[Output, Course]
        self.readings = [self.prober.glance() for _ in range(8)]
        self.clear = max(LEAST_CLEAR, 2.8 * deviation(self.readings))  # a change that noise seldom makes
        if robot.touch:
            raise RunFailed("The bumper is pressed. {}.".format(PLACE.format(food)))

    def decide(self, command: str, output: "Output") -> "Verdict":
        if command == "hand":
            if self.is_one_way(output):
                return True, "it moves, and an end stop holds its reverse"
            return False, "it runs both ways, like a wheel"
        course = self.course(output)
        if command == "move":
            return self.decide_move(output, course)
        if not course.spins:
            return False, "the light did not fade on both sides"
        # No sense tells a robot from its mirror image, so a convention picks between the two spins.
        if output[ports(output)[0]] < 0:
            return False, "it spins, but Turn is the spin that gives its first port +"
        return True, "the wheels ran against each other, and the light faded on both sides"

    def decide_move(self, output: "Output", course: Course) -> "Verdict":
        if course.spins:
            return False, "the light faded on both sides, as in a spin"
        if not course.touched:
            return False, "it did not lead to the bumper"
        first = ports(output)[0]
        spin = self.course(tuple(-sign if port == first else sign for port, sign in enumerate(output)))
        if not spin.spins or course.kept_light - spin.dark <= self.clear:
            return False, "it led to the bumper, but not clearly towards the light"
        return True, "it kept the light in view until the bumper was pressed"

    def is_one_way(self, output: "Output") -> bool:
        return 3 * self.travel(reverse(output)) < self.travel(output) >= MOVED_DEGREES

    def course(self, output: "Output") -> Course:
        if output not in self.courses:
            self.courses[output] = course = self.follow(output)
            if course.spins:
                self.courses[reverse(output)] = course
            self.prober.undo()
        return self.courses[output]

    def stride(self, output: "Output", degrees: float) -> int:
        self.prober.turn([sign * degrees for sign in output])
        self.readings.append(self.robot.light)
        return self.robot.light

    def follow(self, output: "Output") -> Course:
        """Keep running the wheels this way until the senses show where it leads."""
        robot, course, port = self.robot, Course(), ports(output)[0]
        start = best = (robot.light + self.prober.glance()) / 2
        strides = gone = 0
        while gone < (FARTHEST if best > start + self.clear else HOPE):
            stride, before = STRIDES[min(strides, len(STRIDES) - 1)], robot.encoders[port]
            light = self.stride(output, stride)
            strides, gone, best = strides + 1, gone + stride, max(best, light)
            if gone <= NO_SPIN_LASTS:
                if light < best - self.clear and not robot.touch:
                    return self.sweep_back(output, gone)
                course.kept_light = light
            held = abs(robot.encoders[port] - before) < MOVED_DEGREES
            if held or (gone >= NO_SPIN_LASTS and (robot.touch or light < start - self.clear)):
                course.touched = bool(robot.touch)
                break
        return course

    def sweep_back(self, output: "Output", gone: int) -> Course:
        """The light has faded. If it peaks and fades again on the way back, make that peak the new home.

        Slipping wheels make undoing a spin by the encoders inexact, and the light puts that right.
        """
        course, seen = Course(), [self.robot.light]
        while len(seen) * SWEEP_STEP <= gone + NO_SPIN_LASTS / 2 and not course.spins:
            seen.append(self.stride(output, -SWEEP_STEP))
            peak = max(seen)
            course.spins = peak - max(seen[0], seen[-1]) > max(self.clear, (peak - seen[0]) / 2)
        if course.spins:
            course.dark = min(seen[0], seen[-1])
            weights = [max(light - max(seen[0], seen[-1]), 0) for light in reversed(seen)]
            self.stride(
                output, SWEEP_STEP * sum(i * weight for i, weight in enumerate(weights)) / sum(weights)
            )
            self.prober.settle()
        return course

    def reconsider(self, command: str) -> None:
        """The robot may have been askew, or misled by noise: face the light again, and look afresh."""
        if command == "hand" or self.motor_trouble() or self.saw_nothing():
            raise RunFailed(self.advice(command))
        spins = sorted(output for output, course in self.courses.items() if course.spins)
        self.courses = {}
        if spins:
            self.course(spins[0])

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

    def saw_nothing(self) -> bool:
        return max(self.readings) - min(self.readings) <= 2 * self.clear

    def advice(self, command: str) -> str:
        low, high = min(self.readings), max(self.readings)
        if self.saw_nothing():
            finding = (
                "It saw no {0}: the light stayed between {1} and {2}. Switch the {0} on and dim the room"
            )
        else:
            finding = "The light ran from {1} to {2}, but no output led the bumper to the {0}"
        return "The robot could not learn {}. {}".format(
            command.title(),
            self.motor_trouble() or (finding + ". " + PLACE + ".").format(self.food, low, high),
        )
