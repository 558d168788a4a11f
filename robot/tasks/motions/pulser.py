"""Single pulses that keep each motor within its safe range, and waiting for the motors to come to rest."""

from array import array

from learner.contracts import integers, reals
from robot.backends.seam import MAX_SPEED
from robot.description import MOTOR_PORTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from robot.motors import Motors
    from robot.tasks.motions.pauses import Pauses

ANY_ANGLE = (-1e18, 1e18)
SLOWEST = 6  # percent: friction may hold a motor that is asked for less
RUN_ON_MS = 150  # a braked motor goes no farther than it did in this time
OVERRUN_MS = 50  # from rest to rest, it goes no farther than this much more time would take it
SETTLE_MS, SETTLE_TRIES = 30, 8


class Pulser:
    """Speeds, ranges and paces are by motor, as `Motors` numbers them."""

    out_of_line = True

    def __init__(self, motors: "Motors", pauses: "Pauses", ranges: "Mapping[str, Sequence[float]]") -> None:
        self.motors = motors
        self.pauses = pauses
        self.count = len(motors.names)
        self.has_ranges = bool(ranges)
        self.lows = array("d", [ranges.get(name, ANY_ANGLE)[0] for name in motors.names])
        self.highs = array("d", [ranges.get(name, ANY_ANGLE)[1] for name in motors.names])
        top_speeds = motors.robot.top_speeds  # a pace is degrees in a millisecond, for each percent
        self.paces = array("d", [top_speeds[port] / MAX_SPEED / 1000 for port in motors.ports])
        self.speeds = reals(self.count)  # for the next pulse
        self.by_port = integers(len(MOTOR_PORTS))
        self.still = integers(len(MOTOR_PORTS))
        self.outputs = integers(len(MOTOR_PORTS))  # each port's first speed, since these were cleared
        self.is_coasting = False

    def send(self, ms: int) -> None:
        motors, speeds, by_port, outputs = self.motors, self.speeds, self.by_port, self.outputs
        for motor in range(self.count):
            port = motors.ports[motor]
            by_port[port] = int(speeds[motor]) * motors.signs[motor]
            if outputs[port] == 0:
                outputs[port] = by_port[port]
        motors.pulse(by_port, ms)
        self.is_coasting = True

    def send_within_range(self, ms: int) -> bool:
        """Slow each motor that would pass the end of its range. Say whether one was held."""
        speeds, is_creeping = self.speeds, False
        for motor in range(self.count):
            speed, is_rising = abs(speeds[motor]), speeds[motor] > 0
            if speed and self.fastest(motor, is_rising, ms + 2 * RUN_ON_MS) < speed:
                self.settle()
                most = int(self.fastest(motor, is_rising, ms))
                if most < speed:
                    speeds[motor] = most if speeds[motor] > 0 else -most
                    is_creeping = is_creeping or 0 < most < SLOWEST
        self.send(ms)
        return self.motors.stalled and not is_creeping

    def fastest(self, motor: int, is_rising: bool, ms: int) -> float:
        """The speed at which a pulse from rest would just bring it to the end of its range."""
        degrees = self.motors.degrees(motor)
        room = self.highs[motor] - degrees if is_rising else degrees - self.lows[motor]
        return max(room, 0.0) / (self.paces[motor] * (ms + OVERRUN_MS))

    def settle(self) -> None:
        for _ in range(SETTLE_TRIES):
            if not self.is_coasting:
                return
            self.wait(SETTLE_MS)
            self.is_coasting = False
            for motor in range(self.count):
                if abs(self.motors.turned(motor)) > 1:
                    self.is_coasting = True

    def wait(self, ms: int) -> None:
        self.pauses.heed_stop()
        self.motors.pulse(self.still, ms)
