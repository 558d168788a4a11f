"""A robot's gyros, with their drift measured at rest and taken off."""

from array import array

from learner.contracts import reals
from robot.backends.seam import MAX_PULSE_MS
from robot.description import ANGLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.tasks.motions.pulser import Pulser

CHECK_EVERY_SECONDS = 60.0
SPAN_PULSES, SPANS = 5, 5  # one span of rest shows a drift, and the others measure it
STEADY_WITHIN = 2.0  # degrees, from span to span: beyond that, something is really turning
LEAST_DRIFT = 2.0  # degrees in all the spans


class Gyros:
    out_of_line = True

    def __init__(self, pulser: "Pulser") -> None:
        self.pulser = pulser
        self.robot = robot = pulser.motors.robot
        self.sensors = array("i", [place for place, each in enumerate(robot.sensors) if each.kind == ANGLE])
        self.count = len(self.sensors)
        self.zeros = reals(self.count)
        self.rates = reals(self.count)  # degrees a second
        self.due = 0.0  # the robot's time of the next check
        self.drifts = 0  # that were found
        self.last_rate = 0.0

    def angle(self, gyro: int) -> int:
        robot = self.robot
        return round(robot.value(self.sensors[gyro]) - self.zeros[gyro] - self.rates[gyro] * robot.seconds)

    def set_angle(self, gyro: int, degrees: int) -> None:
        robot = self.robot
        self.zeros[gyro] = robot.value(self.sensors[gyro]) - self.rates[gyro] * robot.seconds - degrees

    def check(self) -> None:
        """Between episodes, now and then: stand still, and see whether an angle creeps."""
        if self.count and self.robot.seconds >= self.due:
            self.pulser.settle()
            self.pulser.wait(MAX_PULSE_MS)
            for gyro in range(self.count):
                self._measure(gyro)
            self.due = self.robot.seconds + CHECK_EVERY_SECONDS

    def _measure(self, gyro: int) -> None:
        robot, sensor = self.robot, self.sensors[gyro]
        angle, began, first = self.angle(gyro), robot.seconds, robot.value(sensor)
        least, most = 1e9, -1e9
        for span in range(SPANS):
            before = robot.value(sensor)
            for _ in range(SPAN_PULSES):
                self.pulser.wait(MAX_PULSE_MS)
            crept = robot.value(sensor) - before
            least, most = min(least, crept), max(most, crept)
            if (span == 0 and self.angle(gyro) == angle) or most - least > STEADY_WITHIN:
                return
        if abs(self.angle(gyro) - angle) >= LEAST_DRIFT:
            self.rates[gyro] = self.last_rate = (robot.value(sensor) - first) / (robot.seconds - began)
            self.drifts += 1
        self.set_angle(gyro, angle)
