"""The walled table and what stands on it. Lengths are centimetres from its bottom left corner."""

import math
from itertools import starmap
from typing import Any

from sim.arena.tiles import Tiles

FAR = 1e6
LAMP_RADIUS = 3.5


class Solid:
    """A post, if it has a radius, or else a box whose sides run along the walls."""

    def __init__(
        self, x: float, y: float, radius: float, width: float = 0.0, height: float = 0.0, shades: bool = False
    ) -> None:
        self.x = x
        self.y = y
        self.radius = radius
        self.half_width = width / 2
        self.half_height = height / 2
        self.shades = shades
        self.is_wall = False  # and so lets a robot slide along it

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """To a point, from the nearest part of a box or from the centre of a post."""
        dx, dy = x - self.x, y - self.y
        if self.radius > 0.0:
            return dx, dy
        wide, high = self.half_width, self.half_height
        return dx - min(max(dx, -wide), wide), dy - min(max(dy, -high), high)

    def gap(self, x: float, y: float) -> float:
        dx, dy = self.offset(x, y)
        return math.sqrt(dx * dx + dy * dy) - self.radius

    def ray(self, x: float, y: float, cos: float, sin: float) -> float:
        """How far a ray from a point outside goes before it hits; FAR if it misses."""
        dx, dy = self.x - x, self.y - y
        if self.radius > 0.0:
            ahead, left = dx * cos + dy * sin, dy * cos - dx * sin
            if ahead <= 0.0 or abs(left) >= self.radius:
                return FAR
            return ahead - math.sqrt(self.radius * self.radius - left * left)
        enter_x, leave_x = _crossing(dx, self.half_width, cos)
        enter_y, leave_y = _crossing(dy, self.half_height, sin)
        enter = max(enter_x, enter_y)
        return enter if 0.0 <= enter <= min(leave_x, leave_y) else FAR

    def squareness(self, x: float, y: float, cos: float, sin: float) -> float:
        """The cosine of the angle at which a heading meets the face that this point lies on."""
        if self.radius > 0.0:
            return 1.0  # some part of a post is square to any beam
        is_side = abs(x - self.x) - self.half_width > abs(y - self.y) - self.half_height
        return abs(cos if is_side else sin)

    def describe(self) -> dict[str, Any]:
        box = {"width": 2 * self.half_width, "height": 2 * self.half_height}
        return {"x": self.x, "y": self.y, "shades": self.shades} | (
            {"radius": self.radius} if self.radius else box
        )


def _crossing(middle: float, half: float, pace: float) -> tuple[float, float]:
    """Where a ray from 0 enters and leaves a band."""
    if abs(pace) < 1 / FAR:
        return (-FAR, FAR) if abs(middle) < half else (FAR, -FAR)
    return middle / pace - half / abs(pace), middle / pace + half / abs(pace)


class Arena:
    def __init__(self, settings: dict[str, Any], tiles: Tiles) -> None:
        self.tiles = tiles
        self.width: float = tiles.columns * tiles.side or settings["width_cm"]
        self.height: float = tiles.rows * tiles.side or settings["height_cm"]
        self.lamp = Solid(-FAR, -FAR, LAMP_RADIUS)
        self.solids = (self.lamp, *starmap(_wall, tiles.walls()), *map(_obstacle, settings["obstacles"]))

    def gap(self, x: float, y: float) -> float:
        """From a point to the nearest wall or solid."""
        gap = min(x, y, self.width - x, self.height - y)
        for index in range(len(self.solids)):
            gap = min(gap, self.solids[index].gap(x, y))
        return gap

    def ray(
        self, x: float, y: float, cos: float, sin: float, aside_cos: float, aside_sin: float
    ) -> tuple[float, float]:
        """How far a ray goes, aside of a heading, and how squarely the heading meets what the ray hits."""
        dx, dy = cos * aside_cos - sin * aside_sin, sin * aside_cos + cos * aside_sin
        _, across = _crossing(self.width / 2 - x, self.width / 2, dx)
        _, up = _crossing(self.height / 2 - y, self.height / 2, dy)
        length, squareness = min(across, up), abs(cos if across < up else sin)
        for index in range(len(self.solids)):
            solid = self.solids[index]
            hit = solid.ray(x, y, dx, dy)
            if hit < length:
                length, squareness = hit, solid.squareness(x + dx * hit, y + dy * hit, cos, sin)
        return length, squareness

    def is_shaded(self, x: float, y: float) -> bool:
        """Whether something tall stands between a point and the lamp."""
        for index in range(1, len(self.solids)):
            solid = self.solids[index]
            if solid.shades:
                dx, dy = self.lamp.x - x, self.lamp.y - y
                distance = math.sqrt(dx * dx + dy * dy)
                if solid.ray(x, y, dx / distance, dy / distance) < distance:
                    return True
        return False

    def describe(self) -> dict[str, Any]:
        obstacles = [solid.describe() for solid in self.solids[1:]]
        tiled = {"tiles": self.tiles.describe()} if self.tiles.columns else {}
        return {"width": self.width, "height": self.height, "obstacles": obstacles} | tiled


def _wall(x: float, y: float, width: float, height: float) -> Solid:
    wall = Solid(x, y, 0.0, width, height, shades=True)
    wall.is_wall = True
    return wall


def _obstacle(settings: dict[str, Any]) -> Solid:
    x, y = settings["at_cm"]
    width, height = settings["size_cm"] or (0.0, 0.0)
    return Solid(x, y, settings["radius_cm"] or 0.0, width, height, settings["shades"])
