"""The floor's coloured tiles, and the walls between them. Only `Tiles.colour` compiles."""

from array import array
from collections.abc import Iterator
from itertools import groupby, product
from typing import Any

from robot.description import COLOURS
from sim.arena.tile_map import PLAIN, read_map

WALL_CM = 1.0  # thick
PLAIN_COLOUR = COLOURS.index(PLAIN)


class Tiles:
    """Without a map there are none, and the whole floor is plain."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.map = drawn = read_map(settings["map"])
        self.side: float = settings["tile_cm"]
        self.columns, self.rows = drawn.columns, drawn.rows
        places = product(range(self.rows), range(self.columns))
        self.colours = array("i", [COLOURS.index(drawn.colours.get(place[::-1], PLAIN)) for place in places])

    def colour(self, x: float, y: float) -> int:
        """At a point, as a place in COLOURS."""
        column, row = int(x // self.side), int(y // self.side)
        if 0 <= column < self.columns and 0 <= row < self.rows:
            return self.colours[row * self.columns + column]
        return PLAIN_COLOUR

    def start(self) -> tuple[float, float, float] | None:
        """The middle of the arrow's tile, and its heading in degrees."""
        if self.map.start is None:
            return None
        column, row = self.map.start
        return (column + 0.5) * self.side, (row + 0.5) * self.side, self.map.heading

    def walls(self) -> Iterator[tuple[float, float, float, float]]:
        """The middle, width and height of each straight run of inner wall."""
        for x, y, length in self._runs(self.map.walled_left):
            yield x, y, WALL_CM, length
        for y, x, length in self._runs({(row, column) for column, row in self.map.walled_below}):
            yield x, y, length, WALL_CM

    def _runs(self, pieces: set[tuple[int, int]]) -> Iterator[tuple[float, float, float]]:
        """Pieces are (which line, how far along it). Neighbours join, so that no seam catches a robot."""
        numbered = enumerate(sorted(pieces))
        for (line, _), run in groupby(numbered, lambda item: (item[1][0], item[1][1] - item[0])):
            along = [piece[1] for _, piece in run]
            yield line * self.side, (along[0] + len(along) / 2) * self.side, len(along) * self.side + WALL_CM

    def describe(self) -> dict[str, Any]:
        coloured = [
            {"x": column * self.side, "y": row * self.side, "colour": colour}
            for (column, row), colour in sorted(self.map.colours.items())
        ]
        return {"side": self.side, "coloured": coloured}
