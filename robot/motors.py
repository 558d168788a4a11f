"""A robot's motors by name, above the seam: pulsing them, and noticing when one is held."""

from array import array

from robot.backends.seam import STILL, Robot
from robot.description import MOTOR_PORTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from robot.documents import Wiring

DEGREES_PER_PERCENT_MS = 0.0105  # a large motor turns 1,050 degrees a second at full speed
STALLED_BELOW = 0.3  # of the turning that was asked for


class Motors:
    """Motors are numbered as in `names`. All but `__init__` compiles."""

    out_of_line = True  # resets pulse from many places, and a copy of the body in each is slow to compile

    def __init__(self, robot: Robot, wiring: "Wiring", names: "Sequence[str]", watched: int) -> None:
        """The first `watched` motors can stall. The rest, such as a hand, are meant to meet their stops."""
        self.robot = robot
        self.names = tuple(names)
        self.ports = array("i", [MOTOR_PORTS.index(wiring[name][0]) for name in names])
        self.signs = array("i", [wiring[name][1] for name in names])
        self.watched = watched
        self.before = array("q", STILL)  # the encoders, ahead of the last pulse
        self.stalled = False  # in the last pulse

    def pulse(self, speeds: "array[int]", ms: int) -> None:
        encoders, before, ports = self.robot.encoders, self.before, self.ports
        before[0], before[1], before[2], before[3] = encoders[0], encoders[1], encoders[2], encoders[3]
        self.robot.pulse(speeds, ms)
        least, self.stalled = STALLED_BELOW * DEGREES_PER_PERCENT_MS * ms, False
        for motor in range(self.watched):
            port = ports[motor]
            if abs(encoders[port] - before[port]) < int(least * abs(speeds[port])):
                self.stalled = True

    def turned(self, motor: int) -> int:
        """Degrees in the last pulse."""
        port = self.ports[motor]
        return (self.robot.encoders[port] - self.before[port]) * self.signs[motor]

    def degrees(self, motor: int) -> int:
        """Degrees since the robot was opened."""
        return self.robot.encoders[self.ports[motor]] * self.signs[motor]
