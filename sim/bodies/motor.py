"""One output port, and the motor on it."""

import math

from robot.backends.seam import MAX_SPEED

LARGE, MEDIUM = 1050.0, 1560.0  # top speeds in degrees a second, as ev3dev's drivers give them


class Motor:
    def __init__(self) -> None:
        self.present = False
        self.blocked = False
        self.stalled = False
        self.top_speed = LARGE
        self.sign = 1  # of the output that drives its wheel forward, or closes the hand
        self.gain = 1.0  # its real speed over the speed asked for
        self.low = -math.inf  # end stops, in degrees
        self.high = math.inf
        self.speed = 0.0  # percent
        self.angle = 0.0  # degrees since the start
        self.turned = 0.0  # degrees forward, in the last `advance`

    def advance(self, seconds: float) -> None:
        if self.speed == 0.0 or not self.present:
            self.stalled, self.turned = False, 0.0
            return
        before = self.angle
        angle = before + self.speed * self.top_speed * self.gain * seconds / MAX_SPEED
        self.stalled = self.blocked or not self.low <= angle <= self.high
        if self.stalled:
            angle = before if self.blocked else min(max(angle, self.low), self.high)
        self.angle, self.turned = angle, (angle - before) * self.sign
