"""Driving up to the food while setting up, before anything is known of the light."""

from robot.tasks.forage.aiming import Aimer, Chase
from robot.tasks.forage.percepts import BUMPER, GLANCE_MS, LIGHT
from robot.wheeled.drive import Drive

AIM_DEGREES = 14.0
WIDEST_AIM = 85.0  # degrees to each side; by a wrong wiring, that is 8 cm
STEP_CM = 4.0
HOPE_CM = 12.0  # how far to go while the light does not clearly grow
FARTHEST_CM = 150.0
BACK_CM = 5.0  # before aiming again, for room to spin


def mean(lights: "list[float]") -> float:
    return sum(lights) / len(lights)


def glances(drive: Drive, times: int) -> "list[float]":
    lights = []
    for _ in range(times):
        drive.pulse(0, 0, 0, GLANCE_MS)
        lights.append(drive.robot.value(LIGHT))
    return lights


class Approach:
    """It keeps its `trail`, since a judge may be driving by a wiring that turns out wrong."""

    def __init__(self, drive: Drive, clear: float, dark: float) -> None:
        self.drive = drive
        self.aimer = Aimer(drive, clear, dark)
        self.aimer.longest_swing = WIDEST_AIM
        self.chase = Chase(drive, clear)
        self.start = 0.0  # the light, where it last set off
        self.trail = []  # type: list[tuple[float, float]]  # odometer and heading, ahead of each motion

    def mark(self) -> None:
        self.trail.append((self.drive.odometer(), self.drive.heading()))

    def retrace(self) -> None:
        while self.trail:
            self.drive.arrive(*self.trail.pop())

    def aim(self, stride: float = AIM_DEGREES) -> bool:
        """Face the light ahead. If none stands out, face as before."""
        self.mark()
        if self.aimer.aim(stride):
            return True
        self.drive.arrive(*self.trail.pop())
        return False

    def go(self, cm: float) -> None:
        self.mark()
        self.drive.arrive(self.drive.odometer() + cm, self.drive.heading())

    def follow(self) -> None:
        """Drive straight on, until the bumper is pressed or the light leads nowhere."""
        drive, chase = self.drive, self.chase
        self.mark()
        chase.begin()
        self.start = chase.light = mean(glances(drive, 2))
        for _ in range(int(FARTHEST_CM / STEP_CM)):
            drive.toward(STEP_CM, 0.0)
            if not chase.goes_on(self.aimer.dark, HOPE_CM) or drive.robot.value(BUMPER):
                break

    def growth(self) -> float:
        """Of the light, over the last straight."""
        return self.chase.light - self.start

    def reach(self, aims: int) -> bool:
        """Drive until the bumper is pressed. If it misses the light it aims again, this many times."""
        self.follow()
        for _ in range(aims):
            if not self.drive.robot.value(BUMPER):
                self.go(-BACK_CM)
                self.aim()
                self.follow()
        return bool(self.drive.robot.value(BUMPER))
