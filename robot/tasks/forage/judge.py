"""The default judge of command learning, which needs nobody's help."""

from learner.errors import RunFailed
from robot.backends.seam import Robot
from robot.tasks.forage.percepts import BUMPER, GLANCE_MS, LIGHT, PLACE, deviation
from robot.wheeled.judges import MOVED_DEGREES, Judge, alone, ports, reverse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.wheeled.judges import Output, Verdict

# In degrees of each wheel. On the usual robot, 20 of them are a centimetre forward, or a spin of 10 degrees.
STRIDES = (70, 80, 100, 120)  # the last repeats
NO_SPIN_LASTS = sum(STRIDES[:3])  # no sensor keeps a lamp in view through so long a spin
HOPE = 450  # how far to go while the light does not clearly grow
FARTHEST = 2000
SWEEP_STEP = 25  # and a little more in a long sweep
WIDE_LOOK = 130  # to each side, for a lamp that the first search missed
LEAST_CLEAR = 3.5  # counts of light


def crossed(output: "Output") -> "Output":
    """With its first port reversed, which makes a spin of driving straight, and the other way about."""
    return tuple(-sign if port == ports(output)[0] else sign for port, sign in enumerate(output))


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
        self.approaches = {}  # type: dict[Output, int | None]
        self.spin = None  # type: Output | None
        self.dark = 0  # the light that the spin showed beside the lamp
        self.has_strayed = False  # since it last faced the light
        self.readings = [self.glance() for _ in range(8)]
        self.clear = max(LEAST_CLEAR, 2.8 * deviation(self.readings))  # a change that noise seldom makes
        if robot.value(BUMPER):
            raise RunFailed("The bumper is pressed. {}.".format(PLACE.format(food)))

    def light(self) -> int:
        return int(self.robot.value(LIGHT))

    def glance(self) -> int:
        self.prober.pulse((0, 0, 0), GLANCE_MS)
        return self.light()

    def decide(self, command: str, output: "Output") -> "Verdict":
        if command == "hand":
            if self.is_one_way(output):
                return True, "it moves, and an end stop holds its reverse"
            return False, "it runs both ways, like a wheel"
        return self.decide_move(output) if command == "move" else self.decide_turn(output)

    def decide_move(self, output: "Output") -> "Verdict":
        light = self.approach(output)
        if self.spins(output):
            return False, "the light faded on both sides, as in a spin"
        if light is None:
            return False, "it did not lead to the bumper"
        self.approach(crossed(output))
        if not self.spins(crossed(output)) or light - self.dark <= self.clear:
            return False, "it led to the bumper, but not clearly towards the light"
        return True, "it kept the light in view until the bumper was pressed"

    def decide_turn(self, output: "Output") -> "Verdict":
        if not self.spins(output):
            return False, "the light did not fade on both sides"
        # No sense tells a robot from its mirror image, so a convention picks between the two spins.
        if output[ports(output)[0]] < 0:
            return False, "it spins, but Turn is the spin that gives its first port +"
        return True, "the wheels ran against each other, and the light faded on both sides"

    def spins(self, output: "Output") -> bool:
        return self.spin in (output, reverse(output))

    def is_one_way(self, output: "Output") -> bool:
        return 3 * self.travel(reverse(output)) < self.travel(output) >= MOVED_DEGREES

    def approach(self, output: "Output") -> "int | None":
        """If this output leads to the bumper, the light after longer than any spin could keep it."""
        if output not in self.approaches and not self.spins(output):
            if self.spin and self.has_strayed:
                self.face_light(self.spin, STRIDES[0])
            self.has_strayed = True
            self.approaches[output] = self.follow(output)
            self.prober.undo()
        return self.approaches.get(output)

    def stride(self, output: "Output", degrees: float) -> int:
        self.prober.turn([sign * degrees for sign in output])
        self.readings.append(self.light())
        return self.light()

    def is_below(self, level: float) -> bool:
        """Whether the light is clearly below this level, on a second look too."""
        light = self.light()
        return light < level - self.clear and (light + self.glance()) / 2 < level - self.clear

    def follow(self, output: "Output") -> "int | None":
        """Keep running the wheels this way until the senses show where it leads."""
        robot, port = self.robot, ports(output)[0]
        start = (self.light() + self.glance()) / 2
        lights = []  # type: list[int]
        gone, limit = 0, HOPE
        while gone < limit:
            stride = STRIDES[min(len(lights), len(STRIDES) - 1)]
            before, was_touching = self.prober.encoders()[port], robot.value(BUMPER)
            lights.append(self.stride(output, stride))
            gone, turned = gone + stride, abs(self.prober.encoders()[port] - before)
            best = max(start, max(lights) - self.clear / 3)  # the highest of several is partly noise
            if robot.value(BUMPER):
                slipped = turned if was_touching else turned // 2
                self.prober.write_off([sign * slipped for sign in output])
                if gone >= NO_SPIN_LASTS or turned < MOVED_DEGREES:
                    return lights[:3][-1]
            elif turned < MOVED_DEGREES:
                break
            elif gone <= NO_SPIN_LASTS and self.is_below(best):
                if not self.spin:
                    self.sweep_back(output, gone)
                break
            change = sum(lights[-2:]) / len(lights[-2:]) - start
            limit = (
                FARTHEST if change > self.clear / 2 else HOPE if change > -self.clear / 2 else NO_SPIN_LASTS
            )
        return None

    def face_light(self, output: "Output", degrees: int) -> None:
        self.stride(output, degrees)
        self.sweep_back(output, degrees)
        self.prober.undo()

    def sweep_back(self, output: "Output", gone: int) -> None:
        """Go back, and past home. If the light peaks on the way, this is a spin, and the peak the new home.

        Slipping wheels make undoing by the encoders inexact, and the light puts that right.
        """
        seen, step = [self.light()], SWEEP_STEP + gone / 20
        while len(seen) * step <= gone + NO_SPIN_LASTS / 2:
            seen.append(self.stride(output, -step))
            rise = max(seen) - seen[0]
            if rise > self.clear and seen[-1] < seen[0] + rise / 2 and self.is_below(max(seen)):
                weights = [max(light - max(seen[0], seen[-1]), 0) for light in reversed(seen)]
                steps_past = sum(back * weight for back, weight in enumerate(weights)) / sum(weights)
                self.stride(output, step * steps_past)
                self.prober.settle()
                self.spin, self.dark, self.has_strayed = output, min(seen[0], seen[-1]), False
                return

    def reconsider(self, command: str) -> None:
        """The robot may have been askew, or misled by noise: look more widely, and start afresh."""
        if command == "hand" or self.motor_trouble() or self.saw_nothing():
            raise RunFailed(self.advice(command))
        suspect = self.spin or min(self.approaches)
        self.spin, self.approaches = None, {}
        for output in (suspect, crossed(suspect)):
            if not self.spin:
                self.face_light(output, WIDE_LOOK)

    def motor_trouble(self) -> str:
        stopped = []
        for port, name in enumerate(self.prober.ports):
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
