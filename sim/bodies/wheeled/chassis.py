"""Two wheels and a hand on a round chassis: how it moves in an arena, and what it touches.

Lengths are centimetres. The heading is in radians, anticlockwise from the x axis. All but `__init__`
compiles.
"""

import math
from typing import Any

from sim.arena.floor_plan import Arena, Solid
from sim.arena.tiles import Tiles
from sim.bodies.body import Hub
from sim.bodies.motor import Motor
from sim.bodies.wheeled.trail import Trail

STRIDE = 1.0  # the farthest that it goes between two looks for a collision, when something is near
BUMPER_TRAVEL = 0.3
ROUNDING = 1e-12


class Chassis:
    def __init__(self, hub: Hub, settings: dict[str, Any]) -> None:
        build = settings["body"]
        self.rng = hub.rng
        self.arena = Arena(settings["arena"], Tiles(settings["floor"]))
        self.radius: float = build["radius_cm"]
        self.wheel_diameter: float = build["wheel_diameter_cm"]
        self.wheelbase: float = build["wheelbase_cm"]
        self.slip: float = build["slip"]
        self.bumper_cos = math.cos(math.radians(build["bumper_half_angle_deg"]))
        self.x = self.y = self.heading = self.sin = 0.0
        self.cos = self.left_grip = self.right_grip = 1.0
        self.start_x = self.start_y = self.start_heading = 0.0  # where it was last placed
        self.placed_turn = 0.0  # the part of its heading that came of being placed, and that no gyro felt
        self.free = 0.0  # it can go at least this far without touching anything
        self.catch: float = build["catch"]
        self.rubbing = False  # along a wall, which had its one chance to catch it
        self.caught = False
        self.trail = Trail(settings["sensors"]["lag_ms"] / 1000)

        self.motors = hub.motors
        self.left, self.right, self.hand = (
            hub.named.get(name, Motor()) for name in ("left", "right", "hand")
        )
        self.left.gain, self.right.gain = 1 - build["imbalance"] / 2, 1 + build["imbalance"] / 2
        self.hand.make_medium()
        self.hand.low, self.hand.high = sorted((0.0, self.hand.sign * build["hand_travel_deg"]))

    def place(self, x: float, y: float, heading: float) -> None:
        self.x, self.y, self.free = x, y, 0.0
        self.start_x, self.start_y, self.start_heading = x, y, heading
        self.placed_turn += heading - self.heading
        self.rubbing = self.caught = False
        self._face(heading)
        self.trail.restart(x, y, heading)

    def move_lamp(self, x: float, y: float) -> bool:
        """Stand the lamp there, or as near as the walls allow. False if the spot is taken."""
        arena, lamp = self.arena, self.arena.lamp
        x = min(max(x, lamp.radius), arena.width - lamp.radius)
        y = min(max(y, lamp.radius), arena.height - lamp.radius)
        dx, dy = x - self.x, y - self.y
        if math.sqrt(dx * dx + dy * dy) < self.radius + lamp.radius:
            return False
        for index in range(1, len(arena.solids)):
            if arena.solids[index].gap(x, y) < lamp.radius:
                return False
        lamp.x, lamp.y, self.free = x, y, 0.0
        return True

    def draw_grip(self) -> None:
        """The wheels' grip is drawn afresh with each change of speed, and holds till the next."""
        if self.slip > 0.0 and (self.left.speed != 0.0 or self.right.speed != 0.0):
            both, apart = self.rng.gauss(1.0, self.slip), self.rng.gauss(0.0, self.slip / 3)
            self.left_grip, self.right_grip = both - apart, both + apart

    def advance(self, seconds: float) -> None:
        """The trail is straight between its notes and run-on is not, so a long pause gets one more note."""
        lag, is_braked = self.trail.lag, self.left.speed == 0.0 and self.right.speed == 0.0
        last = lag if is_braked and seconds > 2 * lag > 0.0 else 0.0
        for part in range(2 if last else 1):
            span = last if part else seconds - last
            self._roll(span)
            self.trail.extend(span, self.x, self.y, self.heading)

    def _roll(self, seconds: float) -> None:
        for port in range(len(self.motors)):
            self.motors[port].advance(seconds)
        per_degree = self.wheel_diameter * (math.pi / 360)
        left = self.left.turned * self.left_grip * per_degree
        right = self.right.turned * self.right_grip * per_degree
        if self.caught:
            self.caught = not (left < 0.0 and right < 0.0)
        if (left != 0.0 or right != 0.0) and not self.caught:
            self._travel((left + right) / 2, (right - left) / self.wheelbase, left > 0.0 and right > 0.0)

    def _face(self, heading: float) -> None:
        self.heading, self.cos, self.sin = heading, math.cos(heading), math.sin(heading)

    def _travel(self, length: float, turn: float, is_forward: bool) -> None:
        """Follow an arc. It slides along walls, and stops at a solid with its wheels spinning."""
        if abs(length) > self.free:
            self.free = self.arena.gap(self.x, self.y) - self.radius
        if abs(length) <= self.free:
            self._sweep(length, turn)
            return
        self.free, parts = 0.0, int(abs(length) / STRIDE) + 1
        half = turn / parts / 2
        chord = length / parts * (math.sin(half) / half if half != 0.0 else 1.0)
        for part in range(parts):
            bearing = self.heading + half * (2 * part + 1)
            x, y = self.x + chord * math.cos(bearing), self.y + chord * math.sin(bearing)
            if not self._squeeze(x, y):
                break
            if abs(self.x - x) + abs(self.y - y) < ROUNDING:
                self.rubbing = False
            elif is_forward and self._catches(bearing):
                return
        self._face(self.heading + turn)

    def _sweep(self, length: float, turn: float) -> None:
        """An arc in the open, which most are. Turning twice by half of it takes the fewest sines."""
        half_cos, half_sin = math.cos(turn / 2), math.sin(turn / 2)
        cos, sin = self.cos * half_cos - self.sin * half_sin, self.sin * half_cos + self.cos * half_sin
        chord = length * (2 * half_sin / turn if turn != 0.0 else 1.0)
        self.x, self.y, self.heading = self.x + chord * cos, self.y + chord * sin, self.heading + turn
        self.cos, self.sin = cos * half_cos - sin * half_sin, sin * half_cos + cos * half_sin
        self.free, self.rubbing = self.free - abs(length), False

    def _catches(self, heading: float) -> bool:
        """A corner may catch as it meets a wall unfelt by the bumper. Only backing frees it."""
        if self.rubbing or self.catch == 0.0:
            return False
        before, self.rubbing = self.heading, True
        self._face(heading)
        self.caught = not self.is_bumping() and self.rng.random() < self.catch
        if not self.caught:
            self._face(before)
        return self.caught

    def _squeeze(self, x: float, y: float) -> bool:
        """Go to a point close by, and say whether the way was free of solids."""
        arena, radius = self.arena, self.radius
        x, y = min(max(x, radius), arena.width - radius), min(max(y, radius), arena.height - radius)
        share = 1.0
        for index in range(len(arena.solids)):
            after = arena.solids[index].gap(x, y) - radius
            if after < 0.0 and arena.solids[index].is_wall:
                dx, dy = arena.solids[index].offset(x, y)
                x, y = x - dx * after / (after + radius), y - dy * after / (after + radius)
            elif after < 0.0:
                before = arena.solids[index].gap(self.x, self.y) - radius
                if after < before:
                    share = min(share, max(before, 0.0) / (before - after))
        self.x += (x - self.x) * share
        self.y += (y - self.y) * share
        return share == 1.0

    def touches(self, solid: Solid) -> bool:
        """Whether the bumper is pressed against this solid."""
        return self._presses(solid, self.cos, self.sin, self.bumper_cos)

    def _presses(self, solid: Solid, cos: float, sin: float, arc_cos: float) -> bool:
        dx, dy = solid.offset(self.x, self.y)
        distance = math.sqrt(dx * dx + dy * dy)
        near = distance - solid.radius < self.radius + BUMPER_TRAVEL
        return near and -(dx * cos + dy * sin) > distance * arc_cos

    def is_bumping(self) -> bool:
        return self.is_pressed(1.0, 0.0, self.bumper_cos)

    def is_pressed(self, facing_cos: float, facing_sin: float, arc_cos: float) -> bool:
        """Whether anything presses on an arc of the rim, whose middle is this far round from the front."""
        if self.free > BUMPER_TRAVEL:
            return False
        arena, reach = self.arena, self.radius + BUMPER_TRAVEL
        cos, sin = (
            self.cos * facing_cos - self.sin * facing_sin,
            self.sin * facing_cos + self.cos * facing_sin,
        )
        for index in range(len(arena.solids)):
            if self._presses(arena.solids[index], cos, sin, arc_cos):
                return True
        across = self.x if cos < 0.0 else arena.width - self.x
        up = self.y if sin < 0.0 else arena.height - self.y
        return (across < reach and abs(cos) > arc_cos) or (up < reach and abs(sin) > arc_cos)

    def lamp_offset(self) -> tuple[float, float]:
        """How far the lamp is ahead of the robot's centre, and how far to its left."""
        dx, dy = self.arena.lamp.x - self.x, self.arena.lamp.y - self.y
        return dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin
