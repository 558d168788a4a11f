"""Driving on two wheels, in centimetres and degrees."""

import math

from learner.contracts import integers
from robot.backends.seam import MAX_PULSE_MS, Robot
from robot.description import MOTOR_PORTS
from robot.motors import DEGREES_PER_PERCENT_MS, Motors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

    from robot.documents import Wiring

LEFT, RIGHT = range(2)  # as `Motors` numbers them
CRUISE_SPEED = 50
SHORTEST_MS = 100  # below this, a motor spends the whole pulse speeding up
ARRIVING_SHARE, ARRIVING_PULSES = 0.7, 12  # of what is left, for each pulse: braked wheels run on


def wheels_first(wiring: "Wiring") -> "list[str]":
    return ["left", "right", *sorted(set(wiring) - {"left", "right"})]


class Drive:
    """Two wheels and perhaps a hand. Positive is forward, clockwise and closing. All of it compiles."""

    out_of_line = True

    def __init__(self, robot: Robot, wiring: "Wiring", settings: "dict[str, Any]") -> None:
        names = wheels_first(wiring)
        self.robot = robot
        self.motors = Motors(robot, wiring, names, watched=2)
        self.hand = names.index("hand") if "hand" in names else -1
        self.cm_per_degree = math.pi * settings["wheel_mm"] / 3600
        self.spin_per_degree = settings["wheel_mm"] / settings["track_mm"]  # body degrees per wheel degree
        self.speeds = integers(len(MOTOR_PORTS))
        self.cruise = CRUISE_SPEED  # of the motions below
        self.pulses = 0
        self.advanced = 0.0  # centimetres in the last pulse, by the encoders
        self.spun = 0.0  # degrees in the last pulse, likewise
        self.stalled = False  # whether a wheel was held in the last pulse

    def by_port(self, left: int, right: int, hand: int) -> "array[int]":
        """Speeds for a pulse. They hold until the next call."""
        speeds, ports, signs = self.speeds, self.motors.ports, self.motors.signs
        speeds[ports[LEFT]] = left * signs[LEFT]
        speeds[ports[RIGHT]] = right * signs[RIGHT]
        if self.hand >= 0:
            speeds[ports[self.hand]] = hand * signs[self.hand]
        return speeds

    def pulse(self, left: int, right: int, hand: int, ms: int) -> None:
        self.motors.pulse(self.by_port(left, right, hand), ms)
        self.pulses += 1
        self.reckon()

    def odometer(self) -> float:
        """Centimetres forward since the robot was opened, by the encoders."""
        return (self.motors.degrees(LEFT) + self.motors.degrees(RIGHT)) * 0.5 * self.cm_per_degree

    def heading(self) -> float:
        """Degrees clockwise, likewise."""
        return (self.motors.degrees(LEFT) - self.motors.degrees(RIGHT)) * 0.5 * self.spin_per_degree

    def reckon(self) -> None:
        """Work out what the last pulse did."""
        left, right = self.motors.turned(LEFT), self.motors.turned(RIGHT)
        self.advanced = (left + right) * 0.5 * self.cm_per_degree
        self.spun = (left - right) * 0.5 * self.spin_per_degree
        self.stalled = self.motors.stalled

    def toward(self, cm: float, degrees: float) -> None:
        """One pulse that advances and spins by this much, or by as much of it as a pulse allows."""
        ahead, around = cm / self.cm_per_degree, degrees / self.spin_per_degree
        longest = max(abs(ahead) + abs(around), 1e-9)
        ms = min(max(int(longest / (self.cruise * DEGREES_PER_PERCENT_MS)), SHORTEST_MS), MAX_PULSE_MS)
        scale = min(1.0 / (DEGREES_PER_PERCENT_MS * ms), self.cruise / longest)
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

    def arrive(self, odometer: float, heading: float) -> None:
        """Come to rest at these readings. Slower than `go`, after which the wheels run on."""
        for _ in range(ARRIVING_PULSES):
            cm, degrees = odometer - self.odometer(), heading - self.heading()
            if abs(cm) < 0.6 and abs(degrees) < 2.0 and abs(self.advanced) < 1.5 and abs(self.spun) < 6.0:
                return
            self.toward(ARRIVING_SHARE * cm, ARRIVING_SHARE * degrees)
