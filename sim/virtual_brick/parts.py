"""The virtual brick's motors and sensors.

Their names and numbers are stated here afresh, so that a slip in `robot.devices` fails a test.
"""

import math
from dataclasses import dataclass, field

from robot.description import SENSOR_PORTS, Sensor
from sim.bodies.motor import LARGE, Motor


@dataclass(frozen=True)
class Mode:
    name: str
    sense: str
    decimals: int = 0


@dataclass(frozen=True)
class Model:
    driver: str
    type_number: int
    modes: tuple[Mode, ...] = ()  # in the stock firmware's order; a sensor wakes up in the first
    switch_seconds: float = 0.0


LARGE_MOTOR, MEDIUM_MOTOR = Model("lego-ev3-l-motor", 7), Model("lego-ev3-m-motor", 8)
COLOUR = Model(
    "lego-ev3-color",
    29,
    (Mode("COL-REFLECT", "reflect"), Mode("COL-AMBIENT", "ambient"), Mode("COL-COLOR", "colour")),
    0.03,
)
GYRO = Model("lego-ev3-gyro", 32, (Mode("GYRO-ANG", "angle"), Mode("GYRO-RATE", "rate")), 0.02)
GYRO_MOST = 32767
INFRARED = Model("lego-ev3-ir", 33, (Mode("IR-PROX", "proximity"), Mode("IR-SEEK", "beacon")), 1.1)
EV3_SENSORS = (
    Model("lego-ev3-touch", 16, (Mode("TOUCH", "touch"),)),
    INFRARED,
    COLOUR,
    Model("lego-ev3-us", 30, (Mode("US-DIST-CM", "distance", 1),)),
)
NXT_SENSORS = (
    Model("lego-nxt-touch", 1, (Mode("TOUCH", "touch"),)),
    INFRARED,
    Model("lego-nxt-light", 2, (Mode("REFLECT", "reflect", 1), Mode("AMBIENT", "ambient", 1)), 0.02),
    Model("lego-nxt-us", 5, (Mode("US-DIST-CM", "distance"),)),
)


def models_for(sensors: tuple[Sensor, ...], models: tuple[Model, ...]) -> dict[str, Model]:
    """By port, the devices that a builder would plug in for these sensors."""
    free = (port for port in SENSOR_PORTS if all(sensor.port != port for sensor in sensors))
    return {
        sensor.port or next(free): next(
            model
            for model in (*models, COLOUR, GYRO)
            if any(mode.sense == sensor.sense.name for mode in model.modes)
        )
        for sensor in sensors
    }


@dataclass
class Move:
    """One spell of power to one motor. Times are the robot's seconds."""

    port: str
    speed: float  # percent
    ms: float | None  # as asked for; None is "until told to stop"
    start: float
    end: float = math.inf


@dataclass
class PluggedMotor:
    port: str
    number: int
    motor: Motor
    zero: float  # the angle from which it counts
    move: Move | None = None
    due: float = math.inf  # when its timer stops it
    settings: dict[str, str] = field(default_factory=dict)  # what the driver or the firmware keeps for it
    holds: bool = False  # at rest, the stock firmware drives it back to where it stopped
    stale_speed: int | None = None  # of its last timed move there, unless a stop has followed

    @property
    def model(self) -> Model:
        return LARGE_MOTOR if self.motor.top_speed == LARGE else MEDIUM_MOTOR

    @property
    def position(self) -> int:
        return int(self.motor.angle - self.zero)


@dataclass
class PluggedSensor:
    port: str
    number: int
    model: Model
    mode: Mode
    ready: float = 0.0  # until then, it still gives what it gave in its last mode
    stale: Mode | None = None
    zero: float = 0.0  # the angle from which a gyro counts


def gyro_count(degrees: float, sticks: bool) -> float:
    """In 16 bits, at whose end an old gyro sticks and a new one wraps."""
    if sticks:
        return min(max(degrees, -GYRO_MOST - 1), GYRO_MOST)
    return (degrees + GYRO_MOST + 1) % (2 * GYRO_MOST + 2) - GYRO_MOST - 1
