"""What a task file works with. docs/own-task.md is the recipe."""

import sys

from learner.contracts import NO_ACTION
from learner.errors import BadInput
from robot.backends.seam import MAX_PULSE_MS, MAX_SPEED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Pulse:
    """Run the named motors for `ms`. Speeds are percent: positive drives forward, and closes a hand."""

    def __init__(
        self, name: str, left: float = 0, right: float = 0, hand: float = 0, ms: float = 300, **others: float
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise BadInput('A Pulse needs a name first, as in Pulse("forward", left=30, right=30).')
        self.name = name
        self.line = sys._getframe(1).f_lineno  # for the message, should it name a motor that there is not
        usual = {
            motor: speed for motor, speed in (("left", left), ("right", right), ("hand", hand)) if speed != 0
        }
        self.speeds = {
            motor: _within(motor, speed, -MAX_SPEED, MAX_SPEED)
            for motor, speed in sorted(dict(usual, **others).items())
        }
        self.ms = _within("ms", ms, 1, MAX_PULSE_MS)


def _within(name: str, value: float, low: int, high: int) -> int:
    if not isinstance(value, (int, float)) or not low <= value <= high:
        raise BadInput("{} must be a number from {} to {}, not {!r}.".format(name, low, high, value))
    return round(value)


class Now:
    """What the robot knows after an action. A task's sensors, motors and MEMORY add attributes."""

    def __init__(self) -> None:
        self.action = NO_ACTION  # its place in ACTIONS
        self.advanced = 0.0  # centimetres in that action, by the wheels
        self.turned = 0.0  # degrees clockwise, likewise
        self.stalled = False  # whether a motor was held
        self.hand = 0  # degrees that the hand has closed since the run began
        self.steps = 0  # actions in this episode

    def succeeded(self) -> bool:
        return False

    def failed(self) -> bool:
        return False

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> "Any": ...

        def __setattr__(self, name: str, value: "Any") -> None: ...
