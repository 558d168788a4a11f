"""Robots, lamps and arenas drawn at random around the settings. All but `__init__` compiles."""

import math
from typing import Any

from learner.rng import VARIATION, Random
from sim.arena.floor_plan import Solid
from sim.bodies.body import Hub
from sim.bodies.wheeled.placement import Placement

TRIES = 20
POST_RADII = (3.0, 6.0)
MOST_VIEW = math.radians(85)


class Variation:
    """It leaves the wiring and the light's range alone, so that commands and calibration stay true."""

    def __init__(self, hub: Hub, placement: Placement, settings: dict[str, Any], seed: int) -> None:
        chassis, sensors, spreads = placement.chassis, placement.sensors, settings["randomise"]
        self.hub = hub
        self.placement = placement
        self.rng = Random(seed, VARIATION)
        self.body_spread: float = spreads["body"]
        self.lamp_spread: float = spreads["lamp"]
        self.arena_spread: float = spreads["arena"]
        self.wheel_diameter, self.wheelbase, self.slip = (
            chassis.wheel_diameter,
            chassis.wheelbase,
            chassis.slip,
        )
        self.imbalance = chassis.right.gain - chassis.left.gain
        self.reach, self.half_view, self.noise = (
            sensors.reach,
            math.atan(sensors.view_tan),
            sensors.light_noise,
        )
        self.spin_up: float = settings["motors"]["spin_up_ms"] / 1000
        self.run_on: float = settings["motors"]["run_on_ms"] / 1000
        self.full_speed_volts, self.catch, self.lag = hub.full_speed_volts, chassis.catch, chassis.trail.lag
        self.slant = math.radians(settings["sensors"]["echo_slant_deg"])
        self.window_light = sensors.window_light
        self.width, self.height = chassis.arena.width, chassis.arena.height
        posts = [self._post() for _ in range(self.rng.below(spreads["obstacles"] + 1))]
        if placement.lamp_is_given:
            posts = [
                post for post in posts if post.gap(placement.lamp_x, placement.lamp_y) > 2 * chassis.radius
            ]
        self.posts = len(posts)
        chassis.arena.solids += tuple(posts)

    def _post(self) -> Solid:
        rng, smallest = self.rng, 1 - self.arena_spread
        x, y = (side * smallest * rng.uniform(0.1, 0.9) for side in (self.width, self.height))
        return Solid(x, y, rng.uniform(*POST_RADII))

    def _around(self, value: float, spread: float) -> float:
        return value * self.rng.uniform(1.0 - spread, 1.0 + spread)

    def vary_robot(self) -> None:
        chassis, sensors = self.placement.chassis, self.placement.sensors
        chassis.wheel_diameter = self._around(self.wheel_diameter, self.body_spread)
        chassis.wheelbase = self._around(self.wheelbase, self.body_spread)
        chassis.slip = self._around(self.slip, self.body_spread)
        imbalance = self.imbalance + self.rng.uniform(-self.body_spread, self.body_spread) / 4
        chassis.left.gain, chassis.right.gain = 1.0 - imbalance / 2, 1.0 + imbalance / 2
        sensors.reach = max(
            self._around(self.reach, self.lamp_spread), 2 * chassis.radius + chassis.arena.lamp.radius
        )
        sensors.view_tan = math.tan(min(self._around(self.half_view, self.lamp_spread), MOST_VIEW))
        sensors.light_noise = self._around(self.noise, self.lamp_spread)
        self._vary_effects()

    def _vary_effects(self) -> None:
        hub, chassis, sensors = self.hub, self.placement.chassis, self.placement.sensors
        hub.set_inertia(self._effect(self.spin_up), self._effect(self.run_on))
        hub.full_speed_volts = self._effect(self.full_speed_volts)
        chassis.catch, chassis.trail.lag = self._effect(self.catch), self._effect(self.lag)
        if self.slant:
            sensors.least_squareness = math.cos(self._effect(self.slant))
        if self.window_light and self.lamp_spread:
            sensors.window_light = self._around(self.window_light, self.lamp_spread)
            bearing = self.rng.uniform(-math.pi, math.pi)
            sensors.window_cos, sensors.window_sin = math.cos(bearing), math.sin(bearing)

    def _effect(self, value: float) -> float:
        """One that is switched off draws no number, and so leaves the seed's other draws as they were."""
        return self._around(value, self.body_spread) if value else 0.0

    def vary_arena(self) -> bool:
        """Move the walls, and set the lamp and robot out anew. False, with nothing moved, if none fits."""
        arena = self.placement.chassis.arena
        width, height = arena.width, arena.height
        for _ in range(TRIES):
            arena.width = self._around(self.width, self.arena_spread)
            arena.height = self._around(self.height, self.arena_spread)
            if self.placement.face_lamp():
                return True
        arena.width, arena.height = width, height
        return False

    def clear_floor(self) -> None:
        """Give a track the walls that it was laid out for, and no stray obstacles. Not compiled."""
        arena = self.placement.chassis.arena
        arena.width, arena.height = self.width, self.height
        arena.solids, self.posts = arena.solids[: len(arena.solids) - self.posts], 0
