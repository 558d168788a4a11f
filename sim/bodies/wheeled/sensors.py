"""What the EV3's sensors report of the simulated body's surroundings. All but `__init__` compiles.

The bumper tells of this moment. The others are late, and tell of the pose on the chassis's trail.
"""

import math
from typing import Any

from robot.description import COLOURS
from sim.arena.floor_plan import FAR
from sim.arena.track import Track
from sim.bodies.body import NO_BEACON, NO_ECHO, PROXIMITY_CM
from sim.bodies.wheeled.chassis import Chassis

BLACK, WHITE = COLOURS.index("black"), COLOURS.index("white")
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
        self.floor_ahead: float = fitted["floor_sensor_ahead_cm"]

    def touch(self) -> int:
        return int(self.chassis.is_bumping())

    def ambient(self) -> int:
        lamplight, trail = self.lamplight(), self.trail
        facing = max(trail.cos * self.window_cos + trail.sin * self.window_sin, 0.0)
        return self._count(
            self.room_light + self.brightness * lamplight + self.window_light * facing * facing
        )

    def _lamp_offset(self) -> tuple[float, float]:
        lamp = self.chassis.arena.lamp
        self.trail.look_back()
        return self.trail.offset(lamp.x, lamp.y)

    def lamplight(self) -> float:
        """From 1 with the lamp against the bumper, to 0 at the end of its reach or the edge of the view."""
        chassis = self.chassis
        ahead, left = self._lamp_offset()
        aside, view = abs(left) - chassis.arena.lamp.radius, ahead * self.view_tan
        if ahead <= 0.0 or aside >= view or not self.lamp_on:
            return 0.0
        distance, nearest = math.sqrt(ahead * ahead + left * left), chassis.radius + chassis.arena.lamp.radius
        if distance >= self.reach or chassis.arena.is_shaded(self.trail.x, self.trail.y):
            return 0.0
        reach = self.reach * self.reach
        fall = nearest / distance * (reach - distance * distance) / (reach - nearest * nearest)
        return fall * (1.0 - aside / view) if aside > 0.0 else fall

    def reflect(self) -> int:
        trail = self.trail
        trail.look_back()
        x, y = trail.x + trail.cos * self.floor_ahead, trail.y + trail.sin * self.floor_ahead
        return self._count(self.track.reflection(x, y))

    def colour(self) -> int:
        return BLACK if self.reflect() < (self.track.line + self.track.floor) / 2 else WHITE

    def turned(self) -> float:
        """Degrees clockwise, by its own driving."""
        self.trail.look_back()
        return math.degrees(self.chassis.placed_turn - self.trail.heading)

    def proximity(self) -> float:
        """From the bumper to whatever is straight ahead, in the infrared sensor's counts."""
        trail = self.trail
        trail.look_back()
        length, _ = self.chassis.arena.ray(trail.x, trail.y, trail.cos, trail.sin, 1.0, 0.0)
        return float(self._count((length - self.chassis.radius) / PROXIMITY_CM))

    def floor_spot(self) -> tuple[float, float]:
        chassis = self.chassis
        return chassis.x + chassis.cos * self.floor_ahead, chassis.y + chassis.sin * self.floor_ahead

    def _count(self, level: float) -> int:
        count = int(self.rng.gauss(level + 0.5, self.light_noise))
        return 0 if count < 0 else 100 if count > 100 else count

    def beacon(self) -> tuple[float, float]:
        """An infrared beacon in the lamp's place: heading, -25 (left) to 25, and distance, 0 to 100."""
        chassis = self.chassis
        ahead, left = self._lamp_offset()
        bearing, distance = math.atan2(-left, ahead), math.sqrt(ahead * ahead + left * left) - chassis.radius
        unseen = abs(bearing) > BEACON_HALF_VIEW or distance > BEACON_REACH or not self.lamp_on
        if unseen or chassis.arena.is_shaded(self.trail.x, self.trail.y):
            return 0.0, NO_BEACON
        heading = math.floor(self.rng.gauss(25 * bearing / BEACON_HALF_VIEW + 0.5, self.light_noise))
        return float(min(max(heading, -25), 25)), float(self._count(100 * distance / BEACON_REACH))

    def ultrasonic(self) -> float:
        """Centimetres from the bumper to the nearest echo, in tenths."""
        self.trail.look_back()
        nearest = min(self._echo(1.0, 0.0), self._echo(ECHO_COS, ECHO_SIN), self._echo(ECHO_COS, -ECHO_SIN))
        echo = self.rng.gauss(nearest - self.chassis.radius, self.distance_noise)
        return int(min(max(echo, 0.0), NO_ECHO) * 10 + 0.5) / 10

    def _echo(self, aside_cos: float, aside_sin: float) -> float:
        """A flat face at a slant sends the sound elsewhere."""
        trail = self.trail
        length, squareness = self.chassis.arena.ray(
            trail.x, trail.y, trail.cos, trail.sin, aside_cos, aside_sin
        )
        return length if squareness >= self.least_squareness else FAR
