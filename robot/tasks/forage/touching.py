"""Telling the food from whatever else presses the bumper."""

from robot.tasks.forage.percepts import GLANCE_MS, LIGHT, Eye
from robot.wheeled.drive import Drive

LOOKS = 4  # at each touch
RISING_RATE, FALLING_RATE = 0.3, 0.05  # how far each food pulls the usual brightness towards its own
FOOD_SHARE, WARY_SHARE = 0.9, 0.98  # of that, which a touch must have
FADED_AFTER = 5  # sides in a row from which it could not reach the food


class Toucher:
    """A touch is the food if the light is nearly as bright as at the last few foods. All of it compiles.

    Something that stands right by the food passes for it from a few sides, but blocks the way from many
    more. So once blocked, the robot grows wary, and wants all of the usual brightness. Blocked on every
    side, it takes the lamp to have faded. Then, as for a run's first food, arm's length will do.
    """

    def __init__(self, drive: Drive, eye: Eye) -> None:
        self.drive = drive
        self.eye = eye
        self.usual = 0.0  # above the room's level; 0 while it is not known
        self.is_wary = False
        self.blocked_sides = 0  # in a row
        self.obstacles = 0  # times that it has grown wary

    def is_food(self) -> bool:
        """Call it with the bumper pressed. It looks several times, unless the light is far too dim."""
        eye, robot = self.eye, self.drive.robot
        height = robot.value(LIGHT) - eye.dark
        if height < 0.8 * eye.near_above:
            return False
        for _ in range(LOOKS - 1):
            self.drive.pulse(0, 0, 0, GLANCE_MS)
            height += robot.value(LIGHT) - eye.dark
        height /= LOOKS
        least = WARY_SHARE * self.usual if self.is_wary else FOOD_SHARE * self.usual - eye.window / 2
        if height <= max(least, eye.near_above):
            return False
        if self.usual == 0.0:
            self.usual = height
        if height > self.usual:
            self.usual += RISING_RATE * (height - self.usual)
        elif not self.is_wary:
            self.usual += FALLING_RATE * (height - self.usual)
        self.blocked_sides = 0
        return True

    def note_blocked(self) -> None:
        """It has aimed at the food from close by, time and again, and bumped into something dimmer."""
        self.blocked_sides += 1
        self.obstacles += not self.is_wary
        self.is_wary = True
        if self.blocked_sides >= FADED_AFTER:
            self.usual, self.blocked_sides = 0.0, 0
