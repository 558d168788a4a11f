"""The brick's 178 by 128 pixels, as a Linux console: it breaks a line at its edge, and scrolls."""

import re

WIDTH, HEIGHT = 178, 128
CLEAR = "\x1b[H\x1b[J"
KEPT = 4096  # characters, more than fit in any font
TERMINUS = re.compile(r"Lat15-Terminus(?:Bold)?(12x6|14|16|20x10|22x11|24x12|28x14|32x16)")


class Screen:
    def __init__(self) -> None:
        self.font = 4, 6  # a character's width and height in pixels
        self.written = ""

    def set_font(self, name: str) -> None:
        if match := TERMINUS.fullmatch(name):
            height, _, width = match[1].partition("x")
            self.font = int(width or 8), int(height)

    def write(self, text: str) -> None:
        self.written = (self.written + text).rpartition(CLEAR)[2][-KEPT:]

    def visible(self) -> str:
        columns, rows = WIDTH // self.font[0], HEIGHT // self.font[1]
        lines = [
            line[start : start + columns]
            for line in self.written.split("\n")
            for start in range(0, len(line) or 1, columns)
        ]
        return "\n".join(lines[-rows:])
