"""What a simulated body promises the simulator and the virtual brick."""

import math
from array import array
from collections.abc import Sequence
from typing import Any

from learner.rng import BODY, Random
from robot.backends.seam import MAX_SPEED, STILL
from robot.description import BEACON, MOTOR_PORTS, Sensor
from sim.bodies.motor import Motor

NO_BEACON = -128.0
NO_ECHO = 255.0
PROXIMITY_CM = 0.7  # for each count of the infrared sensor
NOTHING_NEAR = 100.0
# How much of the sensor's red light each colour gives back, from the line's 0 to the plain floor's 1.
SHADES = {"black": 0.0, "blue": 0.1, "green": 0.15, "brown": 0.3, "red": 0.85, "yellow": 0.95}


class Hub:
    """The part that every body has: four motor ports, a battery, a clock and its own random numbers."""

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        build = settings["body"]
        self.rng = Random(seed, BODY)
        self.battery: float = build["battery_volts"]
        self.drain: float = build["battery_drain_volts_per_hour"] / 3600
        self.dip = 0.0  # volts by which a fault holds the battery down
        self.full_speed_volts: float = settings["motors"]["full_speed_volts"]
        self.gyro_drift: float = settings["sensors"]["gyro_drift_deg_per_s"]
        self.drifted = 0.0  # degrees
        self.put_back_seconds: float = build["put_back_s"]
        self.seconds = 0.0
        self.motors = tuple(Motor() for _ in MOTOR_PORTS)
        self.named: dict[str, Motor] = {}
        for name, (port, sign) in settings["wiring"].items():
            if name.lower() not in build["missing"]:
                motor = self.named[name] = self.motors[MOTOR_PORTS.index(port)]
                motor.present, motor.sign, motor.blocked = True, sign, name.lower() in build["blocked"]
        self.set_inertia(settings["motors"]["spin_up_ms"] / 1000, settings["motors"]["run_on_ms"] / 1000)

    def set_inertia(self, spin_up: float, run_on: float) -> None:
        for port in range(len(self.motors)):
            self.motors[port].set_inertia(spin_up, run_on)

    def power(self, speeds: Sequence[float]) -> None:
        """A motor holds the speed that it is given, if the battery allows that much at this moment."""
        motors, volts, top = self.motors, max(self.battery - self.dip, 0.0), float(MAX_SPEED)
        if volts < self.full_speed_volts:
            top *= volts / self.full_speed_volts
        motors[0].speed, motors[1].speed = _within(speeds[0], top), _within(speeds[1], top)
        motors[2].speed, motors[3].speed = _within(speeds[2], top), _within(speeds[3], top)

    def wait(self, seconds: float) -> None:
        self.seconds += seconds
        self.drifted += self.gyro_drift * seconds
        self.battery = max(self.battery - self.drain * seconds, 0.0)

    def gyro(self, degrees: float) -> float:
        """What a gyro says that has truly turned this far clockwise."""
        return float(math.floor(degrees + self.drifted + 0.5))


def _within(speed: float, top: float) -> float:
    return top if speed > top else -top if speed < -top else float(speed)


class Body:
    """Motors and sensors in continuous time: `drive`, then `advance`, then `read`.

    A new kind of body fills in `advance` and `sense`, and joins `sim.robot.make_body`. All but `__init__`,
    `fit`, `set_light`, `put_back` and `describe` compiles.
    """

    columns: tuple[tuple[str, str], ...] = ()  # its true state, for the log: each that `record` writes

    def __init__(self, hub: Hub) -> None:
        self.hub = hub

    def fit(self, sensors: tuple[Sensor, ...]) -> None:
        """Get ready for a task that has these sensors."""

    def set_out(self) -> bool:
        """Stand it at its start, and say whether there was room."""
        return True

    def put_back(self) -> None:
        """What a teacher does between two runs. The motors stay at the angles where they were left."""
        for motor in self.hub.motors:
            motor.velocity = 0.0
        self.set_out()

    def answer_call(self) -> None:
        """What a person does when the robot calls for one, between two episodes."""
        self.wait(self.hub.put_back_seconds)
        self.return_to_start()

    def return_to_start(self) -> None:
        """Be as it was when it was last set out."""
        for port in range(len(self.hub.motors)):
            self.hub.motors[port].angle = 0.0

    def before_pulse(self) -> None:
        """A moment at which the simulator may swap it for another."""

    def drive(self, speeds: Sequence[float]) -> None:
        """Set the speed of each port, in percent."""
        self.hub.power(speeds)

    def advance(self, seconds: float) -> None:
        raise NotImplementedError

    def wait(self, seconds: float) -> None:
        """Let time pass with the motors braked. They run on for a moment."""
        self.hub.power(STILL)
        self.advance(seconds)

    def sense(self, kind: int, number: int) -> tuple[float, float]:
        """What the `number`th sensor of this kind gives now. Only a beacon has a second channel."""
        raise NotImplementedError

    def read(self, sensors: tuple[Sensor, ...], readings: "array[float]") -> None:
        for index in range(len(sensors)):
            sensor = sensors[index]
            readings[sensor.channel], second = self.sense(sensor.kind, sensor.number)
            if sensor.kind == BEACON:
                readings[sensor.channel + 1] = second

    def set_light(self, room_light: float, lamp_on: bool) -> None:
        """For the virtual brick's faults."""

    def record(self, row: "array[float]", start: int) -> None:
        """Write the values of `columns`."""

    def describe(self) -> dict[str, Any]:
        """What the pages need to draw it."""
        return {}
