"""LEGO's motors and sensors, as ev3dev and the stock firmware each name them."""

from robot.backends.seam import has_motors, spell_motors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.description import Sensor


class Mode:
    """The mode in which a sensor gives one sense."""

    def __init__(
        self, name: str, number: int, wait_ms: int = 0, decimals: int = 0, values: int = 1, most: int = 0
    ) -> None:
        self.name = name  # on ev3dev
        self.number = number  # in the stock firmware
        self.wait_ms = wait_ms  # for this long after a change, readings are still those of the old mode
        self.decimals = decimals  # of ev3dev's whole numbers
        self.values = values
        self.most = most  # if its driver lets readings stray beyond 0 and this


class Kind:
    def __init__(self, name: str, driver: str, number: int, **modes: Mode) -> None:
        self.name = name
        self.driver = driver  # on ev3dev
        self.number = number  # in the stock firmware, which takes an NXT motor for a large one
        self.modes = modes  # by sense


KINDS = (
    Kind("large motor", "lego-ev3-l-motor", 7),
    Kind("medium motor", "lego-ev3-m-motor", 8),
    Kind("NXT motor", "lego-nxt-motor", 7),
    Kind(
        "EV3 colour sensor",
        "lego-ev3-color",
        29,
        reflect=Mode("COL-REFLECT", 0, wait_ms=30),
        ambient=Mode("COL-AMBIENT", 1, wait_ms=30),
        colour=Mode("COL-COLOR", 2, wait_ms=30),
    ),
    Kind(
        "NXT light sensor",
        "lego-nxt-light",
        2,
        reflect=Mode("REFLECT", 0, wait_ms=20, decimals=1, most=100),
        ambient=Mode("AMBIENT", 1, wait_ms=20, decimals=1, most=100),
    ),
    Kind("EV3 touch sensor", "lego-ev3-touch", 16, touch=Mode("TOUCH", 0)),
    Kind("NXT touch sensor", "lego-nxt-touch", 1, touch=Mode("TOUCH", 0)),
    Kind(
        "EV3 infrared sensor",
        "lego-ev3-ir",
        33,
        proximity=Mode("IR-PROX", 0, wait_ms=1100),
        beacon=Mode("IR-SEEK", 1, wait_ms=1100, values=2),
    ),
    Kind("EV3 ultrasonic sensor", "lego-ev3-us", 30, distance=Mode("US-DIST-CM", 0, wait_ms=100, decimals=1)),
    Kind("NXT ultrasonic sensor", "lego-nxt-us", 5, distance=Mode("US-DIST-CM", 0, wait_ms=300)),
    Kind("EV3 gyro sensor", "lego-ev3-gyro", 32, angle=Mode("GYRO-ANG", 0, wait_ms=30)),
)
GYRO_RATE = Mode("GYRO-RATE", 1)  # a visit to this mode sets the angle to zero
MODES = {kind.name: kind.modes for kind in KINDS}


class Source:
    """The device that serves one of a robot's sensors."""

    def __init__(self, sensor: "Sensor", port: str, kind: str) -> None:
        self.sensor = sensor
        self.port = port
        self.kind = kind
        self.mode = MODES[kind][sensor.sense.name]
        self.label = "The {} in port {}".format(kind, port)


def find_source(devices: "dict[str, str]", sensor: "Sensor") -> "Source | None":
    """Among these devices, given by port: the one in the sensor's port or, if it names none, the first."""
    for port in sensor.port or sorted(devices):
        if sensor.sense.name in MODES.get(devices.get(port, ""), ()):
            return Source(sensor, port, devices[port])
    return None


def shortfall(
    motors: "dict[str, str]", devices: "dict[str, str]", sensors: "tuple[Sensor, ...]", wanted: "str | int"
) -> "str | None":
    """A table of what was expected and what was found, if anything is missing. Devices are given by port."""
    complete = has_motors(motors, wanted)
    rows = [("Expected", "Found"), (spell_motors(wanted), _listing(motors))]
    unused = dict(devices)
    for sensor in sensors:
        source = find_source(devices, sensor)
        complete = complete and source is not None
        kinds = " or ".join(kind.name for kind in KINDS if sensor.sense.name in kind.modes)
        found = {source.port: unused.pop(source.port)} if source else {}
        rows.append((kinds + (sensor.port and " in " + sensor.port), _listing(found)))
    if complete:
        return None
    if unused:
        rows.append(("(not needed)", _listing(unused)))
    width = max(len(expected) for expected, _ in rows)
    return "\n".join("  {}   {}".format(expected.ljust(width), found) for expected, found in rows)


def _listing(devices: "dict[str, str]") -> str:
    return ", ".join("{} in {}".format(devices[port], port) for port in sorted(devices)) or "nothing"
