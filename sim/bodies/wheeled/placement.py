"""Setting the robot and the lamp out, as a person would before a run. `face_lamp` compiles."""

import math
from typing import Any

from sim.arena.floor_plan import FAR
from sim.bodies.wheeled.sensors import Sensors

TRIES = 2000
ELBOW_ROOM = 10.0  # centimetres kept clear around the robot, where the arena allows


class Placement:
    def __init__(self, sensors: Sensors, settings: dict[str, Any]) -> None:
        lamp = settings["lamp"]
        self.sensors = sensors
        self.chassis = sensors.chassis
        self.lamp_is_given = lamp["at_cm"] is not None
        self.lamp_x, self.lamp_y = map(float, lamp["at_cm"] or (0, 0))
        self.start_distance: float = lamp["start_distance_cm"]
        start = settings["start"]
        self.start = self.chassis.arena.tiles.start()  # x, y and degrees, if the settings say
        if start["at_cm"]:
            self.start = start["at_cm"][0], start["at_cm"][1], start["heading_deg"]

    def face_lamp(self) -> bool:
        """Stand the lamp somewhere, and the robot facing it with a clear way. False if there is no room."""
        chassis, arena, lamp, rng = (
            self.chassis,
            self.chassis.arena,
            self.chassis.arena.lamp,
            self.chassis.rng,
        )
        was_x, was_y = lamp.x, lamp.y
        lamp.x = lamp.y = -FAR
        for attempt in range(TRIES):
            ease = max(1.0 - 2.0 * attempt / TRIES, 0.0)  # a cramped arena has to do without spare room
            lamp_x, lamp_y, margin = self.lamp_x, self.lamp_y, lamp.radius
            if not self.lamp_is_given:
                margin += 2 * chassis.radius * ease
                lamp_x = rng.uniform(margin, arena.width - margin)
                lamp_y = rng.uniform(margin, arena.height - margin)
            if arena.gap(lamp_x, lamp_y) < margin:
                continue
            heading = rng.uniform(-math.pi, math.pi)
            cos, sin = math.cos(heading), math.sin(heading)
            x, y = lamp_x - self.start_distance * cos, lamp_y - self.start_distance * sin
            if arena.gap(x, y) >= chassis.radius + ELBOW_ROOM * ease and self._is_clear(x, y, cos, sin):
                lamp.x, lamp.y = lamp_x, lamp_y
                chassis.place(x, y, heading)
                return True
        lamp.x, lamp.y = was_x, was_y
        return False

    def _is_clear(self, x: float, y: float, cos: float, sin: float) -> bool:
        chassis = self.chassis
        way = self.start_distance - chassis.radius - chassis.arena.lamp.radius
        for part in range(1, 5):
            if chassis.arena.gap(x + cos * way * part / 4, y + sin * way * part / 4) < chassis.radius:
                return False
        return True

    def start_as_given(self, x: float, y: float, degrees: float) -> None:
        """The lamp goes where it is told, or else ahead of the robot, or else wherever there is room."""
        chassis, arena, rng = self.chassis, self.chassis.arena, self.chassis.rng
        self.remove_lamp()
        chassis.place(x, y, math.radians(degrees))
        if self.lamp_is_given:
            chassis.move_lamp(self.lamp_x, self.lamp_y)
            return
        x, y = x + self.start_distance * chassis.cos, y + self.start_distance * chassis.sin
        for _ in range(TRIES):
            if arena.gap(x, y) >= arena.lamp.radius and chassis.move_lamp(x, y):
                return
            x, y = rng.uniform(0.0, arena.width), rng.uniform(0.0, arena.height)

    def has_lamp(self) -> bool:
        return self.chassis.arena.lamp.x != -FAR

    def remove_lamp(self) -> None:
        self.chassis.arena.lamp.x = self.chassis.arena.lamp.y = -FAR

    def start_on_track(self) -> None:
        """Stand the robot with its sensors halfway along the line's first stretch, facing along it."""
        track, ahead, aside = self.sensors.track, self.sensors.floor_ahead, self.sensors.floor_aside
        heading = math.atan2(track.ys[1] - track.ys[0], track.xs[1] - track.xs[0])
        x, y = (track.xs[0] + track.xs[1]) / 2, (track.ys[0] + track.ys[1]) / 2
        cos, sin = math.cos(heading), math.sin(heading)
        self.chassis.place(x - ahead * cos + aside * sin, y - ahead * sin - aside * cos, heading)
