"""Leaving the food behind, so that the next episode starts afresh with nobody's help."""

import math

from learner.rng import Random
from robot.drive import Drive
from robot.percepts import Eye

ARM_CM = 12.0  # from the middle of the robot to the middle of the food that it holds
LET_GO_CM = 8.0
LEAST_CM, MOST_CM = 40.0, 70.0  # how far off it sets out to get
STRIDE_CM = 10.0
REBOUND_CM = 4.0
MOST_PULSES = 40


class Departure:
    """It reckons its way by the encoders, with the food at the origin. All of it compiles."""

    def __init__(self, drive: Drive, eye: Eye, rng: Random) -> None:
        self.drive = drive
        self.eye = eye
        self.rng = rng
        self.x = self.y = self.heading = 0.0

    def back_off(self) -> None:
        self.drive.go(-LET_GO_CM, 0.0)

    def drive_off(self) -> None:
        """Turn its back on the food and go, glancing off whatever is in the way."""
        drive, rng = self.drive, self.rng
        self.x, self.y, self.heading = -ARM_CM - LET_GO_CM, 0.0, 0.0
        goal, side = rng.uniform(LEAST_CM, MOST_CM), 1.0 if rng.below(2) else -1.0
        self.spin(side * rng.uniform(120.0, 180.0))
        if not drive.stalled:
            self.eye.accept_as_room(drive.robot.light)
        for _ in range(MOST_PULSES):
            drive.toward(STRIDE_CM, 0.0)
            blocked = drive.stalled or drive.robot.touch != 0
            self.reckon(drive.advanced / 2 if blocked else drive.advanced)  # wheels slip against a wall
            if blocked:
                drive.toward(-REBOUND_CM, 0.0)
                self.reckon(drive.advanced)
            distance = math.sqrt(self.x * self.x + self.y * self.y)
            if distance >= (LEAST_CM if blocked else goal) or drive.stalled:
                return
            if blocked:
                self.spin(side * rng.uniform(50.0, 90.0))

    def reckon(self, cm: float) -> None:
        self.x += cm * math.cos(self.heading)
        self.y += cm * math.sin(self.heading)

    def spin(self, degrees: float) -> None:
        self.drive.go(0.0, degrees)
        self.heading += math.radians(degrees)

    def look_round(self) -> None:
        """A whole turn, which shows the eye the light of a room that it was not calibrated in."""
        for _ in range(4):
            self.drive.toward(0.0, 90.0)
            self.eye.adapt(self.drive.robot.light, self.drive.spun)

    def face_anywhere(self) -> None:
        self.spin(self.rng.uniform(-180.0, 180.0))
