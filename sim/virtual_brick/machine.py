"""The virtual brick's ports and clock, around the simulated body. Hold `lock` to use any of it.

The clock moves when a program waits, by just as long as it asked, so a busy computer or a high speed
changes nothing that the robot does. Only when left alone does it follow the wall clock, in real time.
"""

import itertools
import math
import random
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from robot.backends.seam import CALL_HZ
from robot.description import MOTOR_PORTS, SENSE_NAMES, SENSOR_PORTS, Sensor, sensors_of
from sim.robot import make_body
from sim.virtual_brick.faults import Switches
from sim.virtual_brick.parts import (
    EV3_SENSORS,
    NXT_SENSORS,
    Mode,
    Model,
    Move,
    PluggedMotor,
    PluggedSensor,
    gyro_count,
    models_for,
)
from sim.virtual_brick.screen import Screen

PATIENCE = 1.0  # real seconds for which the clock stands still while a program thinks
SLACK = 0.05  # real seconds of lateness that the next waits make up for
MOVES_KEPT = 100_000
TONES_KEPT = 1000
PRESS_SECONDS = 1.0  # for which the person who was called holds the middle button


class Machine:
    def __init__(
        self,
        settings: dict[str, Any],
        seed: int,
        speed: float,
        identity: str,
        sensors: tuple[Sensor, ...] | None,
    ) -> None:
        """Without `sensors`, it has one of each kind."""
        self.body = make_body(settings, seed)
        self.hub = self.body.hub
        self.sensors = sensors
        self.settings = settings
        self.speed = speed
        self.identity = identity
        self.lock = threading.RLock()
        self.faults = Switches(lambda: self.now)
        self.jitter = random.Random(seed)

        self.motors: dict[str, PluggedMotor] = {}
        self.inputs: dict[str, PluggedSensor] = {}
        self.motor_numbers, self.sensor_numbers = itertools.count(), itertools.count()
        self.moves: deque[Move] = deque(maxlen=MOVES_KEPT)
        self.driven = [0.0] * len(MOTOR_PORTS)
        self.old_readings: dict[tuple[str, str], tuple[float, ...]] = {}  # by port and sense
        self.is_first_look = False

        self.presses: deque[str] = deque()
        self.held: str | None = None
        self.answering_until = 0.0
        self.tones: deque[int] = deque(maxlen=TONES_KEPT)  # in hertz
        self.leds = {"red": [0, 0], "green": [255, 255]}  # left and right
        self.screen = Screen()
        self.calls = 0  # that programs have made to the kernel

        self.due = self.synced = self.attended_until = time.monotonic()
        self.is_abandoned = False
        self.apply_faults()

    @property
    def now(self) -> float:
        return self.hub.seconds

    def catch_up(self) -> None:
        """Let the time pass for which nobody has been in charge of the clock."""
        real = time.monotonic()
        idle = max(0.0, real - max(self.synced, self.attended_until))
        if self.is_abandoned and self.running():
            left = max(motor.due for motor in self.motors.values() if motor.move) - self.now
            elapsed = real - self.synced
            idle = max(idle, min(elapsed * self.speed, left) if 0 < left < math.inf else elapsed)
        self.synced = real
        if idle > 0.0:
            self._advance(idle)

    def attend(self) -> None:
        """A program is at work."""
        self.catch_up()
        self.is_abandoned, self.attended_until = False, self.synced + PATIENCE

    def abandon(self) -> None:
        """The program has gone, and the moves that it left behind run on."""
        self.catch_up()
        self.is_abandoned = True

    def wait(self, seconds: float, pause: Callable[[float], object]) -> None:
        """Let `seconds` pass. `pause` takes real seconds, and is true if cut short. Do not hold the lock."""
        with self.lock:
            self.attend()
            lag = self.faults.amount("lag") / 1000 * self.jitter.uniform(0.5, 1.5)
            seconds += lag * self.jitter.uniform(0.0, 0.5)  # the same load delays the program too
            due = self.due = max(self.due, self.synced - SLACK) + seconds / self.speed
            self.attended_until = due + PATIENCE
        cut_short = pause(max(0.0, due - time.monotonic()))
        with self.lock:
            self.synced = time.monotonic()
            if cut_short:
                seconds = max(0.0, seconds - max(0.0, due - self.synced) * self.speed)
                self.due = self.synced
            self.attended_until = self.synced + PATIENCE
            if lag and (seconds > lag or not self.old_readings):
                self._advance(max(0.0, seconds - lag))
                senses = {
                    (mode.sense, port) for port, each in self.inputs.items() for mode in each.model.modes
                }
                self.old_readings = {
                    (port, sense): self._sense(port, sense) for sense, port in sorted(senses)
                }
                seconds = min(seconds, lag)
            else:
                self.old_readings = {}
            self._advance(seconds)

    def _advance(self, seconds: float) -> None:
        end, runaways = self.now + seconds, self.faults.ports("runaway")
        timed = [motor for motor in self.motors.values() if motor.move and motor.port not in runaways]
        for motor in sorted(timed, key=lambda motor: motor.due):
            if motor.due <= end + 1e-9:
                self._roll(motor.due - self.now)
                self._end_move(motor)
        self._roll(end - self.now)
        self.apply_faults()

    def _roll(self, seconds: float) -> None:
        if seconds < 1e-9:
            return
        moves = (self.motors[port].move if port in self.motors else None for port in MOTOR_PORTS)
        speeds = [move.speed if move else 0.0 for move in moves]
        if speeds != self.driven:  # each call draws the wheels' grip afresh
            self.driven = speeds
            self.body.drive(speeds)
        self.body.advance(seconds)

    def apply_faults(self) -> None:
        faults, arena = self.faults, self.settings["arena"]
        drift = sum(float(each.value) * faults.age(each) / 60 for each in faults.on("light-drift"))
        lamp_on = self.settings["lamp"]["on"] and not faults.on("lamp-off")
        self.body.set_light(faults.amount("room-light", arena["room_light"]) + drift, lamp_on)
        self.hub.dip = self.hub.battery - self.volts()
        self.hub.gyro_drift = faults.amount("gyro-drift", self.settings["sensors"]["gyro_drift_deg_per_s"])
        self._plug_motors(faults.ports("unplug"), faults.ports("blocked"))
        models = NXT_SENSORS if faults.on("nxt-sensors") else EV3_SENSORS
        plugged = (
            dict(zip(SENSOR_PORTS, models, strict=True))
            if self.sensors is None
            else models_for(self.sensors, models)
        )
        if faults.on("other-ports"):
            plugged = {SENSOR_PORTS[-int(port)]: model for port, model in plugged.items()}
        self._plug_sensors(faults.ports("unplug"), plugged)
        if counted := faults.spend("gyro-count"):
            for sensor in self.inputs.values():
                sensor.zero -= int(counted.value)
        if faults.spend("wrong-mode"):
            for sensor in self.inputs.values():
                self.set_mode(sensor, sensor.model.modes[0])

    def _plug_motors(self, unplugged: str, blocked: str) -> None:
        always_blocked = [
            motor
            for name, motor in self.hub.named.items()
            if name.lower() in self.settings["body"]["blocked"]
        ]
        for port, motor in zip(MOTOR_PORTS, self.hub.motors, strict=True):
            motor.blocked = port in blocked or motor in always_blocked
            if port in unplugged and port in self.motors:
                self._end_move(self.motors.pop(port))
            elif motor.present and port not in unplugged and port not in self.motors:
                self.motors[port] = PluggedMotor(port, next(self.motor_numbers), motor, motor.angle)

    def _plug_sensors(self, unplugged: str, models: dict[str, Model]) -> None:
        for port in SENSOR_PORTS:
            model = models.get(port)
            if port in unplugged or not model:
                self.inputs.pop(port, None)
            elif port not in self.inputs or self.inputs[port].model is not model:
                self.inputs[port] = PluggedSensor(port, next(self.sensor_numbers), model, model.modes[0])
                self._zero_gyro(self.inputs[port])

    def _zero_gyro(self, sensor: PluggedSensor) -> None:
        if sensor.mode.sense == "angle":
            sensor.zero = self.body.sense(SENSE_NAMES.index("angle"), 0)[0]

    def set_out(self) -> None:
        """What a teacher does before each run. The hand stays as the last program left it."""
        self.body.put_back()
        self.is_first_look, self.old_readings = self.sensors is None, {}
        if self.sensors:
            self.body.fit(self.sensors)

    def sound(self, hz: int) -> None:
        """At the call for a person, one puts the robot back, and then presses the middle button."""
        self.tones.append(hz)
        if hz == CALL_HZ:
            self.body.answer_call()
            self.driven, self.old_readings = [0.0] * len(MOTOR_PORTS), {}
            self.answering_until = self.now + PRESS_SECONDS

    def run(self, motor: PluggedMotor, speed: float, ms: float | None) -> None:
        is_new_pulse = not self.running()
        self._end_move(motor)
        motor.move = Move(motor.port, speed, ms, self.now)
        motor.due = math.inf if ms is None else self.now + ms / 1000
        self.moves.append(motor.move)
        if is_new_pulse:
            self.faults.count_pulse()
            self.apply_faults()

    def stop(self, motor: PluggedMotor) -> None:
        if (
            motor.move
            and motor.port not in self.faults.ports("runaway")
            and not self.faults.spend("lost-stop")
        ):
            self._end_move(motor)

    def cut_power(self) -> None:
        for motor in self.motors.values():
            self._end_move(motor)

    def _end_move(self, motor: PluggedMotor) -> None:
        if motor.move:
            motor.move.end, motor.move = self.now, None

    def running(self) -> str:
        return "".join(port for port in sorted(self.motors) if self.motors[port].move)

    def set_mode(self, sensor: PluggedSensor, mode: Mode) -> None:
        if mode != sensor.mode:
            sensor.stale, sensor.mode = sensor.mode, mode
            sensor.ready = self.now + sensor.model.switch_seconds
            self._zero_gyro(sensor)

    def read(self, sensor: PluggedSensor) -> tuple[float, ...]:
        if sensor.stale and self.now < sensor.ready - 1e-9:
            return self._sense(sensor.port, sensor.stale.sense)
        sense = sensor.mode.sense
        if self.is_first_look and sense in ("ambient", "beacon", "reflect"):
            self.is_first_look = False
            if sense == "reflect":  # the only sign that this program is meant for the track
                self.body.fit(sensors_of([sense]))
                self.old_readings = {}
        return self.old_readings.get((sensor.port, sense)) or self._sense(sensor.port, sense)

    def _sense(self, port: str, sense: str) -> tuple[float, ...]:
        if sense == "rate":  # no task asks for it
            return (0,)
        own = (each.number for each in self.sensors or () if (each.port, each.sense.name) == (port, sense))
        values = self.body.sense(SENSE_NAMES.index(sense), next(own, 0))
        if sense == "angle":
            return (gyro_count(values[0] - self.inputs[port].zero, bool(self.faults.on("old-gyro"))),)
        return (*values, *(0, -128) * 3) if sense == "beacon" else values[:1]  # three channels have no beacon

    def volts(self) -> float:
        return self.faults.amount("battery", self.hub.battery)

    def button(self) -> str | None:
        """The button that is down. A press lasts for one look, after one look that finds none down."""
        if self.now < self.answering_until:
            return "enter"
        was, self.held = self.held, None
        if was is None and self.presses:
            self.held = self.presses.popleft()
        return self.held
