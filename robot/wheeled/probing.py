"""Pulsing ports whose purpose is not known yet, and undoing it."""

import math

from robot.backends.seam import MAX_PULSE_MS, Robot
from robot.wheeled.drive import CRUISE_SPEED, DEGREES_PER_PERCENT_MS, SHORTEST_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PLAY_DEGREES = 3  # not worth undoing
GLANCE_MS = 20  # long enough for a fresh reading


def deviation(readings: "Sequence[int]") -> float:
    mean = sum(readings) / len(readings)
    return math.sqrt(sum((light - mean) ** 2 for light in readings) / (len(readings) - 1))


class Prober:
    """Counts every pulse, even one that only waits for a reading."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.pulses = 0
        self.rates = [DEGREES_PER_PERCENT_MS] * 3  # the fastest seen on each port; a medium motor is faster
        self.settle()

    def settle(self) -> None:
        """Make this the place that `undo` returns to."""
        self.home = list(self.robot.encoders)

    def write_off(self, degrees: "Sequence[int]") -> None:
        """The wheels slipped by this much, which needs no undoing."""
        self.home = [home + slipped for home, slipped in zip(self.home, degrees)]

    def pulse(self, speeds: "Sequence[int]", ms: int) -> "list[int]":
        """Return how many degrees each port turned."""
        before = list(self.robot.encoders)
        self.pulses += 1
        self.robot.pulse(speeds[0], speeds[1], speeds[2], ms)
        turned = [abs(now - then) for now, then in zip(self.robot.encoders, before)]
        for port, speed in enumerate(speeds):
            if abs(speed) >= 10:
                self.rates[port] = max(self.rates[port], turned[port] / (abs(speed) * ms))
        return turned

    def glance(self) -> int:
        self.pulse((0, 0, 0), GLANCE_MS)
        return self.robot.light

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
        offsets = [home - now for home, now in zip(self.home, self.robot.encoders)]
        self.turn([offset if abs(offset) > PLAY_DEGREES else 0 for offset in offsets])
