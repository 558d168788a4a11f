"""The simulated body behind the hardware seam."""

import math
from array import array
from typing import Any

from learner.errors import BadInput, RunFailed
from robot.backends.seam import PORTS, Robot
from robot.beacon import beacon_light
from sim.bodies.wheeled.chassis import Chassis
from sim.bodies.wheeled.placement import Placement
from sim.bodies.wheeled.sensors import Sensors
from sim.bodies.wheeled.variation import Variation

DARK, AMBIENT, REFLECT, BEACON = range(4)
LIGHT_MODES = {"ambient": AMBIENT, "reflect": REFLECT, "beacon": BEACON}


class SimRobot(Robot):
    columns = tuple((name, "%.1f") for name in ("x", "y", "heading", "lamp_x", "lamp_y"))

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__()
        self.encoders = array("q", [0, 0, 0])  # a long run outgrows 32 bits
        self.body = Chassis(settings, seed)
        self.sensors = Sensors(self.body, settings)
        self.placement = Placement(self.sensors, settings)
        self.pause: float = settings["body"]["pause_ms"] / 1000
        self.light_mode = AMBIENT
        self.has_sonar = False
        self.has_bumper = True

    def set_out(self) -> bool:
        """Stand the robot before the lamp, and say whether there was room."""
        return self.placement.face_lamp()

    def lay_track(self) -> None:
        self.placement.start_on_track()
        if self.body.arena.gap(self.body.x, self.body.y) < self.body.radius:
            raise BadInput(
                "The robot has no room at the start of the simulated track. "
                "Move the first two of sim.track.points_cm away from walls and obstacles."
            )

    def open(self, senses: tuple[str, ...], motors: int) -> None:
        found = [port for port, motor in zip(PORTS, self.body.motors, strict=True) if motor.present]
        if len(found) < motors:
            raise RunFailed(
                f"Expected {motors} motors on ports A to C, but found {' and '.join(found) or 'none'}. "
                "Check --wiring and sim.body.missing."
            )
        self.light_mode = next((LIGHT_MODES[sense] for sense in senses if sense in LIGHT_MODES), DARK)
        self.has_sonar, self.has_bumper = "distance" in senses, "touch" in senses
        if self.light_mode == REFLECT:
            self.lay_track()
        self.read()

    def move(self, a: int, b: int, c: int, ms: int) -> None:
        body = self.body
        body.drive(a, b, c)
        body.advance(ms / 1000)
        body.wait(self.pause)
        self.read()

    pulse = move  # under two names, since compiled code has no super()

    def read(self) -> None:
        body, sensors = self.body, self.sensors
        if self.light_mode == AMBIENT:
            self.light = sensors.ambient()
        elif self.light_mode == REFLECT:
            self.light = sensors.reflect()
        elif self.light_mode == BEACON:
            heading, distance = sensors.beacon()
            self.light = beacon_light(heading, distance)
        if self.has_sonar:
            self.distance = sensors.ultrasonic()
        if self.has_bumper:
            self.touch = sensors.touch()
        encoders, motors = self.encoders, body.motors
        encoders[0] = int(motors[0].angle)
        encoders[1] = int(motors[1].angle)
        encoders[2] = int(motors[2].angle)
        self.battery, self.seconds = body.battery, body.seconds

    def whereabouts(self) -> tuple[float, ...]:
        body = self.body
        return body.x, body.y, math.degrees(body.heading) % 360.0, body.arena.lamp.x, body.arena.lamp.y

    details = whereabouts

    def describe(self) -> dict[str, Any]:
        body, sensors = self.body, self.sensors
        on_track = self.light_mode == REFLECT
        lamp = {
            "radius": body.arena.lamp.radius,
            "reach": sensors.reach,
            "half_view": math.degrees(math.atan(sensors.view_tan)),
        }
        return {
            "arena": body.arena.describe(),
            "body": {"radius": body.radius, "wheelbase": body.wheelbase, "floor_sensor": sensors.floor_ahead},
            "lamp": None if on_track else lamp,
            "track": sensors.track.describe() if on_track else None,
        }


class ChangingRobot(SimRobot):
    """Drawn at random, and swapped for another now and then, so that one run meets many."""

    columns = (*SimRobot.columns, ("arena_width", "%.1f"), ("arena_height", "%.1f"))

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__(settings, seed)
        self.variation = Variation(self.placement, settings, seed)
        self.period: float = settings["randomise"]["every_minutes"] * 60 or math.inf
        self.due = self.period

    def set_out(self) -> bool:
        self.variation.vary_robot()
        return self.light_mode == REFLECT or self.variation.vary_arena()

    def lay_track(self) -> None:
        self.variation.clear_floor()
        super().lay_track()

    def pulse(self, a: int, b: int, c: int, ms: int) -> None:
        if self.seconds >= self.due:
            self.due += self.period
            self.set_out()
        self.move(a, b, c, ms)

    def details(self) -> tuple[float, ...]:
        return self.whereabouts() + (self.body.arena.width, self.body.arena.height)  # noqa: RUF005


def make_robot(settings: dict[str, Any], seed: int) -> SimRobot:
    """The robot that the [sim] settings describe, facing the lamp with its hand open."""
    varies = any(settings["randomise"][part] for part in ("body", "lamp", "arena", "obstacles"))
    robot = (ChangingRobot if varies else SimRobot)(settings, seed)
    if not robot.set_out():
        raise BadInput(
            "The simulated arena has no room for the robot to start facing the lamp. "
            "Enlarge sim.arena, clear some obstacles, or change sim.lamp.at_cm or start_distance_cm."
        )
    return robot
