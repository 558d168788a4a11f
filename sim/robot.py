"""The simulated body behind the hardware seam."""

import math
from typing import Any

from learner.errors import BadInput, RunFailed
from robot.beacon import beacon_light
from robot.seam import PORTS, Robot
from sim.body import Body
from sim.sensors import Sensors
from sim.stage import Stage

DARK, AMBIENT, REFLECT, BEACON = range(4)
LIGHT_MODES = {"ambient": AMBIENT, "reflect": REFLECT, "beacon": BEACON}


class SimRobot(Robot):
    columns = (("x", "%.1f"), ("y", "%.1f"), ("heading", "%.1f"), ("lamp_x", "%.1f"), ("lamp_y", "%.1f"))

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__()
        self.body = Body(settings, seed)
        self.sensors = Sensors(self.body, settings)
        self.stage = Stage(self.sensors, settings)
        self.pause: float = settings["body"]["pause_ms"] / 1000
        self.light_mode = AMBIENT
        self.has_sonar = False
        if not self.stage.face_lamp():
            raise BadInput(
                "The simulated arena has no room for the robot to start facing the lamp. "
                "Enlarge sim.arena, clear some obstacles, or shorten sim.lamp.start_distance_cm."
            )

    def open(self, senses: tuple[str, ...], motors: int) -> None:
        found = [port for port, motor in zip(PORTS, self.body.motors, strict=True) if motor.present]
        if len(found) < motors:
            raise RunFailed(
                f"Expected {motors} motors on ports A to C, but found {' and '.join(found) or 'none'}. "
                "Check --wiring and sim.body.missing."
            )
        self.light_mode = next((LIGHT_MODES[sense] for sense in senses if sense in LIGHT_MODES), DARK)
        self.has_sonar = "distance" in senses
        if self.light_mode == REFLECT:
            self.stage.start_on_track()
        self.read()

    def pulse(self, a: int, b: int, c: int, ms: int) -> None:
        body = self.body
        body.drive(a, b, c)
        body.advance(ms / 1000)
        body.wait(self.pause)
        self.read()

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
        self.touch = sensors.touch()
        encoders, motors = self.encoders, body.motors
        encoders[0], encoders[1], encoders[2] = (
            int(motors[0].angle),
            int(motors[1].angle),
            int(motors[2].angle),
        )
        self.battery, self.seconds = body.battery, body.seconds

    def details(self) -> tuple[float, ...]:
        body = self.body
        return body.x, body.y, math.degrees(body.heading) % 360.0, body.arena.lamp.x, body.arena.lamp.y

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


def make_robot(settings: dict[str, Any], seed: int) -> SimRobot:
    """The robot that the [sim] settings describe, facing the lamp with its hand open."""
    return SimRobot(settings, seed)
