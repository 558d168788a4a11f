"""Pulsing ports whose purpose is not known yet, and undoing it."""

from robot.backends.seam import Robot
from robot.description import MOTOR_PORTS
from robot.motors import DEGREES_PER_PERCENT_MS
from robot.wheeled.drive import ARRIVING_PULSES, ARRIVING_SHARE, CRUISE_SPEED, SHORTEST_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PLAY_DEGREES = 4  # not worth undoing


class Prober:
    """Counts every pulse, even one that only waits for a reading.

    It probes three `ports`, and numbers them from 0: those with a motor, and empty ones to make up the count.
    """

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.ports = "".join(sorted(sorted(MOTOR_PORTS, key=lambda port: port not in robot.ports)[:3]))
        self.pulses = 0
        self.settle()

    def encoders(self) -> "list[int]":
        return [self.robot.encoders[MOTOR_PORTS.index(port)] for port in self.ports]

    def by_port(self, output: "Sequence[int]") -> "dict[str, int]":
        return {port: sign for port, sign in zip(self.ports, output) if sign}

    def settle(self) -> None:
        """Make this the place that `undo` returns to."""
        self.home = self.encoders()

    def pulse(self, speeds: "Sequence[int]", ms: int) -> "list[int]":
        """Return how many degrees each port turned."""
        before = self.encoders()
        self.pulses += 1
        named = self.by_port(speeds)
        self.robot.pulse([named.get(port, 0) for port in MOTOR_PORTS], ms)
        return [now - then for now, then in zip(self.encoders(), before)]

    def undo(self) -> None:
        """By the encoders, since reversing a pulse that an end stop held would close the hand."""
        for _ in range(ARRIVING_PULSES):
            offsets = [home - now for home, now in zip(self.home, self.encoders())]
            if max(map(abs, offsets)) <= PLAY_DEGREES:
                return
            speeds = [ARRIVING_SHARE * offset / (DEGREES_PER_PERCENT_MS * SHORTEST_MS) for offset in offsets]
            scale = min(1.0, CRUISE_SPEED / max(map(abs, speeds)))
            self.pulse([round(speed * scale) for speed in speeds], SHORTEST_MS)
