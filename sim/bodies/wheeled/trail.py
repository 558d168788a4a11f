"""Where the robot was a moment ago, which is what a late reading tells of. All but `__init__` compiles."""

import math

from learner.contracts import reals

NOTES = 16  # kept in a ring. They are at least an eighth of the lag apart, so the oldest is old enough
FIELDS = 4  # time, x, y, heading


class Trail:
    """`x`, `y`, `cos` and `sin` are the pose of `lag` seconds ago, found between the two nearest notes."""

    def __init__(self, lag: float) -> None:
        self.lag = lag
        self.notes = reals(NOTES * FIELDS)
        self.newest = 0
        self.now = 0.0
        self.x = self.y = self.heading = self.sin = 0.0
        self.cos = 1.0

    def restart(self, x: float, y: float, heading: float) -> None:
        """As if it had always stood there."""
        for note in range(NOTES):
            self._write(note, self.now - NOTES + note + 1, x, y, heading)
        self.newest = NOTES - 1

    def extend(self, seconds: float, x: float, y: float, heading: float) -> None:
        self.now += seconds
        notes, newest = self.notes, self.newest
        if notes[newest * FIELDS] - notes[(newest - 1) % NOTES * FIELDS] >= self.lag / 8:
            self.newest = (newest + 1) % NOTES
        self._write(self.newest, self.now, x, y, heading)

    def _write(self, note: int, time: float, x: float, y: float, heading: float) -> None:
        notes, at = self.notes, note * FIELDS
        notes[at], notes[at + 1], notes[at + 2], notes[at + 3] = time, x, y, heading

    def look_back(self) -> None:
        notes, then, note = self.notes, self.now - self.lag, self.newest
        early = late = note * FIELDS
        for _ in range(NOTES - 1):
            if notes[early] <= then:
                break
            note = (note - 1) % NOTES
            early, late = note * FIELDS, early
        share = (then - notes[early]) / (notes[late] - notes[early]) if late != early else 0.0
        self.x = notes[early + 1] + (notes[late + 1] - notes[early + 1]) * share
        self.y = notes[early + 2] + (notes[late + 2] - notes[early + 2]) * share
        heading = notes[early + 3] + (notes[late + 3] - notes[early + 3]) * share
        self.heading, self.cos, self.sin = heading, math.cos(heading), math.sin(heading)

    def turn_to(self, cos: float, sin: float, across: float) -> None:
        """After `look_back`: face as a sensor does, and step `across` to the left, into its line of sight."""
        self.cos, self.sin = self.cos * cos - self.sin * sin, self.sin * cos + self.cos * sin
        self.x, self.y = self.x - self.sin * across, self.y + self.cos * across

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """How far a point was ahead of the robot's centre, and how far to its left."""
        dx, dy = x - self.x, y - self.y
        return dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin
