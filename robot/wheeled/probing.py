"""Pulsing ports whose purpose is not known yet, and undoing it."""

import math

from robot.backends.seam import MAX_PULSE_MS, Robot
from robot.description import MOTOR_PORTS
from robot.motors import DEGREES_PER_PERCENT_MS
from robot.wheeled.drive import CRUISE_SPEED, SHORTEST_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PLAY_DEGREES = 3  # not worth undoing


class Prober:
    """Counts every pulse, even one that only waits for a reading.

    It probes three `ports`, and numbers them from 0: those with a motor, and empty ones to make up the count.
    """

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.ports = "".join(sorted(sorted(MOTOR_PORTS, key=lambda port: port not in robot.ports)[:3]))
        self.pulses = 0
        self.rates = [DEGREES_PER_PERCENT_MS] * 3  # the fastest seen on each port; a medium motor is faster
        self.settle()

    def encoders(self) -> "list[int]":
        return [self.robot.encoders[MOTOR_PORTS.index(port)] for port in self.ports]

    def by_port(self, output: "Sequence[int]") -> "dict[str, int]":
        return {port: sign for port, sign in zip(self.ports, output) if sign}

    def settle(self) -> None:
        """Make this the place that `undo` returns to."""
        self.home = self.encoders()

    def write_off(self, degrees: "Sequence[int]") -> None:
        """The wheels slipped by this much, which needs no undoing."""
        self.home = [home + slipped for home, slipped in zip(self.home, degrees)]

    def pulse(self, speeds: "Sequence[int]", ms: int) -> "list[int]":
        """Return how many degrees each port turned."""
        before = self.encoders()
        self.pulses += 1
        named = self.by_port(speeds)
        self.robot.pulse([named.get(port, 0) for port in MOTOR_PORTS], ms)
        turned = [abs(now - then) for now, then in zip(self.encoders(), before)]
        for port, speed in enumerate(speeds):
            if abs(speed) >= 10:
                self.rates[port] = max(self.rates[port], turned[port] / (abs(speed) * ms))
        return turned

    def turn(self, degrees: "Sequence[float]") -> None:
        """Turn the ports together by this much, in as few pulses as will do."""
        efforts = [part / rate for part, rate in zip(degrees, self.rates)]  # percent times milliseconds
        total_ms = max(map(abs, efforts)) / CRUISE_SPEED
        pulses = math.ceil(total_ms / MAX_PULSE_MS)
        for _ in range(pulses):
            ms = max(round(total_ms / pulses), 2 * SHORTEST_MS)
            self.pulse([round(effort / (ms * pulses)) for effort in efforts], ms)

    def undo(self) -> None:
        """By the encoders, since reversing a pulse that an end stop held would close the hand."""
        offsets = [home - now for home, now in zip(self.home, self.encoders())]
        self.turn([offset if abs(offset) > PLAY_DEGREES else 0 for offset in offsets])
