"""The wheeled body: a chassis, its sensors, and the way that it is set out."""

import math
from array import array
from collections.abc import Sequence
from typing import Any

from learner.errors import BadInput
from robot.description import AMBIENT, ANGLE, BEACON, COLOUR, PROXIMITY, REFLECT, TOUCH, Sensor
from sim.bodies.body import Body, Hub
from sim.bodies.wheeled.chassis import Chassis
from sim.bodies.wheeled.mounts import LOOKING_DOWN, Mount, mounts_by_name
from sim.bodies.wheeled.placement import Placement
from sim.bodies.wheeled.sensors import Sensors
from sim.bodies.wheeled.variation import Variation

POSE = ("x", "y", "heading", "lamp_x", "lamp_y")


class WheeledBody(Body):
    columns = tuple((name, "%.1f") for name in POSE)
    records_walls = False

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__(Hub(settings, seed))
        self.chassis = Chassis(self.hub, settings)
        self.sensors = Sensors(self.chassis, settings)
        self.placement = Placement(self.sensors, settings)
        self.mounts: dict[str, Mount] = {}
        self.on_track = False

    def fit(self, sensors: tuple[Sensor, ...]) -> None:
        """A robot that looks down is meant to be on the track, unless it was given a start."""
        chassis, placement = self.chassis, self.placement
        self.sensors.fit(sensors)
        self.mounts = mounts_by_name(sensors, self.sensors.settings)
        kinds = {sensor.kind for sensor in sensors}
        looks_down, sees_lamp = bool(kinds & {*LOOKING_DOWN}), bool(kinds & {AMBIENT, BEACON})
        self.on_track = looks_down and len(self.sensors.track.xs) > 0
        if self.on_track and not placement.start:
            self.clear_floor()
            placement.remove_lamp()
            placement.start_on_track()
            if chassis.arena.gap(chassis.x, chassis.y) < chassis.radius:
                raise BadInput(
                    "The robot has no room at the start of the simulated track. "
                    "Move the first two of sim.track.points_cm away from walls and obstacles."
                )
        elif sees_lamp and placement.start and not placement.has_lamp():
            raise BadInput(
                "The simulated lamp has no room. Move sim.lamp.at_cm clear of the robot and walls."
            )
        elif not sees_lamp and (looks_down or placement.start or chassis.arena.tiles.columns):
            placement.remove_lamp()

    def clear_floor(self) -> None:
        """Take away whatever the settings did not put there."""

    def set_out(self) -> bool:
        if not self.placement.start:
            return self.placement.face_lamp()
        self.placement.start_as_given(*self.placement.start)
        return True

    def put_back(self) -> None:
        self.on_track = False
        super().put_back()

    def return_to_start(self) -> None:
        chassis = self.chassis
        chassis.place(chassis.start_x, chassis.start_y, chassis.start_heading)

    def drive(self, speeds: Sequence[float]) -> None:
        self.hub.power(speeds)
        self.chassis.draw_grip()

    def advance(self, seconds: float) -> None:
        self.hub.wait(seconds)
        self.chassis.advance(seconds)

    def sense(self, kind: int, number: int) -> tuple[float, float]:
        sensors = self.sensors
        if kind == AMBIENT:
            return float(sensors.ambient(number)), 0.0
        if kind == TOUCH:
            return float(sensors.touch(number)), 0.0
        if kind == REFLECT:
            return float(sensors.reflect(number)), 0.0
        if kind == BEACON:
            return sensors.beacon(number)
        if kind == ANGLE:
            return self.hub.gyro(sensors.turned()), 0.0
        if kind == COLOUR:
            return float(sensors.colour(number)), 0.0
        return sensors.proximity(number) if kind == PROXIMITY else sensors.ultrasonic(number), 0.0

    def set_light(self, room_light: float, lamp_on: bool) -> None:
        self.sensors.room_light, self.sensors.lamp_on = room_light, lamp_on

    def record(self, row: "array[float]", start: int) -> None:
        chassis = self.chassis
        row[start], row[start + 1], row[start + 2] = (
            chassis.x,
            chassis.y,
            math.degrees(chassis.heading) % 360.0,
        )
        row[start + 3], row[start + 4] = chassis.arena.lamp.x, chassis.arena.lamp.y
        if self.records_walls:
            row[start + 5], row[start + 6] = chassis.arena.width, chassis.arena.height

    def describe(self) -> dict[str, Any]:
        chassis, sensors = self.chassis, self.sensors
        lamp = {
            "radius": chassis.arena.lamp.radius,
            "reach": sensors.reach,
            "half_view": math.degrees(math.atan(sensors.view_tan)),
        }
        return {
            "arena": chassis.arena.describe(),
            "body": {
                "radius": chassis.radius,
                "wheelbase": chassis.wheelbase,
                "floor_sensor": sensors.floor_ahead,
                "sensors": {name: mount.describe() for name, mount in self.mounts.items()},
            },
            "lamp": lamp if self.placement.has_lamp() else None,
            "track": sensors.track.describe() if self.on_track else None,
        }


class ChangingBody(WheeledBody):
    """Drawn at random, and swapped for another now and then, so that one run meets many."""

    columns = tuple((name, "%.1f") for name in (*POSE, "arena_width", "arena_height"))
    records_walls = True

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__(settings, seed)
        self.variation = Variation(self.hub, self.placement, settings, seed)
        self.period: float = settings["randomise"]["every_minutes"] * 60 or math.inf
        self.due = self.period
        self.is_laid_out = bool(
            self.placement.start or self.chassis.arena.tiles.columns
        )  # so the arena stays
        if self.is_laid_out:
            self.clear_floor()

    def clear_floor(self) -> None:
        self.variation.clear_floor()

    def set_out(self) -> bool:
        return self._draw() and (not self.is_laid_out or super().set_out())

    def _draw(self) -> bool:
        self.variation.vary_robot()
        return self.on_track or self.is_laid_out or self.variation.vary_arena()

    def before_pulse(self) -> None:
        if self.hub.seconds >= self.due:
            self.due += self.period
            self._draw()
