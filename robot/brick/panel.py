"""The brick's screen, lights and buttons."""

import os
import sys

from learner.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

SCREEN = "/dev/tty"  # brickrun's console, even when standard output goes to the laptop
CLEAR = "\x1b[H\x1b[J"
SET_FONT = "setfont Lat15-Terminus12x6 </dev/null >/dev/null 2>&1"  # the console's own is 4 by 6 pixels
COLUMNS, ROWS = 29, 10  # in that font
TITLE, MORE = "bricklearn", "..."


class Panel:
    """The screen works at once. The rest waits for python-ev3dev2, which takes seconds to load."""

    def __init__(self) -> None:
        self.leds = None  # type: Any
        self.buttons = None  # type: Any
        self.colour = ""
        try:
            self.screen = open(SCREEN, "wb", buffering=0)  # noqa: SIM115
            os.system(SET_FONT)
        except OSError:  # started over SSH without brickrun
            self.screen = open(os.devnull, "wb", buffering=0)  # noqa: SIM115

    def show(self, text: str, footer: str = "") -> None:
        page = CLEAR + "\n".join(lay_out(printable(text), footer))
        try:
            self.screen.write(page.encode("ascii", "replace"))
        except OSError:  # a terminal that hung up is no reason to skip stopping the motors
            pass

    def light(self, colour: str) -> None:
        """GREEN, AMBER or RED."""
        if colour == self.colour:
            return
        if self.leds is None:
            _stand_in("ev3dev2.stopwatch", StopWatch=None)  # it times animations, and loads datetime
            from ev3dev2.led import Leds

            self.leds = Leds()
            for led in self.leds.leds.values():
                led.trigger = "none"  # brickrun set them blinking
        for side in ("LEFT", "RIGHT"):
            self.leds.set_color(side, colour)
        self.colour = colour

    def pressed(self) -> "list[str]":
        if self.buttons is None:
            _stand_in("evdev")  # nine seconds' work, only for ways of waiting
            from ev3dev2.button import Button

            self.buttons = Button()
        return self.buttons.buttons_pressed


def lay_out(text: str, footer: str) -> "list[str]":
    """At most a screenful. The title gives way first, then the blank line, then the end of the text."""
    body, foot = _wrap(text), _wrap(footer)
    room = ROWS - len(foot)
    if len(body) > room:
        return [*body[: room - 1], body[room - 1][: COLUMNS - len(MORE)] + MORE, *foot]
    if body and foot and len(body) < room:
        body.append("")
    return ([TITLE, ""] if len(body) + 2 <= room else []) + body + foot


def _wrap(text: str) -> "list[str]":
    """Importing `textwrap` would slow every start."""
    lines = []
    for paragraph in text.splitlines():
        rest = " ".join(paragraph.split())
        while len(rest) > COLUMNS:
            end = rest.rfind(" ", 0, COLUMNS + 1) + 1 or COLUMNS
            lines.append(rest[:end].rstrip())
            rest = rest[end:]
        lines.append(rest)
    return lines


def _stand_in(name: str, **contents: object) -> None:
    """Spare the brick a module that python-ev3dev2 imports for something that we do not use."""
    vars(sys.modules.setdefault(name, type(sys)(name))).update(contents)
