"""A line on the floor, and what a downward light sensor makes of it."""

import math
from array import array
from typing import Any

SHORTEST_STRETCH = 0.01
SPOT = 2.0  # centimetres across the patch of floor that the sensor averages


class Track:
    def __init__(self, settings: dict[str, Any]) -> None:
        corners = settings["points_cm"]
        if corners and settings["closed"] and math.dist(corners[0], corners[-1]) >= SHORTEST_STRETCH:
            corners = [*corners, corners[0]]
        self.xs = array("d", [x for x, _ in corners])
        self.ys = array("d", [y for _, y in corners])
        self.width: float = settings["width_cm"]
        self.line: float = settings["line_light"]
        self.floor: float = settings["floor_light"]

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """How far a point is from the middle of the line, and how far along the line that is."""
        xs, ys = self.xs, self.ys
        nearest, where, passed = math.inf, 0.0, 0.0
        for index in range(len(xs) - 1):
            dx, dy = xs[index + 1] - xs[index], ys[index + 1] - ys[index]
            px, py = x - xs[index], y - ys[index]
            length = math.sqrt(dx * dx + dy * dy)
            share = (px * dx + py * dy) / (length * length)
            share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
            px, py = px - dx * share, py - dy * share
            if px * px + py * py < nearest:
                nearest, where = px * px + py * py, passed + share * length
            passed += length
        return math.sqrt(nearest), where

    def reflection(self, x: float, y: float, floor: float) -> float:
        """`floor` is what the sensor would read there without the line."""
        off, _ = self.locate(x, y)
        covered = min(off + SPOT / 2, self.width / 2) - max(off - SPOT / 2, -self.width / 2)
        return floor + (self.line - floor) * max(covered, 0.0) / SPOT

    def describe(self) -> dict[str, Any]:
        return {"points": [[x, y] for x, y in zip(self.xs, self.ys, strict=True)], "width": self.width}
