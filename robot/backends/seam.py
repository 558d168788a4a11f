"""The hardware seam: timed pulses in, readings out. Nothing above it asks whether the robot is real."""

from learner.contracts import integers
from learner.errors import RunFailed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PORTS = "ABC"
MAX_PULSE_MS = 400  # every motor command expires by itself, so a dead program leaves nothing running
MAX_SPEED = 100  # percent of the motor's top speed

# What a task can ask to sense. The first three all arrive as `light`, so a task has at most one of them.
SENSES = ("ambient", "reflect", "beacon", "touch", "distance")


class DeviceLost(RunFailed):
    """A motor or sensor came loose, and the step is void. The motors are stopped."""


class Robot:
    """Three motor ports and some sensors. `open` it, `pulse` it, and always `close` it.

    The readings are attributes, all taken together at the end of `open` and of each `pulse`.
    """

    columns = ()  # type: tuple[tuple[str, str], ...]  # log column and %-format, for each of `details`

    def __init__(self) -> None:
        self.light = 0  # 0 to 100
        self.touch = 0  # 0 or 1
        self.distance = 0.0  # centimetres, by ultrasound; 255 with nothing in range
        self.encoders = integers(3)  # degrees turned by A, B and C since `open`; 0 where there is no motor
        self.battery = 0.0  # volts
        self.seconds = 0.0  # the robot's own steady clock, since `open`

    def open(self, senses: "tuple[str, ...]", motors: int) -> None:
        """Find these sensors and at least this many motors, or raise RunFailed. Moves nothing."""
        raise NotImplementedError

    def pulse(self, a: int, b: int, c: int, ms: int) -> None:
        """Run ports A, B and C at these speeds for `ms`, brake, and read the sensors. Compiled.

        Speeds are within +-MAX_SPEED and `ms` from 0 to MAX_PULSE_MS; callers check that on loading. Zero
        speeds just wait and read. A port without a motor does nothing. Raises DeviceLost or RunFailed.
        """
        raise NotImplementedError

    def reconnect(self) -> bool:
        """After DeviceLost: look for the devices for a moment, and say whether all are back."""
        return True

    def close(self) -> None:
        """Stop the motors, or raise RunFailed if they will not stop. Harmless twice, or before `open`."""

    def details(self) -> "tuple[float, ...]":
        """More for the log, such as a simulator's true pose. For drawing and evaluation only. Compiled."""
        return ()

    def describe(self) -> "dict[str, Any]":
        """More for the log's header, such as a simulator's arena or a brick's identity."""
        return {}
