"""From light and touch to the three percepts of food-seeking."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOTHING, SEEN, TOUCHED = range(3)
NAMES = ("nothing", "food seen", "food touched")

DRIFT_STEP = 0.05  # of `seen_above`, for each reading
WIDEST_VIEW = 170.0  # degrees; light that lasts through more of a spin is the room's


class Eye:
    """Reads light against the room's own level, which it follows as that drifts. All of it compiles."""

    def __init__(self, calibration: "dict[str, Any]") -> None:
        self.dark = float(calibration["dark"])
        self.seen_above = float(calibration["seen_above"])
        self.near_above = float(calibration["near_above"])
        self.glare = 0.0  # degrees spun since it last saw darkness
        self.dimmest = 0  # reading in that time

    def sees(self, light: int) -> bool:
        return light > self.dark + self.seen_above

    def is_near(self, light: int) -> bool:
        return light > self.dark + self.near_above

    def percept(self, light: int, touch: int) -> int:
        """A touch without the brightness of food at arm's length is a bump, and counts as nothing."""
        if touch:
            return TOUCHED if self.is_near(light) else NOTHING
        return SEEN if self.sees(light) else NOTHING

    def adapt(self, light: int, spun: float) -> None:
        """Take in a reading that ended a spin. Most directions are dark, so spins show the room's level."""
        if not self.sees(light):
            self.glare = 0.0
            if abs(light - self.dark) > 0.5:
                self.dark += self.seen_above * (DRIFT_STEP if light > self.dark else -DRIFT_STEP)
            return
        self.dimmest = min(self.dimmest, light) if self.glare else light
        self.glare += abs(spun)
        if self.glare > WIDEST_VIEW:
            self.dark = float(self.dimmest)
            self.glare = 0.0
