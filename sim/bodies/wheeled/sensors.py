"""What the EV3's sensors report of the simulated body's surroundings. All but `__init__` and `fit` compiles.

The bumper tells of this moment. The others are late, and tell of the pose on the chassis's trail.
"""

import math
from array import array
from statistics import fmean
from typing import Any

from robot.description import AMBIENT, BEACON, COLOUR, COLOURS, DISTANCE, PROXIMITY, REFLECT, TOUCH, Sensor
from sim.arena.floor_plan import FAR
from sim.arena.track import Track
from sim.bodies.body import NO_BEACON, NO_ECHO, PROXIMITY_CM, SHADES
from sim.bodies.wheeled.chassis import Chassis
from sim.bodies.wheeled.mounts import LOOKING_DOWN, SLOTS, Mount, mounts_by_slot

BLACK = COLOURS.index("black")
BEACON_REACH = 200.0  # centimetres, at which it reads 100
BEACON_HALF_VIEW = math.radians(60)  # at which its heading reads 25
ECHO_COS, ECHO_SIN = math.cos(math.radians(15)), math.sin(math.radians(15))  # half the ultrasonic cone


class Sensors:
    def __init__(self, chassis: Chassis, settings: dict[str, Any]) -> None:
        fitted, lamp = settings["sensors"], settings["lamp"]
        self.chassis = chassis
        self.trail = chassis.trail
        self.rng = chassis.rng
        self.track = Track(settings["track"])
        self.lamp_on: bool = lamp["on"]
        self.brightness: float = lamp["brightness"]
        self.reach: float = lamp["reach_cm"]
        self.room_light: float = settings["arena"]["room_light"]
        self.window_light: float = settings["arena"]["window_light"]
        window = math.radians(settings["arena"]["window_deg"])
        self.window_cos, self.window_sin = math.cos(window), math.sin(window)
        slant = fitted["echo_slant_deg"]
        self.least_squareness = math.cos(math.radians(slant)) if slant else 0.0
        self.view_tan = math.tan(math.radians(fitted["half_view_deg"]))
        self.light_noise: float = fitted["light_noise"]
        self.distance_noise: float = fitted["distance_noise_cm"]
        floor, dimmest = self.track.floor, self.track.line - self.track.floor
        self.tile_lights = array("d", [floor + dimmest * (1 - SHADES.get(name, 1.0)) for name in COLOURS])
        self.settings = settings
        self.fit(())

    def fit(self, sensors: tuple[Sensor, ...]) -> None:
        self.mounts = mounts = mounts_by_slot(sensors, self.settings)
        down = [mounts[each.kind * SLOTS + each.number] for each in sensors if each.kind in LOOKING_DOWN]
        down = down or [mounts[REFLECT * SLOTS]]
        self.floor_ahead = fmean(mount.ahead for mount in down)  # amid those that look down
        self.floor_aside = fmean(mount.aside for mount in down)

    def _look_through(self, kind: int, number: int) -> Mount:
        """Bring the trail into this sensor's line of sight, abreast of the robot's centre."""
        mount = self.mounts[kind * SLOTS + number]
        self.trail.look_back()
        if not mount.is_central:
            self.trail.turn_to(mount.cos, mount.sin, mount.across)
        return mount

    def touch(self, number: int = 0) -> int:
        mount = self.mounts[TOUCH * SLOTS + number]
        return int(self.chassis.is_pressed(mount.cos, mount.sin, mount.arc_cos))

    def ambient(self, number: int = 0) -> int:
        lamplight, trail = self.lamplight(number), self.trail
        facing = max(trail.cos * self.window_cos + trail.sin * self.window_sin, 0.0)
        return self._count(
            self.room_light + self.brightness * lamplight + self.window_light * facing * facing
        )

    def lamplight(self, number: int = 0) -> float:
        """From 1 with the lamp against the bumper, to 0 at the end of its reach or the edge of the view."""
        chassis, mount = self.chassis, self._look_through(AMBIENT, number)
        ahead, left = self.trail.offset(chassis.arena.lamp.x, chassis.arena.lamp.y)
        aside, view = abs(left) - chassis.arena.lamp.radius, ahead * self.view_tan
        if ahead <= 0.0 or aside >= view or not self.lamp_on:
            return 0.0
        distance, nearest = math.sqrt(ahead * ahead + left * left), chassis.radius + chassis.arena.lamp.radius
        distance = max(distance + (chassis.radius - mount.along), chassis.radius)
        if distance >= self.reach or chassis.arena.is_shaded(self.trail.x, self.trail.y):
            return 0.0
        reach = self.reach * self.reach
        fall = nearest / distance * (reach - distance * distance) / (reach - nearest * nearest)
        return fall * (1.0 - aside / view) if aside > 0.0 else fall

    def _spot(self, kind: int, number: int) -> tuple[float, float]:
        trail, along = self.trail, self._look_through(kind, number).along
        return trail.x + trail.cos * along, trail.y + trail.sin * along

    def reflect(self, number: int = 0) -> int:
        x, y = self._spot(REFLECT, number)
        return self._count(
            self.track.reflection(x, y, self.tile_lights[self.chassis.arena.tiles.colour(x, y)])
        )

    def colour(self, number: int = 0) -> int:
        x, y = self._spot(COLOUR, number)
        is_on_line = self.track.locate(x, y)[0] < self.track.width / 2
        return BLACK if is_on_line else self.chassis.arena.tiles.colour(x, y)

    def turned(self) -> float:
        """Degrees clockwise, by its own driving."""
        self.trail.look_back()
        return math.degrees(self.chassis.placed_turn - self.trail.heading)

    def proximity(self, number: int = 0) -> float:
        """To whatever is straight ahead of the infrared sensor, in its counts."""
        trail, mount = self.trail, self._look_through(PROXIMITY, number)
        length, _ = self.chassis.arena.ray(trail.x, trail.y, trail.cos, trail.sin, 1.0, 0.0)
        return float(self._count((length - mount.along) / PROXIMITY_CM))

    def floor_spot(self) -> tuple[float, float]:
        chassis, ahead, aside = self.chassis, self.floor_ahead, self.floor_aside
        return (
            chassis.x + chassis.cos * ahead - chassis.sin * aside,
            chassis.y + chassis.sin * ahead + chassis.cos * aside,
        )

    def _count(self, level: float) -> int:
        count = int(self.rng.gauss(level + 0.5, self.light_noise))
        return 0 if count < 0 else 100 if count > 100 else count

    def beacon(self, number: int = 0) -> tuple[float, float]:
        """An infrared beacon in the lamp's place: heading, -25 (left) to 25, and distance, 0 to 100."""
        chassis, mount = self.chassis, self._look_through(BEACON, number)
        ahead, left = self.trail.offset(chassis.arena.lamp.x, chassis.arena.lamp.y)
        bearing, distance = math.atan2(-left, ahead), math.sqrt(ahead * ahead + left * left) - mount.along
        unseen = abs(bearing) > BEACON_HALF_VIEW or distance > BEACON_REACH or not self.lamp_on
        if unseen or chassis.arena.is_shaded(self.trail.x, self.trail.y):
            return 0.0, NO_BEACON
        heading = math.floor(self.rng.gauss(25 * bearing / BEACON_HALF_VIEW + 0.5, self.light_noise))
        return float(min(max(heading, -25), 25)), float(self._count(100 * distance / BEACON_REACH))

    def ultrasonic(self, number: int = 0) -> float:
        """Centimetres from the sensor to the nearest echo, in tenths."""
        mount = self._look_through(DISTANCE, number)
        nearest = min(self._echo(1.0, 0.0), self._echo(ECHO_COS, ECHO_SIN), self._echo(ECHO_COS, -ECHO_SIN))
        echo = self.rng.gauss(nearest - mount.along, self.distance_noise)
        return int(min(max(echo, 0.0), NO_ECHO) * 10 + 0.5) / 10

    def _echo(self, aside_cos: float, aside_sin: float) -> float:
        """A flat face at a slant sends the sound elsewhere."""
        trail = self.trail
        length, squareness = self.chassis.arena.ray(
            trail.x, trail.y, trail.cos, trail.sin, aside_cos, aside_sin
        )
        return length if squareness >= self.least_squareness else FAR
