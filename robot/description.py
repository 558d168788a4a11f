"""A robot as data: named sensors, and named motors with their wiring.

*Senses* are written as in a task file: `["touch", "distance"]`, or by name, and with a port where there are
two of a kind: `{"left_eye": "reflect:1", "right_eye": "reflect:4"}`. A *wiring* gives each motor its port,
and the sign of the speed that counts as positive: `{"elbow": ["D", -1]}`.
"""

from learner.errors import BadInput, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from robot.documents import Senses, Wiring

MOTOR_PORTS, SENSOR_PORTS = "ABCD", "1234"
SIGNS = {"+": 1, "-": -1}
BODIES = {
    "wheeled": ("left", "right"),
    "crawler": ("shoulder", "elbow"),
    "bench": (),
}  # and the motors of each


class Sense:
    def __init__(self, name: str, usual_name: str, device: str, unit: str = "", decimals: int = 0) -> None:
        self.name = name
        self.usual_name = usual_name  # of a sensor that is given none
        self.device = device  # two senses of one device need their ports, to be told apart
        self.unit = unit
        self.decimals = decimals
        self.channels = 2 if name == "beacon" else 1  # its heading, then its distance


# A robot's sensors are read, and logged, in this order.
SENSES = (
    Sense("ambient", "light", "light sensor", "%"),
    Sense("reflect", "light", "light sensor", "%"),
    Sense("beacon", "light", "infrared sensor", "%"),
    Sense("touch", "touch", "touch sensor"),
    Sense("distance", "distance", "ultrasonic sensor", "cm", decimals=1),
    Sense("colour", "colour", "light sensor"),  # a place in COLOURS: a label, which no average may blur
    Sense("proximity", "proximity", "infrared sensor", "%"),
    Sense("angle", "angle", "gyro", "deg"),  # clockwise since the robot was opened
)
AMBIENT, REFLECT, BEACON, TOUCH, DISTANCE, COLOUR, PROXIMITY, ANGLE = range(len(SENSES))
SENSE_NAMES = tuple(sense.name for sense in SENSES)
COLOURS = ("none", "black", "blue", "green", "yellow", "red", "white", "brown")  # as the sensor numbers them

BEACON_HALF_VIEW = 12  # of the sensor's 25 to each side
BEACON_AT_BUMPER = 2  # the sensor's distance
BEACON_SOFTENING = 6


class Sensor:
    """One named sensor of a robot."""

    def __init__(self, name: str, kind: int, port: str, number: int, channel: int) -> None:
        self.name = name
        self.kind = kind  # its place in SENSES
        self.sense = SENSES[kind]
        self.port = port  # empty for whichever has such a sensor
        self.number = number  # among the robot's sensors of this kind, from 0
        self.channel = channel  # its first place in the robot's readings


def beacon_light(heading: float, distance: float) -> int:
    """The brightness, 0 to 100, of a lamp in the beacon's place. A negative distance is no beacon."""
    if distance < 0 or abs(heading) >= BEACON_HALF_VIEW:
        return 0
    nearness = (BEACON_AT_BUMPER + BEACON_SOFTENING) / (max(distance, BEACON_AT_BUMPER) + BEACON_SOFTENING)
    return int(100 * nearness * (1.0 - heading * heading / (BEACON_HALF_VIEW * BEACON_HALF_VIEW)))


def sensors_of(senses: "Senses | Sequence[str]") -> "tuple[Sensor, ...]":
    """The sensors that these senses describe, in an order that does not depend on how they were written."""
    named = senses.items() if isinstance(senses, dict) else [(_spelt(text), text) for text in senses]
    sensors = []  # type: list[Sensor]
    channel = 0
    for kind, port, name in sorted((*_parse_sense(text), name) for name, text in named):
        number = sum(other.kind == kind for other in sensors)
        sensor = Sensor(name or SENSES[kind].usual_name, kind, port, number, channel)
        for other in sensors:
            _check_apart(other, sensor)
        sensors.append(sensor)
        channel += sensor.sense.channels
    return tuple(sensors)


def senses_of(sensors: "Sequence[Sensor]") -> "Senses":
    return {each.name: each.sense.name + (each.port and ":" + each.port) for each in sensors}


def _spelt(text: str) -> str:
    """Whoever lists "color" reads `now.color`."""
    return "color" if "color" in text.lower() else ""


def _parse_sense(text: str) -> "tuple[int, str]":
    name, colon, port = "".join(text.lower().split()).replace("color", "colour").partition(":")
    if name not in SENSE_NAMES:
        raise unknown("sense", name, SENSE_NAMES)
    if colon and port not in tuple(SENSOR_PORTS):
        raise BadInput("{!r} should name port 1, 2, 3 or 4 after its colon.".format(text))
    return SENSE_NAMES.index(name), port


def _check_apart(one: Sensor, other: Sensor) -> None:
    if one.name == other.name:
        raise BadInput(
            "Two senses would both be called {}. Keep only one, or name them, as in "
            '{{"left_eye": "reflect:1", "right_eye": "reflect:4"}}.'.format(one.name)
        )
    if one.port and one.port == other.port:
        raise BadInput("{} and {} are both given port {}.".format(one.name, other.name, one.port))
    if one.sense.device == other.sense.device and not (one.port and other.port):
        raise BadInput(
            '{} and {} are each a {}, so give both their ports, as in "{}:1".'.format(
                one.name, other.name, one.sense.device, one.sense.name
            )
        )


def parse_wiring(text: str, motors: "Sequence[str]") -> "Wiring":
    """Read text such as `left=A+,right=C-`, which may name any of these motors."""
    names = {motor.lower(): motor for motor in motors}
    wiring = {}  # type: Wiring
    for part in filter(None, "".join(text.split()).split(",")):
        name, _, plug = part.lower().partition("=")
        port, sign = plug[:1].upper(), plug[1:]
        if name not in names:
            raise unknown("motor", name, motors)
        if sign not in SIGNS or port not in MOTOR_PORTS:
            raise BadInput("{!r} should name port A, B, C or D, and then + or -.".format(part))
        if names[name] in wiring:
            raise BadInput("{} is given twice.".format(name))
        if port in ports_of(wiring):
            raise BadInput("two motors are given port {}.".format(port))
        wiring[names[name]] = [port, SIGNS[sign]]
    return wiring


def spell_wiring(wiring: "Wiring") -> str:
    return ",".join(
        "{}={}{}".format(name, port, "+" if sign > 0 else "-") for name, (port, sign) in wiring.items()
    )


def ports_of(wiring: "Wiring") -> str:
    return "".join(sorted(port for port, _ in wiring.values()))


def is_wheeled(motors: "Sequence[str] | Wiring") -> bool:
    return "left" in motors and "right" in motors


def body_of(motors: "Sequence[str] | Wiring", named: str) -> str:
    """Which of BODIES a robot has. `named` is the one that its task names, if any."""
    return "wheeled" if is_wheeled(motors) else named or "bench"
