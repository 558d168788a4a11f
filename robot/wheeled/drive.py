"""Driving by wheel and hand, rather than by port."""

import math

from learner.contracts import integers
from robot.backends.seam import MAX_PULSE_MS, PORTS, Robot
from robot.wheeled.commands import wiring_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.wheeled.commands import Commands

DEGREES_PER_PERCENT_MS = 0.0105  # a large motor turns 1,050 degrees a second at full speed
STALLED_BELOW = 0.3  # of the turning that was asked for
CRUISE_SPEED = 50
SHORTEST_MS = 100  # below this, a motor spends the whole pulse speeding up


class Drive:
    """Two wheels and perhaps a hand. Positive is forward, clockwise and closing. All of it compiles."""

    out_of_line = True  # resets pulse from many places, and a copy of the body in each is slow to compile

    def __init__(self, robot: Robot, commands: "Commands", settings: "dict[str, Any]") -> None:
        wiring = wiring_of(commands)
        self.robot = robot
        self.left_port, self.left_sign = PORTS.index(wiring["left"][0]), wiring["left"][1]
        self.right_port, self.right_sign = PORTS.index(wiring["right"][0]), wiring["right"][1]
        self.hand_port = 3 - self.left_port - self.right_port
        self.hand_sign = wiring["hand"][1] if "hand" in wiring else 0
        self.cm_per_degree = math.pi * settings["wheel_mm"] / 3600
        self.spin_per_degree = settings["wheel_mm"] / settings["track_mm"]  # body degrees per wheel degree
        self.speeds = integers(3)  # of the last pulse, by port
        self.advanced = 0.0  # centimetres in the last pulse, by the encoders
        self.spun = 0.0  # degrees in the last pulse, likewise
        self.stalled = False  # whether a wheel was held in the last pulse

    def pulse(self, left: int, right: int, hand: int, ms: int) -> None:
        robot, speeds = self.robot, self.speeds
        speeds[self.left_port] = left * self.left_sign
        speeds[self.right_port] = right * self.right_sign
        speeds[self.hand_port] = hand * self.hand_sign
        left_before, right_before = robot.encoders[self.left_port], robot.encoders[self.right_port]
        robot.pulse(speeds[0], speeds[1], speeds[2], ms)
        left_turned = (robot.encoders[self.left_port] - left_before) * self.left_sign
        right_turned = (robot.encoders[self.right_port] - right_before) * self.right_sign
        self.advanced = (left_turned + right_turned) * 0.5 * self.cm_per_degree
        self.spun = (left_turned - right_turned) * 0.5 * self.spin_per_degree
        least = STALLED_BELOW * DEGREES_PER_PERCENT_MS * ms
        self.stalled = abs(left_turned) < int(least * abs(left)) or abs(right_turned) < int(
            least * abs(right)
        )

    def toward(self, cm: float, degrees: float) -> None:
        """One pulse that advances and spins by this much, or by as much of it as a pulse allows."""
        ahead, around = cm / self.cm_per_degree, degrees / self.spin_per_degree
        longest = max(abs(ahead) + abs(around), 1e-9)
        ms = min(max(int(longest / (CRUISE_SPEED * DEGREES_PER_PERCENT_MS)), SHORTEST_MS), MAX_PULSE_MS)
        scale = min(1.0 / (DEGREES_PER_PERCENT_MS * ms), CRUISE_SPEED / longest)
        self.pulse(round((ahead + around) * scale), round((ahead - around) * scale), 0, ms)

    def go(self, cm: float, degrees: float) -> None:
        """Advance or spin by this much. It gives up at a stall, so it always ends."""
        while abs(cm) > 0.5 or abs(degrees) > 3.0:
            left_before = abs(cm) + abs(degrees)
            self.toward(cm, degrees)
            cm = cm - self.advanced if cm else 0.0
            degrees = degrees - self.spun if degrees else 0.0
            if self.stalled or abs(cm) + abs(degrees) >= left_before:
                return
