"""ev3dev's /sys/class, as its drivers answer it. Failures are the OSErrors that the kernel gives."""

import errno
import os
import re

from sim.virtual_brick.machine import Machine
from sim.virtual_brick.parts import PluggedMotor, PluggedSensor

Part = PluggedMotor | PluggedSensor

MOTORS, SENSORS, LEDS = "tacho-motor", "lego-sensor", "leds"
COMMANDS = "run-forever run-timed stop reset"
CHOICES = {"stop_action": ("coast", "brake", "hold"), "polarity": ("normal", "inversed")}
AFTER_RESET = {
    "speed_sp": "0",
    "time_sp": "0",
    "ramp_up_sp": "0",
    "ramp_down_sp": "0",
    "stop_action": "coast",
    "polarity": "normal",
}
WRITABLE = {*AFTER_RESET, "command", "position", "mode", "brightness", "trigger"}
LED_NAME = re.compile(r"led([01]):(red|green):brick-status")
LED_NAMES = [f"led{side}:{colour}:brick-status" for side in "01" for colour in ("red", "green")]
VALUE_NAMES = [f"value{index}" for index in range(8)]


def failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))


class Sysfs:
    """A path is a list of up to three names: class, device and attribute."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def _parts(self, kind: str) -> dict[str, Part]:
        if kind == MOTORS:
            return {f"motor{motor.number}": motor for motor in self.machine.motors.values()}
        return {f"sensor{sensor.number}": sensor for sensor in self.machine.inputs.values()}

    def _part(self, kind: str, device: str) -> Part:
        if part := self._parts(kind).get(device):
            return part
        raise failure(errno.ENODEV)

    def listing(self, path: list[str]) -> list[str]:
        fixed = {LEDS: LED_NAMES, "power_supply": ["lego-ev3-battery"], "board-info": ["board0"]}
        if not path:
            return [MOTORS, SENSORS, *fixed]
        if path[-1] not in self.listing(path[:-1]):
            raise failure(errno.ENOENT)
        if len(path) == 1:
            return fixed.get(path[0]) or list(self._parts(path[0]))
        if len(path) > 2:
            raise failure(errno.ENOTDIR)
        extra = {MOTORS: ["command"], SENSORS: VALUE_NAMES}
        return [*self._attributes(*path), *extra.get(path[0], ())]

    def permissions(self, path: list[str]) -> int:
        if path and path[-1] not in self.listing(path[:-1]):
            raise failure(errno.ENOENT)
        if len(path) < 3:
            return 0o40755
        return 0o100220 if path[2] == "command" else 0o100664 if path[2] in WRITABLE else 0o100444

    def read(self, kind: str, device: str, name: str) -> str:
        if name in VALUE_NAMES and isinstance(sensor := self._part(kind, device), PluggedSensor):
            index, count = VALUE_NAMES.index(name), _value_count(sensor)
            if index >= count:
                raise failure(errno.ENXIO)
            value = (self.machine.read(sensor) + (0,) * count)[index]
            if sensor.model.driver == "lego-nxt-light":
                value = self.machine.faults.amount("nxt-light", value)
            return str(round(value * 10**sensor.mode.decimals))
        return str(self._attributes(kind, device)[name])

    def _attributes(self, kind: str, device: str) -> dict[str, object]:
        machine = self.machine
        if kind == "board-info":
            model = "BOARD_INFO_MODEL=LEGO MINDSTORMS EV3"
            return {"uevent": f"{model}\nBOARD_INFO_SERIAL_NUM={machine.identity}\nBOARD_INFO_TYPE=main"}
        if kind == "power_supply":
            return {
                "voltage_now": round(machine.volts() * 1e6),
                "current_now": 180_000,
                "type": "Battery",
                "technology": "Li-ion" if machine.faults.on("rechargeable") else "Unknown",
            }
        if led := LED_NAME.fullmatch(device):
            return {
                "brightness": machine.leds[led[2]][int(led[1])],
                "max_brightness": 255,
                "trigger": "[none]",
            }
        part = self._part(kind, device)
        return _motor_attributes(part) if isinstance(part, PluggedMotor) else _sensor_attributes(part)

    def write(self, kind: str, device: str, name: str, text: str) -> None:
        try:
            if led := LED_NAME.fullmatch(device):
                if name == "brightness":
                    self.machine.leds[led[2]][int(led[1])] = _within(text, 0, 255)
            elif isinstance(part := self._part(kind, device), PluggedMotor):
                self._write_motor(part, name, text)
            else:
                self.machine.set_mode(part, {mode.name: mode for mode in part.model.modes}[text])
        except (KeyError, ValueError):
            raise failure(errno.EINVAL) from None

    def _write_motor(self, motor: PluggedMotor, name: str, text: str) -> None:
        top = int(motor.motor.top_speed)
        if name == "command":
            self._obey(motor, text)
        elif name == "position":
            motor.zero = motor.motor.angle - int(text) * _polarity(motor)
        elif name in CHOICES:
            motor.settings[name] = {choice: choice for choice in CHOICES[name]}[text]
        else:
            low, high = {"speed_sp": (-top, top), "time_sp": (0, 2**31 - 1)}.get(name, (0, 60_000))
            motor.settings[name] = str(_within(text, low, high))

    def _obey(self, motor: PluggedMotor, command: str) -> None:
        settings = AFTER_RESET | motor.settings
        if command in ("run-timed", "run-forever"):
            speed = int(settings["speed_sp"]) * _polarity(motor) * 100 / motor.motor.top_speed
            self.machine.run(motor, speed, int(settings["time_sp"]) if command == "run-timed" else None)
        elif command == "stop":
            self.machine.stop(motor)
        elif command == "reset":
            self.reset(motor)
        else:
            raise ValueError(command)

    def reset(self, motor: PluggedMotor) -> None:
        self.machine.stop(motor)
        motor.settings, motor.zero = {}, motor.motor.angle


def _within(text: str, low: int, high: int) -> int:
    if not low <= int(text) <= high:
        raise ValueError(text)
    return int(text)


def _polarity(motor: PluggedMotor) -> int:
    return -1 if motor.settings.get("polarity") == "inversed" else 1


def _motor_attributes(motor: PluggedMotor) -> dict[str, object]:
    top, sign, stalled = motor.motor.top_speed, _polarity(motor), motor.motor.stalled
    return {
        **AFTER_RESET,
        **motor.settings,
        "address": f"ev3-ports:out{motor.port}",
        "driver_name": motor.model.driver,
        "commands": COMMANDS,
        "stop_actions": " ".join(CHOICES["stop_action"]),
        "count_per_rot": 360,
        "max_speed": int(top),
        "position": motor.position * sign,
        "speed": round(motor.move.speed * top * sign / 100) if motor.move and not stalled else 0,
        "state": "" if not motor.move else "running stalled" if stalled else "running",
    }


def _value_count(sensor: PluggedSensor) -> int:
    return 8 if sensor.mode.sense == "beacon" else 1


def _sensor_attributes(sensor: PluggedSensor) -> dict[str, object]:
    return {
        "address": f"ev3-ports:in{sensor.port}" + (":i2c1" if sensor.model.driver == "lego-nxt-us" else ""),
        "driver_name": sensor.model.driver,
        "mode": sensor.mode.name,
        "modes": " ".join(mode.name for mode in sensor.model.modes),
        "decimals": sensor.mode.decimals,
        "num_values": _value_count(sensor),
    }
