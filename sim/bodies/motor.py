"""One output port, and the motor on it. All but `__init__` compiles.

Its speed nears the one asked for exponentially. Braked, it dies away likewise, until friction stops it.
Both are solved exactly, so it turns as far in one slice of time as in many.
"""

import math

from robot.backends.seam import LARGE_SPEED, MAX_SPEED, MEDIUM_SPEED

LARGE, MEDIUM = LARGE_SPEED, MEDIUM_SPEED
MEDIUM_INERTIA = 0.5  # of a large motor's
FRICTION = 38.0  # degrees a second: the speed at which it slows a motor as much as the brake does
NEWTON_STEPS = 30


class Fade:
    """exp(-seconds / lag), remembered: most pulses and pauses are as long as the last."""

    def __init__(self) -> None:
        self.seconds, self.lag, self.share = 0.0, 0.0, 1.0

    def after(self, seconds: float, lag: float) -> float:
        if seconds != self.seconds or lag != self.lag:
            self.seconds, self.lag, self.share = seconds, lag, math.exp(-seconds / lag)
        return self.share


class Motor:
    def __init__(self) -> None:
        self.present = False
        self.blocked = False
        self.stalled = False
        self.top_speed = LARGE
        self.sign = 1  # of the output that drives its wheel forward, or closes the hand
        self.gain = 1.0  # its real speed over the speed asked for
        self.spin_up = 0.0  # time constants, in seconds: under power,
        self.run_on = 0.0  # and braked
        self.low = -math.inf  # end stops, in degrees
        self.high = math.inf
        self.speed = 0.0  # percent, as asked for and as the battery allows
        self.velocity = 0.0  # degrees a second
        self.angle = 0.0  # degrees since the start
        self.powered_fade, self.braked_fade = Fade(), Fade()
        self.turned = 0.0  # degrees forward, in the last `advance`

    def set_inertia(self, spin_up: float, run_on: float) -> None:
        """Give the time constants of a large motor."""
        share = MEDIUM_INERTIA if self.top_speed == MEDIUM else 1.0
        self.spin_up, self.run_on = spin_up * share, run_on * share

    def set_stops(self, low: float, high: float) -> None:
        """In degrees forward from the start."""
        self.low, self.high = (low, high) if self.sign > 0 else (-high, -low)

    def make_medium(self) -> None:
        self.top_speed = MEDIUM
        self.set_inertia(self.spin_up, self.run_on)

    def advance(self, seconds: float) -> None:
        before, powered = self.angle, self.speed != 0.0 and self.present
        if self.blocked or not (powered or self.velocity != 0.0):
            self.stalled, self.velocity, self.turned = powered, 0.0, 0.0
            return
        pace = self.speed * self.top_speed * self.gain
        lag = self.spin_up if powered else self.run_on
        if lag == 0.0:
            self.angle += pace * seconds / MAX_SPEED
            self.velocity = pace / MAX_SPEED
        elif powered:
            self._approach(pace * (1 / MAX_SPEED), lag, seconds)
        else:
            self._approach(-math.copysign(FRICTION, self.velocity), lag, seconds)
        self.stalled = self._meet_stop() and powered
        self.turned = (self.angle - before) * self.sign

    def _approach(self, aim: float, lag: float, seconds: float) -> None:
        fade = self.braked_fade if self.speed == 0.0 else self.powered_fade
        velocity = aim + (self.velocity - aim) * fade.after(seconds, lag)
        angle = self.angle + aim * seconds + (self.velocity - velocity) * lag
        if aim * self.velocity < 0.0 and (
            velocity * self.velocity < 0.0 or not self.low <= angle <= self.high
        ):
            seconds -= self._come_to_rest(aim, lag)
            if self.speed == 0.0:
                return
            velocity = aim - aim * math.exp(-seconds / lag)
            angle = self.angle + aim * seconds - velocity * lag
        self.angle, self.velocity = angle, velocity

    def _come_to_rest(self, aim: float, lag: float) -> float:
        """Slow down to nothing, or as far as an end stop. Return the seconds that it took."""
        start, velocity = self.angle, self.velocity
        seconds = lag * math.log(1.0 - velocity / aim)
        self.angle, self.velocity = start + aim * seconds + velocity * lag, 0.0
        if self._meet_stop() and self.speed != 0.0:
            seconds = 0.0
            for _ in range(NEWTON_STEPS):
                then = aim + (velocity - aim) * math.exp(-seconds / lag)
                if then * velocity > 0.0:
                    seconds += (self.angle - start - aim * seconds - (velocity - then) * lag) / then
        return seconds

    def _meet_stop(self) -> bool:
        if self.low <= self.angle <= self.high:
            return False
        self.angle, self.velocity = min(max(self.angle, self.low), self.high), 0.0
        return True
