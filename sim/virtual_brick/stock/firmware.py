"""The stock firmware's interpreter of Direct Commands, after LEGO's lms2012 source.

It shares nothing with `robot.backends.stock`, and takes every encoding that the firmware takes.
"""

import math
import struct
from collections.abc import Callable

from sim.virtual_brick.machine import Machine
from sim.virtual_brick.parts import PluggedMotor

INPUTS, OUTPUTS = "1234", "ABCD"
MOST_GLOBAL_BYTES = 1021
NOTHING_CONNECTED = 126
BUTTONS = ("none", "up", "enter", "down", "right", "left", "back")
READY = {0x1B: ("b", -128), 0x1C: ("i", -(2**31)), 0x1D: ("f", math.nan)}  # the format, and "no value"
LOOK_SECONDS = 0.01
STALE_MS = 99  # for which the regulator may go by the speed of a timed move that no stop followed
FULL_VOLTS, CELLS_EMPTY_VOLTS, PACK_EMPTY_VOLTS = 7.5, 6.2, 7.1


class Refused(Exception):
    pass


class Operands:
    """A request's bytecode and its variables."""

    def __init__(self, code: bytes, global_bytes: int, local_bytes: int) -> None:
        self.code = code
        self.at = 0
        self.globals, self.locals = bytearray(global_bytes), bytearray(local_bytes)

    def take(self, count: int = 1, signed: bool = False) -> int:
        self.at += count
        if self.at > len(self.code):
            raise Refused
        return int.from_bytes(self.code[self.at - count : self.at], "little", signed=signed)

    def _operand(self) -> tuple[bytearray | None, int]:
        """A variable's memory and offset, or None and a constant."""
        lead = self.take()
        is_variable = lead & 0x40
        if not lead & 0x80:
            value = lead & 0x1F if is_variable or not lead & 0x20 else (lead & 0x1F) - 32
        elif lead & 0x07 in (1, 2, 3):
            value = self.take(1 << (lead & 0x07) - 1, signed=not is_variable)
        else:
            raise Refused
        return (self.globals if lead & 0x20 else self.locals) if is_variable else None, value

    def numbers(self, formats: str) -> list[int]:
        values = []
        for kind in formats:
            memory, value = self._operand()
            values.append(value if memory is None else struct.unpack_from("<" + kind, memory, value)[0])
        return values

    def give(self, kind: str, value: object) -> None:
        memory, offset = self._operand()
        if memory is None or (kind in "fiI" and offset % 4):
            raise Refused
        struct.pack_into("<" + kind, memory, offset, value)


