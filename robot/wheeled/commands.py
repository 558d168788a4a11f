"""A wheeled robot's motors, and the paper's three commands that they make.

*Commands* say what Move, Turn and Hand give each port, +1 or -1, with idle ports left out. They say just what
a wiring says, in the form in which it is learned. Turn runs the left wheel forward and the right one back.
"""

from learner.errors import BadInput
from robot.description import parse_wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.documents import Wiring

    Commands = dict[str, dict[str, int]]

WHEELS = ("left", "right")
MOTORS = (*WHEELS, "hand")
STANDARD_WIRING = "left=A+,right=C-,hand=B+"


def parse_wheeled_wiring(text: str, label: str) -> "Wiring":
    """Read `left=A+,right=C-,hand=B+`, where the hand may be left out. `label` is the text's source."""
    try:
        wiring = parse_wiring(text, MOTORS)
        for wheel in WHEELS:
            if wheel not in wiring:
                raise BadInput("the {} wheel is missing.".format(wheel))
    except BadInput as problem:
        raise BadInput("{}: {} Write it like {}.".format(label, problem, STANDARD_WIRING)) from None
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


def spell(ports: "dict[str, int]") -> str:
    """Such as `A+ C-`."""
    return " ".join(port + ("+" if sign > 0 else "-") for port, sign in sorted(ports.items()))
