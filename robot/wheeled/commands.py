"""Outputs, wirings and the three commands.

An *output* gives each of ports A, B and C one of -1, 0 and +1. A *wiring* gives each motor its port and the
sign that drives that wheel forward, or closes the hand. *Commands* name the outputs that Move, Turn and
close the Hand, idle ports left out. Turn runs the left wheel forward and the right one back.
"""

from learner.errors import BadInput, unknown
from robot.backends.seam import PORTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Output = tuple[int, ...]
    Wiring = dict[str, list[Any]]
    Commands = dict[str, dict[str, int]]

MOTORS = ("left", "right", "hand")
STANDARD_WIRING = "left=A+,right=C-,hand=B+"
SIGNS = {"+": 1, "-": -1}


def parse_wiring(text: str, label: str) -> "Wiring":
    """Read `left=A+,right=C-,hand=B+`, where the hand may be left out. `label` is the text's source."""

    def wrong(problem: object) -> BadInput:
        return BadInput("{}: {} Write it like {}.".format(label, problem, STANDARD_WIRING))

    wiring = {}  # type: Wiring
    for part in filter(None, "".join(text.split()).split(",")):
        motor, _, plug = part.lower().partition("=")
        port, sign = plug[:1].upper(), plug[1:]
        if motor not in MOTORS:
            raise wrong(unknown("motor", motor, MOTORS))
        if sign not in SIGNS or port not in PORTS:
            raise wrong("{!r} should name port A, B or C, and then + or -.".format(part))
        if motor in wiring:
            raise wrong("{} is given twice.".format(motor))
        if any(port == taken for taken, _ in wiring.values()):
            raise wrong("two motors are given port {}.".format(port))
        wiring[motor] = [port, SIGNS[sign]]
    for wheel in MOTORS[:2]:
        if wheel not in wiring:
            raise wrong("the {} wheel is missing.".format(wheel))
    return wiring


def commands_of(wiring: "Wiring") -> "Commands":
    (left, left_sign), (right, right_sign) = wiring["left"], wiring["right"]
    commands = {"move": {left: left_sign, right: right_sign}, "turn": {left: left_sign, right: -right_sign}}
    if "hand" in wiring:
        port, sign = wiring["hand"]
        commands["hand"] = {port: sign}
    return commands


def wiring_of(commands: "Commands") -> "Wiring":
    wiring = {}  # type: Wiring
    for port, sign in commands.get("hand", {}).items():
        wiring["hand"] = [port, sign]
    for port, sign in commands["move"].items():
        wiring["left" if commands["turn"][port] == sign else "right"] = [port, sign]
    return wiring


def by_port(output: "Output") -> "dict[str, int]":
    return {port: sign for port, sign in zip(PORTS, output) if sign}


def spell(ports: "dict[str, int]") -> str:
    """Such as `A+ C-`."""
    return " ".join(port + ("+" if sign > 0 else "-") for port, sign in sorted(ports.items()))