class Firmware:
    def __init__(self, machine: Machine, pause: Callable[[float], object]) -> None:
        self.machine = machine
        self.pause = pause
        self.began = 0.0
        self.operations: dict[int, Callable[[Operands], object]] = {
            0x01: lambda _: None,
            0x81: self._ui_read,
            0x82: self._ui_write,
            0x83: self._ui_button,
            0x85: lambda ops: ops.give("I", (self._milliseconds() + ops.numbers("I")[0]) % 2**32),
            0x86: lambda ops: self._wait((ops.numbers("I")[0] - self._milliseconds()) / 1000),
            0x87: lambda ops: ops.give("i", round((machine.now - self.began) * 1000)),
            0x90: lambda ops: ops.give("b", 30),
            0x94: self._sound,
            0x99: self._input_device,
            0xA2: self._motors,
            0xA3: self._stop,
            0xA4: self._set_speed,
            0xA5: self._set_speed,
            0xA6: self._start,
            0xA9: lambda ops: ops.give("b", any(motor.move for motor in self._motors(ops))),
            0xAA: self._await_motors,
            0xAC: lambda ops: self._move(ops, in_degrees=True),
            0xAD: self._move,
            0xAE: lambda ops: self._move(ops, in_degrees=True),
            0xAF: self._move,
            0xB0: lambda ops: self._move_in_step(ops, in_degrees=True),
            0xB1: self._move_in_step,
            0xB2: self._clear_count,
            0xB3: self._get_count,
            0xD3: self._com_get,
        }

    def answer(self, request: bytes) -> bytes:
        """Carry out a request, given without its length. Return the whole reply, if it wants one."""
        counter, kind, sizes = struct.unpack("<HBH", request[:5].ljust(5, b"\0"))
        if kind & 0x7F:  # a System Command: none is known here
            body = bytes([0x05, sizes & 0xFF, 0x0A])
        elif len(request) < 5 or sizes & 0x3FF > MOST_GLOBAL_BYTES:
            body = b"\x04"
        else:
            operands = Operands(request[5:], sizes & 0x3FF, sizes >> 10)
            body = (b"\x02" if self._execute(operands) else b"\x04") + operands.globals
        return b"" if kind & 0x80 else struct.pack("<HH", 2 + len(body), counter) + body

    def _execute(self, operands: Operands) -> bool:
        with self.machine.lock:
            self.machine.attend()
            self.began = self.machine.now
            try:
                while operands.at < len(operands.code):
                    self.operations[operands.take()](operands)
            except (Refused, LookupError, struct.error):
                return False
            finally:
                self.machine.abandon()
        return True

    def _milliseconds(self) -> int:
        return round(self.machine.now * 1000) % 2**32

    def _wait(self, seconds: float) -> None:
        self.machine.lock.release()
        try:
            self.machine.wait(max(0.0, seconds), self.pause)
        finally:
            self.machine.lock.acquire()

    def _ui_read(self, operands: Operands) -> None:
        (what,) = operands.numbers("b")
        if what == 0x0A:
            return _give_text(operands, "V1.04H")
        volts = self.machine.volts()
        empty = PACK_EMPTY_VOLTS if self.machine.faults.on("rechargeable") else CELLS_EMPTY_VOLTS
        percent = min(100, max(0, int((volts - empty) / (FULL_VOLTS - empty) * 100)))
        return operands.give(*{0x01: ("f", volts), 0x02: ("f", 0.18), 0x12: ("b", percent)}[what])

    def _ui_write(self, operands: Operands) -> None:
        what, pattern = operands.numbers("bb")
        if what != 0x1B:
            raise Refused
        green, red = pattern > 0 and pattern % 3 != 2, pattern > 0 and pattern % 3 != 1
        self.machine.leds = {"red": [255 * red] * 2, "green": [255 * green] * 2}

    def _sound(self, operands: Operands) -> None:
        if tone := operands.numbers({0: "", 1: "bhh"}[operands.numbers("b")[0]]):
            self.machine.sound(tone[1])

    def _ui_button(self, operands: Operands) -> None:
        what, number = operands.numbers("bb")
        if what != 0x09:
            raise Refused
        held = self.machine.button()
        operands.give("b", held is not None and (number == 7 or held == BUTTONS[number]))

    def _com_get(self, operands: Operands) -> None:
        (what,) = operands.numbers("b")
        if what == 0x0C:
            operands.numbers("b")
            self.machine.set_out()  # a pseudo-terminal shows no other sign of a new client
        _give_text(operands, {0x0C: self.machine.identity.lower(), 0x0D: "EV3"}[what])

    def _input_device(self, operands: Operands) -> None:
        machine = self.machine
        what, _, port = operands.numbers("bbb")
        sensor = machine.inputs.get(INPUTS[port]) if 0 <= port < 4 else None
        motor = machine.motors.get(OUTPUTS[port - 16]) if 16 <= port < 20 else None
        if what == 0x05:
            part = sensor or motor
            operands.give("b", part.model.type_number if part else NOTHING_CONNECTED)
            return operands.give("b", sensor.model.modes.index(sensor.mode) if sensor else 0)
        kind, no_value = READY[what]
        _, mode, count = operands.numbers("bbb")
        values: tuple[float, ...] = (motor.position,) if motor else ()
        if sensor and mode < len(sensor.model.modes):
            machine.set_mode(sensor, sensor.model.modes[mode] if mode >= 0 else sensor.mode)
            if sensor.ready > machine.now:
                self._wait(sensor.ready - machine.now)
            values = () if machine.faults.spend("nan") else machine.read(sensor)
        for index in range(count):
            if index >= len(values) or (sensor and values[index] == -128):
                operands.give(kind, no_value)
            else:
                value = min(max(values[index], -100), 100) if kind == "b" else values[index]
                operands.give(kind, value if kind == "f" else round(value))
        return None

    def _motors(self, operands: Operands) -> list[PluggedMotor]:
        _, mask = operands.numbers("bb")
        return [
            motor for port, motor in sorted(self.machine.motors.items()) if mask >> OUTPUTS.index(port) & 1
        ]

    def _stop(self, operands: Operands) -> None:
        motors, (brake,) = self._motors(operands), operands.numbers("b")
        for motor in motors:
            self.machine.stop(motor)
            motor.holds, motor.stale_speed = bool(brake), None

    def _set_speed(self, operands: Operands) -> None:
        motors, (speed,) = self._motors(operands), operands.numbers("b")
        for motor in motors:
            motor.settings["percent"] = str(speed)
            if motor.move and motor.move.ms is None:
                self._run(motor, speed, None)

    def _start(self, operands: Operands) -> None:
        for motor in self._motors(operands):
            if not motor.move:
                self._run(motor, int(motor.settings.get("percent", 0)), None)

    def _await_motors(self, operands: Operands) -> None:
        motors = self._motors(operands)
        while any(motor.move and motor.move.ms is not None for motor in motors):
            self._wait(LOOK_SECONDS)

    def _move(self, operands: Operands, in_degrees: bool = False) -> None:
        motors, (speed, *stages, brake) = self._motors(operands), operands.numbers("biiib")
        for motor in motors:
            ms = _duration(motor, speed, sum(map(abs, stages)), in_degrees)
            self._run(motor, _mean_speed(speed, motor.stale_speed, ms), ms)
            motor.holds, motor.stale_speed = bool(brake), speed

    def _move_in_step(self, operands: Operands, in_degrees: bool = False) -> None:
        motors, (speed, turn, extent, _) = self._motors(operands), operands.numbers("bhib")
        speeds = (speed * (1 + min(turn, 0) / 100), speed * (1 - max(turn, 0) / 100))
        for motor, its_speed in zip(motors, speeds, strict=False):
            self._run(motor, its_speed, _duration(motor, speed, abs(extent), in_degrees) if extent else None)

    def _run(self, motor: PluggedMotor, speed: float, ms: float | None) -> None:
        if self.machine.motors.get(motor.port) is motor:
            self.machine.run(motor, min(max(speed, -100), 100), ms)

    def _clear_count(self, operands: Operands) -> None:
        for motor in self._motors(operands):
            motor.zero = motor.motor.angle

    def _get_count(self, operands: Operands) -> None:
        motor = self.machine.motors.get(OUTPUTS[operands.numbers("bb")[1]])
        operands.give("i", motor.position if motor else 0)


def _duration(motor: PluggedMotor, speed: int, extent: int, in_degrees: bool) -> float:
    if not in_degrees:
        return extent
    return extent / (abs(speed) / 100 * motor.motor.top_speed) * 1000 if speed else 0


def _mean_speed(speed: int, stale_speed: int | None, ms: float) -> float:
    """A sketch of the regulator, which goes on with the last move's power until it sees the true speed."""
    if stale_speed is None or not ms:
        return speed
    return speed + (stale_speed - speed) * min(STALE_MS / ms, 1.0)


def _give_text(operands: Operands, text: str) -> None:
    (length,) = operands.numbers("b")
    operands.give(f"{length}s", text.encode())
