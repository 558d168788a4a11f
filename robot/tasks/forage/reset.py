"""Leaving the food behind, so that the next episode starts afresh with nobody's help."""

import math

from learner.rng import Random
from robot.tasks.forage.percepts import BUMPER, LIGHT, Eye
from robot.wheeled.drive import Drive

ARM_CM = 12.0  # from the middle of the robot to the middle of the food that it holds
LET_GO_CM = 8.0
BACK_CM = 28.0  # the way that it came by is the likeliest to be clear
KNOWN_CLEAR_CM = 19.0  # of that way, which is enough for 30 cm from middle to middle
ASKEW_SHARE = 0.4  # of the light expected after backing; less means that a wall has turned it
LEAST_CM, MOST_CM = 38.0, 70.0  # how far off it sets out to get, when it turns tail
STRIDE_CM = 10.0
REBOUND_CM = 4.0
MOST_PULSES = 25
LOOKS = 15  # in a whole turn
ATTEMPTS = 3


class ForageReset:
    """It reckons its way by the encoders, with the food at the origin. All of it compiles."""

    def __init__(self, drive: Drive, eye: Eye, rng: Random) -> None:
        self.drive = drive
        self.eye = eye
        self.rng = rng
        self.goes_far = True  # perhaps out of sight, as in the paper
        self.came_cm = 0.0  # how far it drove to the food, if its world keeps count
        self.x = self.y = self.heading = 0.0

    def back_off(self) -> None:
        self.drive.go(-LET_GO_CM, 0.0)

    def drive_off(self) -> None:
        """Leave the food ahead. Slipping wheels fool the reckoning, so in doubt it looks round."""
        for _ in range(ATTEMPTS):
            is_cramped = not self.goes_far and self.came_cm <= KNOWN_CLEAR_CM  # a wall may be close behind
            self.drive.go(-BACK_CM / 3 if is_cramped else -BACK_CM, 0.0)
            if self.has_backed_clear() or self.turn_tail() == 0 or self.look_round():
                return

    def has_backed_clear(self) -> bool:
        """It cannot feel a wall behind it, so it goes by the way that it came, and by the light."""
        eye, light = self.eye, self.drive.robot.value(LIGHT)
        is_facing = light > eye.dark + ASKEW_SHARE * eye.left_below
        return self.came_cm > KNOWN_CLEAR_CM and is_facing and eye.has_left(light)

    def turn_tail(self) -> int:
        """Turn away and go, glancing off whatever is in the way. Return how often it did so."""
        drive, rng = self.drive, self.rng
        self.x, self.y, self.heading = -ARM_CM - BACK_CM / 2, 0.0, 0.0  # a wall may have stopped it unfelt
        goal, degrees = LEAST_CM, 90.0  # along any wall behind
        if self.goes_far:
            goal, degrees = rng.uniform(LEAST_CM, MOST_CM), rng.uniform(120.0, 180.0)
        side = 1.0 if rng.below(2) else -1.0
        self.spin(side * degrees)
        glances = 0
        for _ in range(MOST_PULSES):
            drive.toward(STRIDE_CM, 0.0)
            blocked = drive.stalled or drive.robot.value(BUMPER) != 0
            self.reckon(drive.advanced / 2 if blocked else drive.advanced)
            if blocked:
                drive.toward(-REBOUND_CM, 0.0)
                self.reckon(drive.advanced)
            distance = math.sqrt(self.x * self.x + self.y * self.y)
            if distance >= (LEAST_CM if blocked else goal) or drive.stalled:
                break
            if blocked:
                self.spin(side * rng.uniform(50.0, 90.0))
                glances += 1
        return glances

    def reckon(self, cm: float) -> None:
        self.x += cm * math.cos(self.heading)
        self.y += cm * math.sin(self.heading)

    def spin(self, degrees: float) -> None:
        self.drive.go(0.0, degrees)
        self.heading += math.radians(degrees)

    def look_round(self) -> bool:
        """Spin once, and say whether the food is far. If it is not, end up facing it."""
        drive = self.drive
        brightest, since = 0.0, 0.0
        for _ in range(LOOKS):
            drive.toward(0.0, 360.0 / LOOKS)
            self.eye.adapt(drive.robot.value(LIGHT), drive.spun)
            since += drive.spun
            if drive.robot.value(LIGHT) > brightest:
                brightest, since = drive.robot.value(LIGHT), 0.0
        if self.eye.has_left(brightest - self.eye.clear / 2):  # the highest of many is partly noise
            return True
        drive.go(0.0, -since if since < 180.0 else 360.0 - since)
        return False

    def face_anywhere(self) -> None:
        self.spin(self.rng.uniform(-180.0, 180.0))
