"""The robot as a program on an ev3dev brick sees it, through python-ev3dev2.

It uses the base `Sensor`, because importing `ev3dev2.sensor.lego` takes a brick about nine seconds.
"""

import time

from ev3dev2 import Device, DeviceNotFound, list_devices
from ev3dev2.motor import Motor
from ev3dev2.power import PowerSupply
from ev3dev2.sensor import Sensor

from robot.brick.board import serial_number
from robot.devices import KINDS, Source
from robot.seam import PORTS, DeviceLost
from robot.wired_robot import BRAKING_MS, READ_TRIES, WiredRobot, loose, motor_label

NAMES = {kind.driver: kind.name for kind in KINDS}
OUTPUT, INPUT = "ev3-ports:out", "ev3-ports:in"

# A device that is going away can also time out, or give an empty string where a number belongs.
UNPLUGGED = (DeviceNotFound, OSError, ValueError)


class Ev3devRobot(WiredRobot):
    def __init__(self) -> None:
        super().__init__()
        self.identity = serial_number()
        self.supply = PowerSupply(name_pattern="*ev3-battery")
        self.motors = {}  # type: dict[str, Motor]
        self.sensors = {}  # type: dict[str, Sensor]

    def plugged_in(self) -> "tuple[dict[str, str], dict[str, str]]":
        return _names_by_port(Motor, OUTPUT), _names_by_port(Sensor, INPUT)

    def prepare(self) -> None:
        try:
            for port in self.ports:
                label = motor_label(port)
                motor = self.motors[port] = Motor(OUTPUT + port)
                motor.command = "reset"  # of whatever ramps or polarity the last program left
                motor.stop_action = "brake"
            for source in self.sources:
                label = source.label
                self.sensors[source.port] = Sensor(INPUT + source.port)
        except UNPLUGGED:
            raise loose(label) from None

    def pulse(self, a: int, b: int, c: int, ms: int) -> None:
        moves = [
            (port, speed) for port, speed in zip(PORTS, (a, b, c)) if speed and ms and port in self.ports
        ]
        try:
            self._start(moves, ms)
            self.wait(ms + BRAKING_MS if moves else ms)
            self._read()
        except DeviceLost:
            self.halt()
            raise

    def _start(self, moves: "list[tuple[str, int]]", ms: int) -> None:
        try:
            # Setpoints are written each time: brickrun clears them whenever another program is refused.
            for port, speed in moves:
                motor = self.motors[port]
                motor.speed_sp = round(motor.max_dps * speed / 100)
                motor.time_sp = ms
            for port, _ in moves:  # last, so that the wheels start together
                self.motors[port].command = "run-timed"
        except UNPLUGGED:
            raise loose(motor_label(port)) from None

    def _read(self) -> None:
        for source in self.sources:
            self.note_reading(source.sense, self._values(source))
        try:
            for port in self.ports:
                self.note_position(port, self.motors[port].position)
        except UNPLUGGED:
            raise loose(motor_label(port)) from None
        self.battery = self.volts()

    def _values(self, source: Source) -> "list[float]":
        """A reading counts only if the sensor was in its mode both before and after it."""
        sensor, mode = self.sensors[source.port], source.mode
        try:
            if source.sense == "touch":  # which has no other mode
                return [sensor.value()]
            for _ in range(READ_TRIES):
                if sensor.mode == mode.name:
                    values = [sensor.value(index) / 10**mode.decimals for index in range(mode.values)]
                    if sensor.mode == mode.name:
                        return values
                sensor.mode = mode.name
                self.wait(mode.wait_ms)
        except UNPLUGGED:
            pass
        raise loose(source.label)

    def volts(self) -> float:
        return round(self.supply.measured_volts, 2)

    def wait(self, ms: int) -> None:
        time.sleep(ms / 1000)
        self.note_time(time.monotonic())

    def stop_motors(self) -> bool:
        """Every motor that is plugged in now: one may have come back under a new number."""
        running = False
        for port in _names_by_port(Motor, OUTPUT):
            try:
                motor = Motor(OUTPUT + port)
                motor.command = "stop"
                running = running or motor.is_running
            except UNPLUGGED:
                continue
        return running


def _names_by_port(kind: "type[Device]", prefix: str) -> "dict[str, str]":
    names = {}
    for device in list_devices(kind.SYSTEM_CLASS_NAME, kind.SYSTEM_DEVICE_NAME_CONVENTION):
        try:
            address, driver = (device.get_attr_string(None, name)[1] for name in ("address", "driver_name"))
        except UNPLUGGED:
            continue
        if address.startswith(prefix):
            names[address[len(prefix)]] = NAMES.get(driver, driver)
    return names
