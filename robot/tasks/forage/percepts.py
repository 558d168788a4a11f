"""From light and touch to the three percepts of food-seeking."""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

LIGHT, BUMPER = range(2)  # among the robot's sensors
GLANCE_MS = 20  # long enough for a fresh reading

NOTHING, SEEN, TOUCHED = range(3)
PERCEPT_NAMES = ("nothing", "food seen", "food touched")
PLACE = "Stand the robot about 20 cm from the {0}, facing it with room all round"
LEFT_CM = 22.0  # from the bumper; food this far off has been left behind

CLEAR_DEVIATIONS = 2.8
LEAST_CLEAR = 1.5  # counts; readings are whole numbers, so even a perfect sensor flickers by one
DRIFT_RATE = 0.03  # how far each reading pulls the room's level towards itself
WIDEST_VIEW = 170.0  # degrees; light that lasts through more of a spin is the room's


def deviation(readings: "Sequence[float]") -> float:
    mean = sum(readings) / len(readings)
    return math.sqrt(sum((light - mean) ** 2 for light in readings) / (len(readings) - 1))


def clear_change(noise: float) -> float:
    """A change of light that noise of this standard deviation seldom makes."""
    return max(CLEAR_DEVIATIONS * noise, LEAST_CLEAR)


def has_hand(settings: "dict[str, Any]") -> bool:
    return settings["hand"] == "motor"


class Eye:
    """Reads light against the room's own level, which it follows as that drifts. All of it compiles."""

    def __init__(self, calibration: "dict[str, Any]") -> None:
        self.dark = float(calibration["dark"])
        self.seen_above = float(calibration["seen_above"])
        self.near_above = float(calibration["near_above"])
        self.left_below = float(calibration["left_below"])
        self.clear = min(clear_change(calibration["noise"]), self.seen_above)
        self.window = self.seen_above - self.clear  # how far the room's bright side stands above its dark one
        self.widest_view = WIDEST_VIEW
        self.in_glare = False  # whether the last reading was bright
        self.glare_spun = 0.0  # degrees since the light came on
        self.dimmest = 0.0  # reading in that time

    def admit_windows(self) -> None:
        """For a world that tells a window from food itself, and so can see food that is the dimmer."""
        self.seen_above, self.widest_view = self.clear, 360.0

    def sees(self, light: float) -> bool:
        return light > self.dark + self.seen_above

    def is_sure_of(self, light: float) -> bool:
        """Whether this is brighter than a window, even with rare noise."""
        return light > self.dark + self.window + max(1.5 * self.clear, 0.6 * self.left_below)

    def is_near(self, light: float) -> bool:
        return light > self.dark + self.near_above

    def is_close(self, light: float) -> bool:
        """Whether this is too bright for a window, even one behind food that is far off."""
        return light > self.dark + self.window + 1.5 * self.left_below

    def has_left(self, light: float) -> bool:
        """Whether food that gives this light, when faced, is over 30 cm away."""
        return light < self.dark + self.window + self.left_below

    def percept(self, light: float, touch: float) -> int:
        """A touch without the brightness of food at arm's length is a bump, and counts as nothing."""
        if touch:
            return TOUCHED if self.is_near(light) else NOTHING
        return SEEN if self.sees(light) else NOTHING

    def adapt(self, light: float, spun: float) -> None:
        """Take in the reading after a motion. Most directions are dark, so spins show the room's level."""
        if not self.sees(light):
            self.in_glare = False
            if light < self.dark - 1.5 * self.seen_above:
                self.dark = light
            elif abs(spun) > 2.0 and light < self.dark + 0.6 * self.clear:  # not a light's faint fringe
                self.dark += DRIFT_RATE * (light - self.dark)
        elif not self.in_glare:
            self.in_glare, self.glare_spun, self.dimmest = True, 0.0, light
        else:
            self.glare_spun += spun
            self.dimmest = min(self.dimmest, light)
            if abs(self.glare_spun) > self.widest_view:
                self.dark, self.in_glare = self.dimmest, False
