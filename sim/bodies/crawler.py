"""A cart on free wheels, dragged along a line by a two-joint arm.

It is seen from the side. A range finder on its tail looks back at a wall. An arm that reaches below the floor
tips the cart up about its rear axle, and the hand's grip then moves the cart as the arm's reach changes.
"""

import math
from array import array
from typing import Any

from robot.description import AMBIENT, ANGLE, BEACON, COLOUR, COLOURS, DISTANCE, PROXIMITY, REFLECT, TOUCH
from sim.bodies.body import NO_BEACON, NO_ECHO, NOTHING_NEAR, PROXIMITY_CM, Body, Hub
from sim.bodies.motor import Motor
from sim.bodies.wheeled.trail import Trail

SLICE_SECONDS = 0.01  # for which the hand's path counts as straight
PATCHES, PATCH_CM = 101, 2.0  # of floor, each with a grip of its own
NEAREST_ECHO = 3.0  # centimetres: the sensor reads no less
TOUCHING_CM = 0.3
WHITE = COLOURS.index("white")
SHAPE = ("upper_arm_cm", "forearm_cm", "shoulder_height_cm", "cart_cm", "raised_deg", "bent_deg")


class Crawler(Body):
    """A joint's angle counts from the arm's rest pose. Positive lowers the shoulder, and bends the elbow."""

    columns = (("wall_cm", "%.2f"), ("shoulder_deg", "%.1f"), ("elbow_deg", "%.1f"))

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__(Hub(settings, seed))
        build, rng = settings["crawler"], self.hub.rng
        self.shape = {name: build[name] for name in SHAPE}
        self.upper_arm, self.forearm, self.height, self.length, self.raised, self.bent = self.shape.values()
        self.shoulder, self.elbow = (
            Joint(self.hub.named.get(name) or Motor(), build[f"{name}_stops_deg"], start)
            for name, start in zip(("shoulder", "elbow"), build["start_deg"], strict=True)
        )
        self.grips = array("d", (rng.uniform(build["least_grip"], 1.0) for _ in range(PATCHES)))
        self.start: float = build["wall_cm"]
        self.wall = self.start
        self.lost_echoes: float = build["lost_echoes"]
        self.noise: float = settings["sensors"]["distance_noise_cm"]
        self.room_light: float = settings["arena"]["room_light"]
        self.floor_light: float = settings["track"]["floor_light"]
        self.trail = Trail(settings["sensors"]["lag_ms"] / 1000)

    def set_out(self) -> bool:
        self.return_to_start()
        return True

    def put_back(self) -> None:
        """A teacher also puts its arm at rest."""
        self.shoulder.motor.angle = self.elbow.motor.angle = 0.0
        super().put_back()

    def return_to_start(self) -> None:
        """It is carried back with its arm as it was."""
        self.wall = self.start
        self.trail.restart(self.wall, 0.0, 0.0)

    def hand(self) -> tuple[float, float]:
        """How far it is from where the rear wheels stand, and how far above a level cart's floor."""
        upper = math.radians(self.raised - self.shoulder.degrees())
        fore = upper - math.radians(self.bent + self.elbow.degrees())
        ahead = self.length + self.upper_arm * math.cos(upper) + self.forearm * math.cos(fore)
        above = self.height + self.upper_arm * math.sin(upper) + self.forearm * math.sin(fore)
        return math.sqrt(ahead * ahead + above * above), above

    def advance(self, seconds: float) -> None:
        self.hub.wait(seconds)
        while seconds > 0.0:
            moves = self.shoulder.is_moving() or self.elbow.is_moving()
            part = min(seconds, SLICE_SECONDS) if moves else seconds
            self.drag(part)
            seconds -= part

    def drag(self, seconds: float) -> None:
        reach, above = self.hand()
        for port in range(len(self.hub.motors)):
            self.hub.motors[port].advance(seconds)
        new_reach, new_above = self.hand()
        lowest, highest = min(above, new_above), max(above, new_above)
        if lowest < 0.0:
            grounded = 1.0 if highest <= 0.0 else lowest / (lowest - highest)  # of this slice
            grip = self.grips[int((self.wall + reach) / PATCH_CM) % PATCHES]
            self.wall = max(self.wall + (reach - new_reach) * grounded * grip, 0.0)
        self.trail.extend(seconds, self.wall, 0.0, 0.0)

    def sense(self, kind: int, number: int) -> tuple[float, float]:
        """A bumper and an infrared sensor face the wall too. The floor is white, and there is no beacon."""
        value = 0.0
        if kind == DISTANCE:
            is_lost = self.hub.rng.random() < self.lost_echoes
            value = NO_ECHO if is_lost else int(min(max(self.echo(), NEAREST_ECHO), NO_ECHO) * 10 + 0.5) / 10
        elif kind == PROXIMITY:
            value = min(float(int(max(self.echo(), 0.0) / PROXIMITY_CM + 0.5)), NOTHING_NEAR)
        elif kind == TOUCH:
            value = 1.0 if self.wall <= TOUCHING_CM else 0.0
        elif kind == ANGLE:
            value = self.hub.gyro(0.0)
        elif kind == COLOUR:
            value = float(WHITE)
        elif kind in (AMBIENT, REFLECT):
            value = float(int(self.room_light if kind == AMBIENT else self.floor_light))
        return value, NO_BEACON if kind == BEACON else 0.0

    def echo(self) -> float:
        self.trail.look_back()
        return self.hub.rng.gauss(self.trail.x, self.noise)

    def set_light(self, room_light: float, lamp_on: bool) -> None:
        self.room_light = room_light

    def record(self, row: "array[float]", start: int) -> None:
        row[start], row[start + 1], row[start + 2] = self.wall, self.shoulder.degrees(), self.elbow.degrees()

    def describe(self) -> dict[str, Any]:
        return {"crawler": self.shape}


class Joint:
    """A motor between two end stops, whose encoder counts from wherever it starts."""

    def __init__(self, motor: Motor, stops: list[float], start: float) -> None:
        self.motor = motor
        self.start = start
        motor.set_stops(stops[0] - start, stops[1] - start)

    def degrees(self) -> float:
        return self.start + self.motor.angle * self.motor.sign

    def is_moving(self) -> bool:
        return self.motor.speed != 0.0 or self.motor.velocity != 0.0
